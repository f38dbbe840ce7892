"""Draws throughput as one curve per variant, with a column of panels for each back end."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tally_report.figures import footnotes, marks, page
from tally_report.figures.palette import Palette
from tally_report.figures.rates import Rate
from tally_report.results import Cell, Variant, feeds, group, has_throughput, is_ranked, labels
from tally_report.selection import Selection
from tally_report.text import prose, units

NOTE = (
    "Medians with their 95% intervals, often smaller than the marker. A hollow marker is inaccurate. "
    "Lines only join the measured values."
)

FEW = 3  # This many curves in a panel can all be told apart.

# Each variant's cells, by rising x.
Series = dict[Variant, list[Cell]]


@dataclass(frozen=True)
class Variable:
    """What is on the x axis."""

    name: str
    value: Callable[[Cell], float]
    is_param: bool = False


SIZE = Variable("size", lambda cell: cell.size)


def draw(
    selection: Selection,
    palette: Palette,
    x: Variable,
    rows: Sequence[Series],
    notes: Sequence[str] = (),
    label: Callable[[Variant, Sequence[Cell]], str] = labels.variant,
) -> Figure:
    run, rate = selection.run, Rate(selection.run)
    cells = [cell for series in rows for curve in series.values() for cell in curve]
    points, own = list(filter(has_throughput, cells)), group(cells, lambda cell: cell.variant)
    drawn = [each for each, _ in selection.ranked() if any(map(has_throughput, own.get(each, [])))]
    columns = dict(sorted(group(drawn, lambda variant: variant.backend).items()))
    leaders = {backend: _leaders(variants, own, x) for backend, variants in columns.items()}
    keys = {v: marks.key(label(v, own[v]), _style(v, palette)) for same in leaders.values() for v in same}

    footing = [NOTE, *(note for series in rows for note in _gaps(series, drawn, x, len(rows) > 1)), *notes]
    for backend, variants in columns.items():
        if grey := [each.name for each in variants if each not in keys]:
            footing.append(f"Grey, on the {labels.PROCESSORS[backend]}: {', '.join(grey)}.")
    footing += footnotes.absences(cell for cell in cells if cell.variant not in drawn)
    footing += footnotes.early_ends(cells)
    legend_columns = 2 // len(columns)
    key_height = 0.34 if any("\n" in str(key.get_label()) for key in keys.values()) else 0.2
    legend_height = key_height * math.ceil(max(map(len, leaders.values())) / legend_columns) + 0.1
    heights = [3.3 if len(rows) > 1 else 4.4] * len(rows) + [legend_height]
    data = labels.data(cells, x.name if x.is_param else None)
    subject = f"{', '.join(map(_sizes, rows))} · {data} · {selection.feed} feed"
    height = sum(heights) + 0.4 * len(rows)
    figure = page.start(run, f"throughput against {x.name}", subject, cells, footing, height)
    grid = figure.add_gridspec(len(heights), len(columns), height_ratios=heights)

    largest = max(points, key=lambda cell: cell.size)
    names = {feeds.ceiling_name(selection.feed, backend) for backend in columns} & run.ceilings.keys()
    ceilings = {name: rate.convert(run.ceilings[name], largest) for name in names}
    ends = [rate.convert(end, cell) for cell in points for end in cell.throughput_interval]
    limits = marks.log_range([*ends, *ceilings.values()])
    for column, (backend, variants) in enumerate(columns.items()):
        filled = [series for series in rows if any(map(series.get, variants))]
        for row, series in enumerate(filled):
            title = f"{labels.PROCESSORS[backend]}, {_sizes(series)}"
            axes = figure.add_subplot(grid[row, column], title=title)
            marks.log_axis(axes.yaxis, limits, rate.axis, units.trimmed)
            if x is SIZE:
                marks.size_axis(axes.xaxis, [cell.size for cell in cells])
            else:
                marks.value_axis(axes.xaxis, x.name, list(map(x.value, cells)), spacing=0.07 * len(columns))
            if (name := feeds.ceiling_name(selection.feed, backend)) in ceilings:
                _ceiling(axes, ceilings[name], labels.ceiling(run, name), falling=x.is_param)
            for variant in filter(series.get, variants):
                _curve(axes, series[variant], x, rate, palette if variant in keys else None)
        below, named = figure.add_subplot(grid[len(filled), column]), leaders[backend]
        marks.legend(below, [keys[each] for each in named], named, handlelength=3.5, ncols=legend_columns)
    return figure


def _leaders(variants: list[Variant], cells: dict[Variant, list[Cell]], x: Variable) -> list[Variant]:
    """The variants to colour: all, if they are few.

    Otherwise the champion, the rival and the peer that reach the highest, and the one that wins most often.
    """

    def peak(variant: Variant) -> tuple[bool, float]:
        ranked = list(filter(is_ranked, cells[variant]))
        has_curve = len(set(map(x.value, ranked))) > 1
        return has_curve, max((cell.bytes_per_second for cell in ranked), default=0)

    if len(variants) <= FEW:
        return variants
    roles = group(variants, lambda variant: (not variant.champion, variant.peer))
    highest = [max(roles[role], key=peak) for role in sorted(roles)]
    timed = (cell for variant in variants for cell in cells[variant] if is_ranked(cell))
    places = group(timed, lambda cell: (cell.size, x.value(cell))).values()
    wins = Counter(max(same, key=lambda cell: cell.bytes_per_second).variant for same in places)
    return list(dict.fromkeys([*highest, max([*highest, *variants], key=wins.__getitem__)]))


def _sizes(series: Series) -> str:
    return prose.span((cell.size for curve in series.values() for cell in curve), units.size)


def _style(variant: Variant, palette: Palette) -> dict[str, Any]:
    on_top = {} if variant.champion else {"zorder": 5}  # The champion's thick line would hide a close rival.
    return marks.marker(variant, palette, scale=0.75) | marks.line(variant, palette) | on_top


def _ceiling(axes: Axes, value: float, label: str, *, falling: bool) -> None:
    """Its label goes where the curves are low: on the right if they are `falling`."""
    axes.axhline(value, **marks.DASHED)
    edge, inset, side = (1, -4, "right") if falling else (0, 4, "left")
    axes.annotate(label, (edge, value), (inset, 3), axes.get_yaxis_transform(), "offset points", ha=side)


def _curve(axes: Axes, cells: Sequence[Cell], x: Variable, rate: Rate, palette: Palette | None) -> None:
    """Joins only `ok` cells: any other breaks the line. Without a palette it is grey."""
    variant, points = cells[0].variant, list(filter(has_throughput, cells))
    values = [rate.value(cell) if is_ranked(cell) else math.nan for cell in cells]
    style = marks.GREY | {"marker": ".", "markersize": 3} if palette is None else _style(variant, palette)
    axes.plot(list(map(x.value, cells)), values, label=variant.name, **style)
    if palette is None:
        return
    bars = [(x.value(cell), [rate.convert(end, cell) for end in cell.throughput_interval]) for cell in points]
    marks.intervals(axes, bars, palette[variant.name].colour)
    for cell in points:
        if cell.status != "ok":
            axes.plot(x.value(cell), rate.value(cell), **marks.point(cell, palette, 0.75))


def _gaps(series: Series, drawn: Sequence[Variant], x: Variable, with_size: bool) -> list[str]:
    """Says why curves are broken, in one sentence for all that have the same gaps."""

    def where(cells: list[Cell]) -> str:
        if x is SIZE:
            return labels.sizes([cell.size for cell in cells])
        return f"at {x.name} {prose.span(map(x.value, cells), units.trimmed)}"

    def describe(variant: Variant) -> str:
        ranges = groupby(series[variant], lambda cell: "" if is_ranked(cell) else labels.short_status(cell))
        return "; ".join(f"{status} {where(list(same))}" for status, same in ranges if status)

    start = f"{_sizes(series)}, " if with_size else ""
    return [
        prose.capital(f"{start}{gaps}: {', '.join(sorted(each.name for each in same))}.")
        for gaps, same in group(filter(series.get, drawn), describe).items()
        if gaps
    ]
