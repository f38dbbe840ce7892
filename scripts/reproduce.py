#!/usr/bin/env python3
"""Reruns the published headline cells within a time limit, and says which findings hold on this machine."""

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from tally_report import cli, load, output
from tally_report.errors import InputError
from tally_report.reproduce import headline

ROOT = Path(__file__).resolve().parent.parent
SECONDS = 540  # Of ten minutes, this leaves one for set-up and the report.
WORTH_RESUMING_SECONDS = 10


def write_matrices(published: Path, problems: Sequence[str], out: Path) -> list[Path]:
    matrices = {
        out / "matrices" / f"{each.run.problem}.json": headline.matrix(each)
        for each in headline.read(published, problems)
    }
    if out.is_dir() and any(out.iterdir()):
        raise InputError(f"{out} is not empty; choose another --out")
    for path, matrix in matrices.items():
        output.replace(path, json.dumps(matrix, indent=2) + "\n")
    return list(matrices)


def bench(command: Sequence[str], matrix: Path, seconds: float) -> bool:
    """False if the time ran out. The cells that were finished by then are in the run's journal."""
    try:
        words = [*command, "--matrix", str(matrix)]
        code = subprocess.run(words, stdout=subprocess.DEVNULL, timeout=seconds, check=False).returncode
    except subprocess.TimeoutExpired:
        print(f"\nnote: {matrix.stem} was stopped after its {seconds:.0f} s", file=sys.stderr)
        return False
    if code < 0:  # It most likely ran out of memory, and the other problems may not.
        print(f"\nwarning: the run of {matrix.stem} was ended by signal {-code}", file=sys.stderr)
    elif code > 1:
        raise InputError(f"`{' '.join(words)}` exited with {code}")
    return True


def bench_all(command: Sequence[str], matrices: Sequence[Path], seconds: float) -> None:
    """Each problem gets an equal part of the time that is left. What remains goes to the unfinished."""
    deadline = time.monotonic() + seconds
    stopped = [
        matrix
        for done, matrix in enumerate(matrices)
        if not bench(command, matrix, max(0, deadline - time.monotonic()) / (len(matrices) - done))
    ]
    for matrix in stopped:
        if (left := deadline - time.monotonic()) >= WORTH_RESUMING_SECONDS:
            bench([*command, "--resume"], matrix, left)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("published", type=Path, help="a results folder, such as results/h100")
    parser.add_argument("--out", type=Path, required=True, help="a new folder for the run")
    parser.add_argument("--tally", type=Path, default=ROOT / "build/tally", help="the program")
    parser.add_argument("--problem", action="append", default=[], help="only this one; may be repeated")
    parser.add_argument("--device", help="the GPU to use")
    parser.add_argument("--seconds", type=int, default=SECONDS, help=f"the time limit (default {SECONDS})")
    options = parser.parse_args(arguments)
    if not 1 <= options.seconds <= 10**6:
        parser.error("--seconds must be from 1 to 1000000")
    command = [str(options.tally.absolute()), "bench", "--out", str(options.out)]
    command += [] if options.device is None else ["--device", options.device]
    try:
        bench_all(command, write_matrices(options.published, options.problem, options.out), options.seconds)
        if not load.load_started(options.out):
            raise InputError(f"no run got as far as its first cell in {options.seconds} s; raise --seconds")
    except (InputError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("\nnote: interrupted; the report covers the cells that were finished", file=sys.stderr)
    report = ["reproduce", str(options.published), str(options.out), "--sources", str(ROOT / "variants")]
    return cli.main([*report, *(f"--problem={problem}" for problem in options.problem)])


if __name__ == "__main__":
    sys.exit(main())
