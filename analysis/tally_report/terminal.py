"""Plain text for a terminal, which names from results files must not be able to steer."""

import sys
from collections.abc import Sequence


def printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def warn(message: str) -> None:
    print(f"warning: {printable(message)}", file=sys.stderr)


def table(rows: Sequence[Sequence[str]], alignment: str) -> list[str]:
    """Lines of columns; `alignment` has a < or a > for each."""
    cells = [[printable(text) for text in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return [
        "  ".join(
            f"{text:{side}{width}}" for text, side, width in zip(row, alignment, widths, strict=True)
        ).rstrip()
        for row in cells
    ]
