"""Lets `python -m tally_report` stand for `tally-report`."""

import sys

from tally_report.cli import main

sys.exit(main())
