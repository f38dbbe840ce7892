"""Makes `python -m tally_report` the same as `tally-report`."""

import sys

from tally_report.cli import main

sys.exit(main())
