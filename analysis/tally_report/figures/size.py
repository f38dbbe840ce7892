"""Throughput against input size on the headline dataset, in a panel for each back end."""

import math
from itertools import groupby

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import NullLocator

from tally_report import labels, units
from tally_report.errors import NothingToDrawError
from tally_report.figures import marks, page
from tally_report.palette import Palette
from tally_report.results import BACKENDS, Cell, Variant
from tally_report.selection import Selection, group, has_throughput

PLOT_HEIGHT = 4.4
LEGEND_ROW_HEIGHT = 0.2


def draw(selection: Selection, palette: Palette) -> Figure:
    run = selection.run
    cells = sorted((cell for cell in selection.headline if cell.size > 0), key=lambda cell: cell.size)
    points = [cell for cell in cells if has_throughput(cell)]
    if len({cell.size for cell in points}) < 2:
        raise NothingToDrawError(f"it needs a throughput at two sizes or more on dataset {selection.dataset}")

    series = group(cells, lambda cell: cell.variant)
    drawn = [
        variant for variant, _ in selection.ranked() if any(map(has_throughput, series.get(variant, [])))
    ]
    panels = {backend: [variant for variant in drawn if variant.backend == backend] for backend in BACKENDS}
    panels = {backend: variants for backend, variants in panels.items() if variants}

    notes = [
        "Medians with their 95% intervals, often smaller than the marker. A hollow marker is inaccurate."
    ]
    notes += [f"{variant.name}: {gaps}." for variant in drawn if (gaps := _gaps(series[variant]))]
    notes += labels.absences(cell for cell in cells if cell.variant not in drawn)
    if len(cells) < len(selection.headline):
        notes.append("Size 0 has no throughput and is left out.")
    legend_height = LEGEND_ROW_HEIGHT * max(map(len, panels.values())) + 0.1
    figure = page.start(
        run,
        "throughput against size",
        f"{units.size(cells[0].size)} to {units.size(cells[-1].size)} · {labels.data(cells)} · "
        f"{selection.feed} feed",
        notes + labels.throttling(cells),
        PLOT_HEIGHT + legend_height + 0.4,
    )

    ceilings = {backend: ceiling for backend in panels if (ceiling := marks.ceiling(run, backend))}
    values = [end / units.GIGA for cell in points for end in cell.throughput_interval]
    limits = marks.log_range(values + [value for value, _ in ceilings.values()])
    grid = figure.add_gridspec(2, len(panels), height_ratios=[PLOT_HEIGHT, legend_height])
    for column, (backend, variants) in enumerate(panels.items()):
        axes = figure.add_subplot(grid[0, column])
        axes.set(title=labels.PROCESSORS[backend], yscale="log", ylim=limits, ylabel=marks.THROUGHPUT_AXIS)
        marks.log_ticks(axes.yaxis, limits, units.trimmed)
        _size_axis(axes, cells[0].size, cells[-1].size)
        axes.grid()
        if backend in ceilings:
            value, label = ceilings[backend]
            axes.axhline(value, **marks.RULE)
            axes.annotate(label, (0, value), (4, 3), axes.get_yaxis_transform(), "offset points")
        entries = [_curve(axes, variant, series[variant], palette) for variant in variants]
        marks.legend(figure.add_subplot(grid[1, column]), entries, handlelength=3.5)
    return figure


def _size_axis(axes: Axes, smallest: int, largest: int) -> None:
    axes.set(xscale="log", xlim=(smallest / 1.5, largest * 1.5), xlabel="Input size (bytes, log scale)")
    low, high = math.ceil(math.log2(smallest / 1.5)), math.floor(math.log2(largest * 1.5))
    ticks = [2**power for power in range(high, max(low, 0) - 1, -max(1, math.ceil((high - low) / 6)))]
    axes.set_xticks(ticks, [units.size(tick) for tick in ticks])
    axes.xaxis.set_minor_locator(NullLocator())


def _curve(axes: Axes, variant: Variant, cells: list[Cell], palette: Palette) -> tuple[Variant, Line2D, str]:
    """Joins only `ok` cells: any other breaks the line. Returns the legend's entry."""
    stroke = marks.line(variant, palette)
    style = marks.marker(variant, palette, scale=0.75) | stroke
    values = [
        cell.bytes_per_second / units.GIGA if has_throughput(cell) and cell.status == "ok" else math.nan
        for cell in cells
    ]
    (curve,) = axes.plot([cell.size for cell in cells], values, label=variant.name, **style)
    for cell in filter(has_throughput, cells):
        interval = [end / units.GIGA for end in cell.throughput_interval]
        axes.plot([cell.size] * 2, interval, color=stroke["color"], linewidth=1)
        if cell.status != "ok":
            hollow = marks.marker(variant, palette, hollow=True, scale=0.75)
            axes.plot(cell.size, cell.bytes_per_second / units.GIGA, **hollow)
    return variant, curve, labels.variant(variant, cells)


def _gaps(cells: list[Cell]) -> str:
    """Says where and why a curve is broken."""

    def state(cell: Cell) -> str:
        return "no throughput" if cell.status == "ok" and not has_throughput(cell) else cell.status

    parts = []
    for status, stretch in groupby(cells, state):
        sizes = [units.size(cell.size) for cell in stretch]
        if status != "ok":
            where = f"at {sizes[0]}" if len(sizes) == 1 else f"from {sizes[0]} to {sizes[-1]}"
            parts.append(f"{status} {where}")
    return "; ".join(parts)
