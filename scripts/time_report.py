#!/usr/bin/env python3
"""Times `tally-report build` on a results folder, and on copies of it that have ten times the cells."""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import product
from pathlib import Path
from typing import Any

Row = dict[str, Any]
FACTOR = 10

# The nth copy of a cell, for each axis along which a run can grow.
AXES: dict[str, Callable[[Row, int], Row]] = {
    "variants": lambda row, n: row | {"variant": f"{row['variant']}_{n}", "champion": False},
    "datasets": lambda row, n: row | {"dataset": f"{row['dataset']}_{n}"},
    "sizes": lambda row, n: row | {"size": row["size"] + n},
}


def grow(source: Path, target: Path, copy: Callable[[Row, int], Row], factor: int) -> int:
    """Copies the results with `factor` times the cells, and returns the number of cells."""
    target.mkdir()
    cells = 0
    for path in sorted(source.glob("*.json")):
        document = json.loads(path.read_text())
        for key in ("benchmarks", "unmeasured"):
            copies = product(range(1, factor), document[key])
            document[key] += [copy(row, n) | {"name": f"{row['name']}/{n}"} for n, row in copies]
            cells += len(document[key])
        (target / path.name).write_text(json.dumps(document))
    return cells


def seconds_to_build(folder: Path) -> float:
    start = time.perf_counter()
    command = [sys.executable, "-m", "tally_report", "build", str(folder), "--out", str(folder / "out")]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(done.stderr)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="such as results/h100")
    options = parser.parse_args()
    print("| results | cells | seconds |\n| --- | --: | --: |", flush=True)
    for axis, factor in [("sizes", 1), *((axis, FACTOR) for axis in AXES)]:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch) / "run"
            try:
                cells = grow(options.folder, folder, AXES[axis], factor)
            except (OSError, ValueError, KeyError, TypeError) as error:
                sys.exit(f"error: {options.folder} is not a folder of results: {error!r}")
            name = "As they are" if factor == 1 else f"{factor} times the {axis}"
            print(f"| {name} | {cells:,} | {seconds_to_build(folder):.0f} |", flush=True)


if __name__ == "__main__":
    main()
