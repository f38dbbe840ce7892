"""A plot with one row per cell, and a table of numbers to its right."""

import textwrap
from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes

from tally_report.figures import marks, page
from tally_report.figures.rates import Rate
from tally_report.results import Cell, Variant, has_throughput, labels
from tally_report.text import units

ITEMS_WIDTH = 78
Names = list[tuple[str, Variant]]


class Rows:
    def __init__(self, axes: Axes, rows: Names, columns: dict[str, int], rate: Rate | None = None) -> None:
        """`columns` gives each heading's right edge in points, so long names narrow only the plot.

        A `rate` in items gets a column before them.
        """
        if rate and rate.per_item:
            columns = {rate.unit: ITEMS_WIDTH} | {text: x + ITEMS_WIDTH for text, x in columns.items()}
        self.axes, self.edges, self.rate = axes, list(columns.values()), rate
        self.variants = [variant for _, variant in rows]
        for text, x in columns.items():
            axes.annotate(text, (1, 1), (x, 4), "axes fraction", "offset points", ha="right", c=page.MUTED)
        marks.name_rows(axes, [name for name, _ in rows], self.variants)
        for y, variant in enumerate(self.variants):
            if variant.backend == "cpu":
                marks.shade_row(axes, y)

    def numbers(self, y: int, cell: Cell | None, texts: list[str], colour: str) -> None:
        if self.rate and self.rate.per_item:
            texts = [units.significant(self.rate.value(cell)) if has_throughput(cell) else "", *texts]
        edge = self.axes.get_yaxis_transform()
        for x, text in zip(self.edges, texts, strict=True):
            entry = self.axes.annotate(text, (1, y), (x, 0), edge, "offset points", color=colour)
            entry.set(ha="right", va="center_baseline", **marks.font(self.variants[y]))

    def point(self, x: float, y: int, interval: Sequence[float], cap: int, style: dict[str, Any]) -> None:
        """A marker on its interval, whose ends are `cap` points high."""
        self.axes.plot(interval, [y, y], "|-", color=page.INK, lw=1, markersize=cap, markeredgewidth=0.7)
        if style["markerfacecolor"] == "none":  # The interval would show through a hollow marker.
            style["markerfacecolor"] = "white"
        self.axes.plot(x, y, **style)

    def guide(self, start: float, end: float, y: int) -> None:
        """A thin line and not a bar, since on a logarithmic axis a bar's length means nothing."""
        self.axes.plot([start, end], [y, y], color="#bbbbbb", linewidth=0.6, zorder=1)

    def absence(self, y: int, cell: Cell | None, characters: int = 90) -> None:
        words = textwrap.shorten(page.printable(labels.long_status(cell)), characters, placeholder="…")
        text = self.axes.text(0.01, y, words, va="center_baseline", color=marks.status_colour(cell))
        box = {"facecolor": "white", "edgecolor": "none", "pad": 2}
        text.set(transform=self.axes.get_yaxis_transform(), bbox=box, in_layout=False)
