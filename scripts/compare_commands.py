#!/usr/bin/env python3
"""Times `tally solve` against the commands that people would use instead, from start to exit.

It writes a text and a table with `tally generate`, checks that each pair of commands gives one answer, and
prints a Markdown table. It exits 1 if answers differ.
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
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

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
    name: str
    words: list[Any]
    answer: Callable[[str], Any]  # from its output
    locales: tuple[str, ...] = ("C",)  # worth trying
    codes: tuple[int, ...] = (0,)  # that it exits with when all is well
    modules: tuple[str, ...] = ()  # that it imports

    def installed(self) -> bool:
        return shutil.which(self.words[0]) is not None and all(map(find_spec, self.modules))

    def measure(self, repeats: int) -> tuple[float, Any]:
        """The median of its seconds in the locale that suits it best, and its answer."""
        found = []
        for locale in self.locales:
            environment = os.environ | {"LC_ALL": locale}
            times: list[float] = []
            while len(times) < repeats and sum(times) < ENOUGH_SECONDS:
                start = time.perf_counter()
                done = subprocess.run(self.words, capture_output=True, env=environment, check=False)
                times.append(time.perf_counter() - start)
                if done.returncode not in self.codes:
                    said = done.stderr.decode(errors="replace").strip()
                    sys.exit(f"error: {self.name} exited with {done.returncode}: {said}")
            found.append((statistics.median(times), self.answer(done.stdout.decode(errors="replace"))))
        return min(found, key=lambda one: one[0])


class Contest(NamedTuple):
    job: str
    ours: Command
    others: list[Command]
    target: float


def generate(tally: Path, problem: str, datasets: list[str], size: object, out: Path) -> str:
    """Writes the first of the datasets that the program has data for, and returns its name."""
    for dataset in datasets:
        flags = ["--dataset", dataset, "--size", str(size), "--out", str(out)]
        done = subprocess.run([tally, "generate", problem, *flags], capture_output=True, text=True)
        if done.returncode == 0:
            return dataset
    sys.exit(f"error: {done.stderr}")


def search(program: str, needle: str, text: Path) -> Command:
    """grep or rg. The answer is the first match's offset, or None."""
    name, words = f"`{program} -F -m1`", [program, "-F", "-m1", "-b", "-o", "-e", needle, text]
    return Command(name, words, lambda out: int(out.split(":")[0]) if out else None, LOCALES, codes=(0, 1))


def text_contests(tally: Path, text: Path) -> Iterator[Contest]:
    needles = {"at the end": "the last planted line", "1% in": "an early planted line"}
    size = text.stat().st_size
    with text.open("r+b") as file:
        for needle, offset in zip(needles.values(), (size - 64, size // 100), strict=True):
            file.seek(offset)
            file.write(f"\n{needle}\n".encode())
        file.flush()
        os.fsync(file.fileno())  # or writing it back would go on beside the timings

    def solve(problem: str, answer: Callable[[Any], Any], *flags: str) -> Command:
        words = [tally, "solve", problem, text, "--json", *flags]
        return Command("tally", words, lambda out: answer(json.loads(out)))

    wc = Command("`wc -w`", ["wc", "-w", text], lambda out: int(out.split()[0]), LOCALES)
    yield Contest("Word count", solve("word_count", lambda got: got["words"]), [wc], 20)
    for place, needle in needles.items():
        first = solve("find_first", lambda got: got["offset"], "--needle", needle)
        searches = [search(tool, needle, text) for tool in ("rg", "grep")]
        yield Contest(f"First match, {place}", first, searches, LEVEL)
    counter = Command("Python's `Counter`", [sys.executable, "-c", COUNTER, text], json.loads)
    counts = solve("word_frequency", lambda got: [got["distinct"], [count for _, count in got["top"]]])
    yield Contest("Word frequency", counts, [counter], 10)


def table_contest(tally: Path, holdings: Path) -> Contest:
    def cells(out: str) -> list[float]:
        return [float(cell) for line in out.splitlines()[1:] for cell in line.split(",")]

    prices = holdings.with_suffix(".prices.csv")
    ours = Command("tally", [tally, "solve", "portfolio_value", holdings, "--prices", prices, "--csv"], cells)
    pandas = [sys.executable, "-c", PANDAS, holdings, prices]
    others = [
        Command(f"pandas, `engine='{engine}'`", [*pandas, engine], cells, modules=modules)
        for engine, modules in (("c", ("pandas",)), ("pyarrow", ("pandas", "pyarrow")))
    ]
    return Contest("Portfolios", ours, others, 3)


def same(a: Any, b: Any) -> bool:
    if isinstance(a, list):
        return len(a) == len(b) and all(map(same, a, b))
    return math.isclose(a, b, rel_tol=1e-9, abs_tol=1e-6) if isinstance(a, float) else bool(a == b)


def hold(contest: Contest, repeats: int) -> None:
    """Prints a row for each of the other commands."""
    seconds, answer = contest.ours.measure(repeats)
    target = "level" if contest.target == LEVEL else f"{contest.target:g}"
    for other in contest.others:
        cells = ["not installed", "", target]
        if other.installed():
            their_seconds, theirs = other.measure(repeats)
            if not same(answer, theirs):
                sys.exit(f"error: {contest.job}: tally says {answer!s:.200}, {other.name} {theirs!s:.200}")
            ratio = their_seconds / seconds
            cells = [f"{their_seconds:.3g}", f"{ratio:.1f}", target + ", missed" * (ratio < contest.target)]
        print("|", " | ".join([contest.job, f"{seconds:.3g}", other.name, *cells]), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tally", type=Path, default=Path(__file__).resolve().parent.parent / "build/tally")
    parser.add_argument("--size", default="1GiB", help="of the text (default 1GiB)")
    parser.add_argument("--rows", type=int, default=10_000_000, help="of the table (default 10 million)")
    parser.add_argument("--repeats", type=int, default=7, help="runs of each command (default 7)")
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
        table_bytes = math.ceil(args.rows * POSITION_BYTES / 8) * 8
        generate(tally, "portfolio_value", ["uniform"], table_bytes, holdings)
        rows = holdings.read_bytes().count(b"\n") - 1
        print(f"{args.size} of `{dataset}`, {rows:,} rows, {len(os.sched_getaffinity(0))} threads\n")
        print("| job | `tally solve`, s | against | its s | times as fast | target |")
        print("| --- | --: | --- | --: | --: | --- |")
        for contest in [*text_contests(tally, text), table_contest(tally, holdings)]:
            hold(contest, args.repeats)


if __name__ == "__main__":
    main()
