#!/usr/bin/env python3
"""Times `tally solve` against the commands that people would use instead, from start to exit.

It writes a text and a table with `tally generate`, checks that each pair of commands gives one answer, and
prints a Markdown table. It exits 1 if answers differ or, with --check, if a target is missed.
"""

import argparse
import json
import math
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

LOCALES = ("C", "C.UTF-8")
POSITION_BYTES = 16.08  # of a generated position, with its share of the offsets
LEVEL = 0.9  # the least ratio that counts as level
ENOUGH_SECONDS = 10  # a command that has taken so long in all is not run again

COUNTER = """
import collections, json, sys
counts = collections.Counter()
with open(sys.argv[1], "rb") as text:
    while block := text.read(1 << 16) + text.readline():
        counts.update(block.split())
print(json.dumps([len(counts), [count for _, count in counts.most_common(20)]]))
"""

PANDAS = """
import sys
import pandas as pd
options = {"engine": sys.argv[3], "keep_default_na": False}
holdings = pd.read_csv(sys.argv[1], dtype={"ticker": "category"}, **options)
prices = pd.read_csv(sys.argv[2], dtype={"ticker": str}, **options).set_index("ticker")
quotes = prices.reindex(holdings.ticker.cat.categories)
codes = holdings.ticker.cat.codes.to_numpy()
price, change = quotes.price.to_numpy()[codes], quotes.change.to_numpy()[codes]
terms = {"value": holdings.weight * price, "change": holdings.weight * change, "missing": price != price}
pd.DataFrame(terms).groupby(holdings.portfolio, sort=False).sum().to_csv(sys.stdout)
"""


@dataclass(frozen=True)
class Command:
    words: list[object]
    answer: Callable[[str], Any]  # from its output
    locales: tuple[str, ...] = ("C",)  # worth trying
    codes: tuple[int, ...] = (0,)  # that it exits with when all is well

    def time(self) -> tuple[float, str]:
        """Runs the command in the first locale, and returns its wall time in seconds and its output."""
        words = list(map(str, self.words))
        environment = os.environ | {"LC_ALL": self.locales[0]}
        start = time.perf_counter()
        done = subprocess.run(words, capture_output=True, env=environment, check=False)
        seconds = time.perf_counter() - start
        if done.returncode not in self.codes:
            said = done.stderr.decode(errors="replace").strip()
            sys.exit(f"error: {Path(words[0]).name} exited with {done.returncode}: {said}")
        return seconds, done.stdout.decode(errors="replace")

    def in_each_locale(self) -> list["Command"]:
        return [replace(self, locales=(locale,)) for locale in self.locales]


@dataclass(frozen=True)
class Rival:
    name: str
    command: Command
    needs: tuple[str, ...] = ()  # Python modules

    def installed(self) -> bool:
        program = str(self.command.words[0])
        imports = [[program, "-c", f"import {module}"] for module in self.needs]
        return shutil.which(program) is not None and all(
            subprocess.run(words, capture_output=True, check=False).returncode == 0 for words in imports
        )


@dataclass(frozen=True)
class Contest:
    job: str
    ours: Command
    others: list[Rival]
    target: float


def measure(command: Command, repeats: int) -> tuple[float, Any]:
    """The median of its seconds in the locale that suits it best, and its answer."""
    found = []
    for localised in command.in_each_locale():
        times: list[float] = []
        while len(times) < repeats and sum(times) < ENOUGH_SECONDS:
            seconds, out = localised.time()
            times.append(seconds)
        found.append((statistics.median(times), command.answer(out)))
    return min(found, key=lambda one: one[0])


def generate(tally: Path, problem: str, datasets: list[str], size: object, out: Path) -> str:
    """Writes the first of the datasets that the program has data for, and returns its name."""
    for dataset in datasets:
        words = [
            str(tally),
            "generate",
            problem,
            "--dataset",
            dataset,
            "--size",
            str(size),
            "--out",
            str(out),
        ]
        done = subprocess.run(words, capture_output=True, text=True, check=False)
        if done.returncode == 0:
            return dataset
    sys.exit(f"error: {done.stderr}")


def search(program: str, needle: str, text: Path) -> Rival:
    """grep or rg. The answer is the first match's offset, or None."""
    words = [program, "-F", "-m1", "-b", "-o", "-e", needle, text]
    command = Command(words, lambda out: int(out.split(":")[0]) if out else None, LOCALES, codes=(0, 1))
    return Rival(f"`{program} -F -m1`", command)


