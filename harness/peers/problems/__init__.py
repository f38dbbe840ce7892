"""A folder for each problem: `problem.py`, a file for each peer, and helpers whose names start with `_`."""
