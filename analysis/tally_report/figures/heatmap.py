"""Throughput of each variant on each dataset, in a panel for each size that several datasets share."""

import math
import textwrap

from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from tally_report import labels, units
from tally_report.errors import NothingToDrawError
from tally_report.figures import marks, page
from tally_report.palette import Palette
from tally_report.results import Cell, Measured, Unmeasured, Variant
from tally_report.selection import Selection, group, has_throughput

ROW_HEIGHT = 0.36
ROW_CHARACTERS = 84  # what fits across a panel, to be shared among the datasets' names


def draw(selection: Selection, _palette: Palette) -> Figure:
    panels = {size: selection.at(size) for size in selection.sizes_with_several_datasets}
    panels = {size: cells for size, cells in panels.items() if any(map(has_throughput, cells))}
    if not panels:
        raise NothingToDrawError("it needs a throughput at a size where two datasets or more ran")
    shown = [cell for cells in panels.values() for cell in cells]
    # A variant that never started, such as one with no device, is named in the notes and gets no row.
    active = {cell.variant for cell in shown if cell.status != "skipped" or _projection(cell) is not None}
    variants = [variant for variant, _ in selection.ranked() if variant in active]
    datasets = sorted({cell.dataset for cell in shown}, key=lambda name: (name != selection.dataset, name))

    notes = ["Median GB/s. Only ok cells are coloured; an inaccurate cell gives its GB/s in brackets."]
    notes += labels.absences(cell for cell in shown if _projection(cell) is None)
    if any(_projection(cell) is not None for cell in shown):
        notes.append("A cell skipped for the time budget gives the projected time of one call.")
    figure = page.start(
        selection.run,
        "throughput by variant and dataset",
        f"{', '.join(map(units.size, panels))} · {labels.data(shown)} · {selection.feed} feed",
        notes + labels.throttling(shown),
        len(panels) * (ROW_HEIGHT * len(variants) + 0.8) + 0.7,
    )

    points = [cell for cell in shown if has_throughput(cell)]
    coloured = [cell for cell in points if cell.status == "ok"]
    values = [cell.bytes_per_second / units.GIGA for cell in coloured or points]
    limits = marks.log_range(values, padding=0)
    colours = ScalarMappable(LogNorm(*limits), "viridis")
    grid = figure.add_gridspec(
        len(panels) + 1, 1, height_ratios=[len(variants)] * len(panels) + [0.4], hspace=0.04
    )
    for row, (size, cells) in enumerate(panels.items()):
        axes = figure.add_subplot(grid[row], title=units.size(size))
        _panel(axes, cells, variants, datasets, colours)
    bar = figure.colorbar(
        colours, figure.add_subplot(grid[-1]), orientation="horizontal", label=marks.THROUGHPUT_AXIS
    )
    marks.log_ticks(bar.ax.xaxis, limits, units.trimmed)
    return figure


def _panel(
    axes: Axes, cells: list[Cell], variants: list[Variant], datasets: list[str], colours: ScalarMappable
) -> None:
    rows, columns = group(cells, lambda cell: cell.variant), group(cells, lambda cell: cell.dataset)
    datasets = [dataset for dataset in datasets if dataset in columns]
    found = {(cell.variant, cell.dataset): cell for cell in cells}
    for y, variant in enumerate(variants):
        for x, dataset in enumerate(datasets):
            _tile(axes, x, y, found.get((variant, dataset)), colours)

    width = max(6, ROW_CHARACTERS // len(datasets))
    names = [labels.shorten(page.printable(labels.dataset(columns[name])), 2 * width) for name in datasets]
    axes.set_xticks(range(len(datasets)), [textwrap.fill(name, width) for name in names])
    axes.set_yticks(range(len(variants)), [labels.variant(each, rows.get(each, [])) for each in variants])
    for text, variant in zip(axes.get_yticklabels(), variants, strict=True):
        marks.set_apart(text, variant)
    axes.set(xlim=(-0.5, len(datasets) - 0.5), ylim=(len(variants) - 0.5, -0.5))
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.set_frame_on(False)


def _tile(axes: Axes, x: int, y: int, cell: Cell | None, colours: ScalarMappable) -> None:
    tile = Rectangle((x - 0.5, y - 0.5), 1, 1, facecolor="#f4f4f4", edgecolor="white", linewidth=1.5)
    axes.add_artist(tile)
    if has_throughput(cell) and cell.status == "ok":
        value = cell.bytes_per_second / units.GIGA
        low, high = colours.get_clim()
        shade = math.log(value / low) / math.log(high / low)
        tile.set_facecolor(colours.cmap(shade))
        text, colour, size = units.significant(value), "black" if shade > 0.5 else "white", 9
    else:
        text, colour, size = _status(cell), marks.status_colour(cell), 8
    axes.text(x, y, text, ha="center", va="center", color=colour, size=size, in_layout=False)


def _status(cell: Cell | None) -> str:
    if cell is None:
        return "not run"
    if isinstance(cell, Measured):
        detail = (
            units.significant(cell.bytes_per_second / units.GIGA) if cell.has_throughput else "no throughput"
        )
        return f"{cell.status}\n({detail})"
    if (projected := _projection(cell)) is not None:
        return f"{cell.status}\n≈ {units.duration(projected)}"
    return cell.status


def _projection(cell: Cell) -> float | None:
    return cell.projected_ns if isinstance(cell, Unmeasured) else None
