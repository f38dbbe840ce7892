"""Lets `python3 FOLDER` run the peers, from a checkout or a bundle."""

import importlib.util
import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path[0] = str(Path(__file__).resolve().parent.parent)
    if importlib.util.find_spec("numpy") is None:
        print(f"error: the peers need NumPy, which {sys.executable} does not have", file=sys.stderr)
        sys.exit(2)

    from peers.runner.cli import main

    sys.exit(main(sys.argv[1:]))
