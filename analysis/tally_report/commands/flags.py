"""The flags that several commands share."""

import math
import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import suppress
from dataclasses import fields
from fractions import Fraction
from pathlib import Path

from tally_report.results import BACKENDS
from tally_report.results.filters import Filter


def add_out(parser: ArgumentParser) -> None:
    parser.add_argument("--out", metavar="DIR", type=Path, required=True, help="where the files go")
    parser.add_argument("--overwrite", action="store_true", help="replace files that it did not write, too")


def add_sources(parser: ArgumentParser) -> None:
    meaning = "warn of results measured from other sources than these"
    parser.add_argument("--sources", metavar="VARIANTS_DIR", type=Path, help=meaning)


def add_percent(parser: ArgumentParser, flag: str, meaning: str, default: float | None = None) -> None:
    """The option's value is a fraction."""
    suffix = "" if default is None else f" (default {100 * default:g})"
    parser.add_argument(flag, metavar="PERCENT", type=_percent, default=default, help=meaning + suffix)


def add_filter(parser: ArgumentParser) -> None:
    """They have the names of the flags of `tally bench`."""
    section = parser.add_argument_group("choosing cells", "All but the sizes may be repeated.")
    section.add_argument("--problem", metavar="GLOB", action="append")
    section.add_argument("--variant", metavar="GLOB", action="append", help="or champion, or peer")
    section.add_argument("--backend", choices=BACKENDS, action="append")
    section.add_argument("--dataset", metavar="GLOB", action="append")
    section.add_argument("--feed", metavar="GLOB", action="append")
    section.add_argument("--threads", metavar="N", type=int, action="append")
    section.add_argument("--min-size", metavar="BYTES", type=size, help="such as 1MiB")
    section.add_argument("--max-size", metavar="BYTES", type=size)


def read_filter(options: Namespace) -> Filter:
    given = {field.name: getattr(options, field.name) for field in fields(Filter)}
    return Filter(**{name: value for name, value in given.items() if value is not None})


def size(text: str) -> int:
    """kB to TB are powers of 1000; KiB to TiB, and K to T, are powers of 1024."""
    match = re.fullmatch(r"([0-9]{1,20}(?:\.[0-9]{1,20})?) ?(?:([kmgt])(ib|b)?|b)?", text.lower())
    if not match:
        raise ArgumentTypeError(f"{text!r} is not a size; write one such as 4096, 40MB or 1GiB")
    base = 1000 if match[3] == "b" else 1024
    return round(Fraction(match[1]) * Fraction(base) ** " kmgt".index(match[2] or " "))


def _percent(text: str) -> float:
    with suppress(ValueError):
        if 0 <= (value := float(text.removesuffix("%"))) < math.inf:
            return value / 100
    raise ArgumentTypeError(f"{text!r} is not a percentage of 0 or more, such as 5 or 2.5")
