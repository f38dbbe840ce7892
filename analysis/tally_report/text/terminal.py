"""Terminal output. Names come from results files, so their control characters are escaped."""

import re
import sys
from collections.abc import Sequence

# Characters that control a terminal, reverse the direction of text, or are invalid in XML.
CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def without_controls(text: str) -> str:
    """Unlike `printable`, it leaves unusual spaces and joiners, so that a flag still matches the name."""
    return CONTROL.sub(lambda found: printable(found[0]), text)


def printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def say(line: str) -> None:
    print(printable(line), flush=True)


def warn(message: str) -> None:
    print(f"warning: {printable(message)}", file=sys.stderr)


def table(rows: Sequence[Sequence[str]], alignment: str) -> list[str]:
    """Aligns the rows in columns. `alignment` has a < or a > for each column."""
    cells = [[printable(text) for text in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return [
        "  ".join(
            f"{text:{side}{width}}" for text, side, width in zip(row, alignment, widths, strict=True)
        ).rstrip()
        for row in cells
    ]