def text_contests(tally: Path, text: Path, python: str) -> Iterator[Contest]:
    needles = {"at the end": "the last planted line", "1% in": "an early planted line"}
    size = text.stat().st_size
    with text.open("r+b") as file:
        for needle, offset in zip(needles.values(), (size - 64, size // 100), strict=True):
            file.seek(offset)
            file.write(f"\n{needle}\n".encode())
        file.flush()
        os.fsync(file.fileno())  # or writing it back would go on beside the timings

    def solve(problem: str, answer: Callable[[Any], Any], *flags: str) -> Command:
        return Command([tally, "solve", problem, text, "--json", *flags], lambda out: answer(json.loads(out)))

    wc = Rival("`wc -w`", Command(["wc", "-w", text], lambda out: int(out.split()[0]), LOCALES))
    yield Contest("Word count", solve("word_count", lambda got: got["words"]), [wc], 20)
    for place, needle in needles.items():
        first = solve("find_first", lambda got: got["offset"], "--needle", needle)
        yield Contest(
            f"First match, {place}", first, [search(tool, needle, text) for tool in ("rg", "grep")], LEVEL
        )
    counter = Rival("Python's `Counter`", Command([python, "-c", COUNTER, text], json.loads))
    counts = solve("word_frequency", lambda got: [got["distinct"], [count for _, count in got["top"]]])
    yield Contest("Word frequency", counts, [counter], 10)


def table_contest(tally: Path, holdings: Path, python: str) -> Contest:
    def cells(out: str) -> list[float]:
        return [float(cell) for line in out.splitlines()[1:] for cell in line.split(",")]

    prices = holdings.with_suffix(".prices.csv")
    ours = Command([tally, "solve", "portfolio_value", holdings, "--prices", prices, "--csv"], cells)
    others = [
        Rival(
            f"pandas, `engine='{engine}'`",
            Command([python, "-c", PANDAS, holdings, prices, engine], cells),
            needs,
        )
        for engine, needs in (("c", ("pandas",)), ("pyarrow", ("pandas", "pyarrow")))
    ]
    return Contest("Portfolios", ours, others, 3)


def same(a: Any, b: Any) -> bool:
    if isinstance(a, list):
        return len(a) == len(b) and all(map(same, a, b))
    return math.isclose(a, b, rel_tol=1e-9, abs_tol=1e-6) if isinstance(a, float) else bool(a == b)


def hold(contest: Contest, repeats: int) -> bool:
    """Prints a row for each of the other commands, and returns whether the target was met against all."""
    seconds, answer = measure(contest.ours, repeats)
    target = "level" if contest.target == LEVEL else f"{contest.target:g}"
    met = True
    for other in contest.others:
        cells = ["not installed", "", target]
        if other.installed():
            their_seconds, theirs = measure(other.command, repeats)
            if not same(answer, theirs):
                sys.exit(f"error: {contest.job}: tally says {answer!s:.200}, {other.name} {theirs!s:.200}")
            ratio = their_seconds / seconds
            met = met and ratio >= contest.target
            cells = [f"{their_seconds:.3g}", f"{ratio:.1f}", target + ", missed" * (ratio < contest.target)]
        print("|", " | ".join([contest.job, f"{seconds:.3g}", other.name, *cells]), "|", flush=True)
    return met


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--tally", type=Path, default=Path(__file__).resolve().parent.parent / "build/tally")
    parser.add_argument("--size", default="1GiB", help="of the text (default 1GiB)")
    parser.add_argument("--rows", type=int, default=10_000_000, help="of the table (default 10 million)")
    parser.add_argument("--repeats", type=int, default=7, help="runs of each command (default 7)")
    parser.add_argument("--python", default=sys.executable, help="the Python that runs Counter and pandas")
    parser.add_argument("--check", action="store_true", help="exit 1 if a target is missed")
    args = parser.parse_args()
    tally = args.tally.resolve()
    if not tally.is_file():
        parser.error(f"{args.tally} is not built; run 'make build'")
    if args.repeats < 1 or args.rows < 1:
        parser.error("--repeats and --rows take a positive number")

    with tempfile.TemporaryDirectory(prefix="tally-") as folder:
        text, holdings = Path(folder, "text.txt"), Path(folder, "holdings.csv")
        dataset = generate(tally, "word_count", ["bible", "prose"], args.size, text)
        if text.stat().st_size < 10_000:
            parser.error("--size must be at least 10kB")
        generate(
            tally, "portfolio_value", ["uniform"], math.ceil(args.rows * POSITION_BYTES / 8) * 8, holdings
        )
        rows = holdings.read_bytes().count(b"\n") - 1
        print(f"{args.size} of `{dataset}`, {rows:,} rows, {len(os.sched_getaffinity(0))} threads\n")
        print("| job | `tally solve`, s | against | its s | times as fast | target |")
        print("| --- | --: | --- | --: | --: | --- |")
        contests = [*text_contests(tally, text, args.python), table_contest(tally, holdings, args.python)]
        met = [hold(contest, args.repeats) for contest in contests]
    return 1 if args.check and not all(met) else 0


if __name__ == "__main__":
    sys.exit(main())
