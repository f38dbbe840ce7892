#!/usr/bin/env python3
"""Compares each GPU champion's time in a results folder with its kernels' total in Nsight Compute."""

import argparse
import csv
import json
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

SIZE = 1 << 30
LIMIT = 0.03
METRIC = "gpu__time_duration.sum"
Row = dict[str, Any]


class CheckError(Exception):
    """The check could not be made; the message says why."""


def champion_row(path: Path) -> Row:
    """The resident cell of 1 GiB on the first dataset, with the run's `origin`."""
    try:
        run = json.loads(path.read_text())
        context = run["context"]
        wanted = {"champion": True, "backend": "cuda", "feed": "resident", "size": SIZE, "status": "ok"}
        wanted |= {"default_tuning": True, "dataset": context["default_dataset"]}
        for row in run["benchmarks"]:
            if wanted.items() <= row.items() and row["params"].items() <= context["default_params"].items():
                return dict(row, origin=origin(context))
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise CheckError(f"{path} is not a results file: {error!r}") from error
    raise CheckError(f"{path} has no resident cell of 1 GiB in which the GPU champion is ok")


def origin(context: Row) -> dict[str, object]:
    """What must be the same for two times to be of the same kernels."""
    return {"other sources": context["source_hash"], "another GPU": context["gpu"]["model"]}


def champion_rows(folder: Path) -> list[Row]:
    """One for each problem, in the order in which tally runs them."""
    rows = [champion_row(path) for path in sorted(folder.glob("*.json")) if "." not in path.stem]
    if not rows:
        raise CheckError(f"{folder} has no <problem>.json")
    return sorted(rows, key=lambda row: row["problem"])


def warn_of_other_origins(rows: list[Row], profiled: Path) -> None:
    for row in rows:
        if (path := profiled / f"{row['problem']}.json").exists():
            for what, here in origin(json.loads(path.read_text())["context"]).items():
                if here != row["origin"][what]:
                    print(f"warning: the results of {row['problem']} are from {what}", file=sys.stderr)


def kernel_ns(log: str) -> list[float]:
    """The sum for each process in ncu's log. Every input has a worker process of its own."""
    sums: dict[str, float] = defaultdict(float)
    for kernel in csv.DictReader(line for line in log.splitlines() if line.startswith('"')):
        try:
            sums[kernel["Process ID"]] += float(kernel["Metric Value"].replace(",", ""))
        except (KeyError, ValueError, AttributeError) as error:
            raise CheckError(f"ncu gave no time for a kernel: {error!r}") from error
    return list(sums.values())


def profile(tally: str, rows: list[Row]) -> list[float]:
    if not shutil.which("ncu"):
        raise CheckError("ncu, the command of Nsight Compute, is not on PATH")
    groups = [{"problem": row["problem"], "variants": row["variant"], "sizes": SIZE} for row in rows]
    with tempfile.TemporaryDirectory() as name:
        matrix, log = Path(name, "champions.json"), Path(name, "ncu.csv")
        matrix.write_text(json.dumps({"refine": 0.001, "groups": groups}))
        # The harness flushes the cache itself and does not lock the clocks, so ncu must do neither.
        ncu = ["ncu", "--target-processes", "all", "--profile-from-start", "off", "--metrics", METRIC]
        ncu += ["--clock-control", "none", "--cache-control", "none"]
        ncu += ["--csv", "--print-units", "base", "--log-file", str(log)]
        bench = [tally, "bench", "--require-gpu", "--matrix", str(matrix), "--out", f"{name}/run"]
        bench += ["--rounds", "1"]  # Each round would be a process of its own.
        code = subprocess.run([*ncu, *bench], stdout=subprocess.DEVNULL, check=False).returncode
        text = log.read_text() if log.exists() else ""
        warn_of_other_origins(rows, Path(name, "run"))
    sums = kernel_ns(text)
    if code != 0 or len(sums) != len(rows):
        said = "".join(f"\n{line}" for line in text.splitlines() if line.startswith("==ERROR=="))
        raise CheckError(f"ncu exited with {code}, and profiled {len(sums)} of {len(rows)} cells{said}")
    return sums


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="a run on this machine")
    parser.add_argument("--tally", default="build/tally")
    arguments = parser.parse_args()
    try:
        rows = champion_rows(arguments.results)
        sums = profile(arguments.tally, rows)
    except CheckError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    print(f"{'champion':40} {'results':>10} {'ncu':>10} {'difference':>11}")
    agreeing = 0
    for row, ns in zip(rows, sums, strict=True):
        difference = row["real_time"] / ns - 1
        agreeing += abs(difference) <= LIMIT
        name = f"{row['problem']}/{row['variant']}"
        print(f"{name:40} {row['real_time'] / 1e3:7.1f} us {ns / 1e3:7.1f} us {difference:+11.1%}")
    print(f"{agreeing} of {len(rows)} agree within {LIMIT:.0%}")
    return 0 if agreeing == len(rows) else 1


if __name__ == "__main__":
    sys.exit(main())
