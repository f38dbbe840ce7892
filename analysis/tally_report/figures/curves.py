"""Draws throughput as one curve per variant, in one panel per back end."""

import math
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Any

from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from tally_report.figures import marks, rates
from tally_report.figures.palette import Palette
from tally_report.results import BACKENDS, Cell, Variant, group, has_throughput, is_ranked, labels
from tally_report.selection import Selection
from tally_report.text import prose, units

LEGEND_ROW_HEIGHT = 0.2
NOTE = "Medians with their 95% intervals, often smaller than the marker. A hollow marker is inaccurate."

# Each variant's cells, by rising x.
Series = dict[Variant, list[Cell]]
Label = Callable[[Variant, Sequence[Cell]], str]


class Curves:
    """What the panels of one figure share: the unit, the ceilings and the range of the y axis."""

    def __init__(
        self, selection: Selection, variants: Sequence[Variant], cells: Sequence[Cell], palette: Palette
    ) -> None:
        self.palette, self.rate = palette, rates.of(selection.run)
        by_backend = group(variants, lambda variant: variant.backend)
        self.backends = {backend: by_backend[backend] for backend in BACKENDS if backend in by_backend}
        self.legend_height = LEGEND_ROW_HEIGHT * max(map(len, by_backend.values())) + 0.1
        points = [cell for cell in cells if has_throughput(cell)]
        largest = max(points, key=lambda cell: cell.size)
        self.ceilings = {
            backend: (self.rate.convert(ceiling[0], largest), ceiling[1])
            for backend in self.backends
            if (ceiling := marks.ceiling(selection.run, selection.feed, backend))
        }
        values = [end for cell in points for end in self.rate.interval(cell)]
        self.limits = marks.log_range(values + [value for value, _ in self.ceilings.values()])

    def panel(
        self, axes: Axes, backend: str, series: Series, x: Callable[[Cell], float], *, falling: bool = False
    ) -> None:
        """The ceiling's label goes where the curves are low: on the right if they are `falling`."""
        axes.set(yscale="log", ylim=self.limits, ylabel=self.rate.axis)
        marks.log_ticks(axes.yaxis, self.limits, units.trimmed)
        axes.grid()
        if backend in self.ceilings:
            value, label = self.ceilings[backend]
            axes.axhline(value, **marks.DASHED)
            edge, inset, side = (1, -4, "right") if falling else (0, 4, "left")
            axes.annotate(
                label, (edge, value), (inset, 3), axes.get_yaxis_transform(), "offset points", ha=side
            )
        for variant in self.backends[backend]:
            if variant in series:
                self._curve(axes, series[variant], x)

    def legend(self, axes: Axes, backend: str, series: Series, label: Label = labels.variant) -> None:
        entries = [
            (variant, Line2D([], [], **self._style(variant)), label(variant, series[variant]))
            for variant in self.backends[backend]
        ]
        marks.variant_legend(axes, entries, handlelength=3.5)

    def _style(self, variant: Variant) -> dict[str, Any]:
        return marks.marker(variant, self.palette, scale=0.75) | marks.line(variant, self.palette)

    def _curve(self, axes: Axes, cells: Sequence[Cell], x: Callable[[Cell], float]) -> None:
        """Joins only `ok` cells: any other breaks the line."""
        variant, rate, style = cells[0].variant, self.rate, self._style(cells[0].variant)
        values = [rate.value(cell) if is_ranked(cell) else math.nan for cell in cells]
        axes.plot([x(cell) for cell in cells], values, label=variant.name, **style)
        points = [cell for cell in cells if has_throughput(cell)]
        marks.intervals(axes, [(x(cell), rate.interval(cell)) for cell in points], style["color"])
        for cell in points:
            if cell.status != "ok":
                axes.plot(
                    x(cell), rate.value(cell), **marks.marker(variant, self.palette, hollow=True, scale=0.75)
                )


def gaps(cells: Sequence[Cell], where: Callable[[list[Cell]], str]) -> str:
    """Says why a curve is broken. `where` describes a range of its cells."""
    ranges = groupby(cells, lambda cell: "" if is_ranked(cell) else labels.short_status(cell))
    return "; ".join(f"{status} {where(list(same))}" for status, same in ranges if status)


def value_gaps(cells: Sequence[Cell], name: str, x: Callable[[Cell], float]) -> str:
    """`gaps` for a curve over the values of a param or a setting."""
    return gaps(cells, lambda same: f"at {name} {prose.span(map(x, same), units.trimmed)}")
