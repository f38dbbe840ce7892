"""The flags that choose cells, named as those of `tally bench` are."""

import argparse
import re
from collections.abc import Sequence
from dataclasses import dataclass, fields
from fnmatch import fnmatchcase
from fractions import Fraction

from tally_report.results import BACKENDS, Cell


@dataclass(frozen=True)
class Filter:
    """A cell must match one value of each flag that was given."""

    problem: Sequence[str] = ()
    variant: Sequence[str] = ()
    backend: Sequence[str] = ()
    dataset: Sequence[str] = ()
    feed: Sequence[str] = ()
    threads: Sequence[int] = ()
    min_size: int = 0
    max_size: int | None = None

    def takes(self, problem: str, cell: Cell) -> bool:
        variant = cell.variant
        roles = ["champion"] * variant.champion + ["peer"] * variant.peer
        return (
            _matches(self.problem, problem)
            and _matches(self.variant, variant.name, *roles)
            and _matches(self.backend, variant.backend)
            and _matches(self.dataset, cell.dataset)
            and _matches(self.feed, cell.feed)
            and (not self.threads or cell.threads in self.threads)
            and cell.size >= self.min_size
            and (self.max_size is None or cell.size <= self.max_size)
        )


def add_flags(parser: argparse.ArgumentParser) -> None:
    flags = parser.add_argument_group("choosing cells", "All but the sizes may be repeated.")
    flags.add_argument("--problem", metavar="GLOB", action="append")
    flags.add_argument("--variant", metavar="GLOB", action="append", help="or champion, or peer")
    flags.add_argument("--backend", choices=BACKENDS, action="append")
    flags.add_argument("--dataset", metavar="GLOB", action="append")
    flags.add_argument("--feed", metavar="GLOB", action="append")
    flags.add_argument("--threads", metavar="N", type=int, action="append")
    flags.add_argument("--min-size", metavar="BYTES", type=size, help="such as 1MiB")
    flags.add_argument("--max-size", metavar="BYTES", type=size)


def from_flags(options: argparse.Namespace) -> Filter:
    given = {field.name: getattr(options, field.name) for field in fields(Filter)}
    return Filter(**{name: value for name, value in given.items() if value is not None})


def size(text: str) -> int:
    """kB to TB are powers of 1000; KiB to TiB, and K to T, are powers of 1024."""
    match = re.fullmatch(r"([0-9]{1,20}(?:\.[0-9]{1,20})?) ?(?:([kmgt])(ib|b)?|b)?", text.lower())
    if not match:
        raise argparse.ArgumentTypeError(f"{text!r} is not a size; write one such as 4096, 40MB or 1GiB")
    base = 1000 if match[3] == "b" else 1024
    return round(Fraction(match[1]) * Fraction(base) ** " kmgt".index(match[2] or " "))


def _matches(patterns: Sequence[str], *names: str) -> bool:
    return not patterns or any(
        name == pattern or fnmatchcase(name, pattern) for pattern in patterns for name in names
    )
