"""What every figure shares: the theme, a heading that says what was measured where, and notes below."""

import textwrap
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager

import matplotlib.style
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.text import Text

from tally_report.results import Cell, Measured, Run, group, labels

INK = "#222222"
MUTED = "#555555"
ALERT = "#a01010"
FONT = "DejaVu Sans"  # ships with matplotlib, so every machine has the same glyphs

# In inches.
WIDTH = 11.0
MARGIN = 0.12
TITLE_HEIGHT = 0.3
LINE_HEIGHT = 0.18
LINE_CHARACTERS = 140

THEME = {
    "font.family": FONT,
    "font.size": 9,
    "text.color": INK,
    "text.parse_math": False,  # a $ in a user's file name is a dollar sign
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 10,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.axisbelow": True,
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
    "legend.fontsize": 8.5,
    "figure.dpi": 150,
    "svg.hashsalt": "tallybench",  # element ids are random without one
    "pdf.fonttype": 42,
}


def theme() -> AbstractContextManager[None]:
    """Starts from matplotlib's defaults, so that a user's matplotlibrc changes nothing."""
    return matplotlib.style.context(["default", THEME])


def start(
    run: Run, title: str, subject: str, cells: Iterable[Cell], notes: Sequence[str], body_height: float
) -> Figure:
    """A figure of one problem. It counts the whole run's failures, since it may show none of them."""
    footing = list(notes)
    if throttled := {cell for cell in cells if isinstance(cell, Measured) and cell.throttled}:
        footing.append(f"Throttled in {labels.counted(len(throttled), 'cell')}: {labels.names(throttled)}.")
    if failed := group((cell for cell in run.cells if cell.failed), lambda cell: cell.status):
        parts = (f"{len(same)} {status} ({labels.names(same)})" for status, same in failed.items())
        footing.append(f"Failed cells in the whole run: {'; '.join(parts)}.")
    return framed(f"{run.problem}: {title}", [subject, labels.machine(run)], footing, body_height)


def framed(
    title: str, heading: Sequence[str], notes: Sequence[str], body_height: float, width: float = WIDTH
) -> Figure:
    """A figure whose axes get `body_height` inches, however long the heading and notes are."""
    characters = int(LINE_CHARACTERS * width / WIDTH)
    heading, footing = _wrap(heading, characters), _wrap(notes, characters)
    top = 2 * MARGIN + TITLE_HEIGHT + LINE_HEIGHT * len(heading)
    bottom = 2 * MARGIN + LINE_HEIGHT * len(footing)
    height = top + body_height + bottom
    body = (MARGIN / width, bottom / height, 1 - 2 * MARGIN / width, body_height / height)
    figure = Figure(figsize=(width, height), layout=ConstrainedLayoutEngine(rect=body))

    left = MARGIN / width
    figure.text(left, 1 - MARGIN / height, title, va="top", size=13, weight="bold")
    for i, line in enumerate(heading):
        figure.text(left, 1 - (MARGIN + TITLE_HEIGHT + LINE_HEIGHT * (i + 0.7)) / height, line)
    for i, line in enumerate(reversed(footing)):
        figure.text(left, (MARGIN + LINE_HEIGHT * i) / height, line, size=8.5, color=MUTED)
    return figure


def finish(figure: Figure) -> None:
    """Lays the figure out once, so that every format shows the same picture."""
    for text in figure.findobj(Text):
        text.set_text("\n".join(map(printable, text.get_text().split("\n"))))
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    figure.set_layout_engine(None)  # With "none", each save would still draw the figure twice.
    # The layout solver's last bits vary between calls, and an SVG's ids are hashes of these positions.
    for axes in figure.axes:
        left, bottom, width, height = (round(value * 2**16) / 2**16 for value in axes.get_position().bounds)
        axes.set_position((left, bottom, width, height))


def printable(text: str) -> str:
    """Escapes control characters and those that the font lacks, which would all show as one empty box."""
    if text.isascii() and text.isprintable():
        return text
    font = get_font(findfont(FontProperties(family=[FONT])))
    return "".join(
        letter if letter.isprintable() and font.get_char_index(ord(letter)) else ascii(letter)[1:-1]
        for letter in text
    )


def shorten(text: str, limit: int) -> str:
    return labels.shorten(printable(text), limit)


def _wrap(paragraphs: Sequence[str], characters: int) -> list[str]:
    return [line for paragraph in paragraphs for line in textwrap.wrap(printable(paragraph), characters)]
