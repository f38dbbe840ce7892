"""Throughput of each variant on each input, in a panel for each size that several inputs share."""

import math
import re
import textwrap

from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from tally_report.errors import NothingToDrawError
from tally_report.figures import footnotes, marks, page, rates
from tally_report.figures.palette import Palette
from tally_report.figures.rates import Rate
from tally_report.results import (
    Cell,
    Input,
    Measured,
    Variant,
    group,
    has_throughput,
    is_ranked,
    labels,
    projected_ns,
)
from tally_report.selection import Selection, shared_sizes
from tally_report.text import units

ROW_HEIGHT = 0.36
ROW_CHARACTERS = 84  # what fits across a panel, to be shared among the datasets' names


def draw(selection: Selection, _palette: Palette) -> Figure:
    panels, rate = _panels(selection.cells + selection.alternatives), rates.of(selection.run)
    if not panels:
        raise NothingToDrawError("it needs a throughput at a size where two datasets or more ran")
    shown = [cell for cells in panels.values() for cell in cells]
    # A variant that never started, such as one with no device, is named in the notes and gets no row.
    active = {cell.variant for cell in shown if cell.status != "skipped" or projected_ns(cell) is not None}
    variants = [variant for variant, _ in selection.ranked() if variant in active]
    rows = {
        size: [each for each in variants if any(cell.variant == each for cell in cells)]
        for size, cells in panels.items()
    }
    heights = list(map(len, rows.values()))
    usual = {cell.dataset: cell.params for cell in selection.cells}
    # Each column, with the params in which it differs from its dataset's first column.
    choices = {
        (dataset, params): labels.settings(tuple(p for p in params if p not in usual.get(dataset, ())))
        for dataset, params in {cell.input for cell in shown}
    }
    order = sorted(choices, key=lambda key: (key[0] != selection.dataset, key[0], choices[key], str(key)))
    choices = {key: choices[key] for key in order}
    data = labels.data([cell for cell in shown if not choices[cell.input]] or shown)
    data += ", unless a column says otherwise" if any(choices.values()) else ""

    notes = [
        f"Median {rate.unit}. Only ok cells are coloured; an inaccurate cell gives its rate in brackets."
    ]
    notes += _short_datasets(panels)
    notes += footnotes.absences(cell for cell in shown if projected_ns(cell) is None)
    if any(projected_ns(cell) is not None for cell in shown):
        notes.append("A cell skipped for the time budget gives the projected time of one call.")
    figure = page.start(
        selection.run,
        "throughput by variant and dataset",
        f"{', '.join(map(units.size, panels))} · {data} · {selection.feed} feed",
        notes + footnotes.common(selection, shown),
        ROW_HEIGHT * sum(heights) + len(panels) * (1.1 if any(choices.values()) else 0.8) + 0.7,
    )

    points = [cell for cell in shown if has_throughput(cell)]
    coloured = [cell for cell in points if cell.status == "ok"]
    values = [rate.value(cell) for cell in coloured or points]
    limits = marks.log_range(values, padding=0)
    colours = ScalarMappable(LogNorm(*limits), "viridis")
    grid = figure.add_gridspec(len(panels) + 1, 1, height_ratios=[*heights, 0.4], hspace=0.04)
    for row, (size, cells) in enumerate(panels.items()):
        axes = figure.add_subplot(grid[row], title=units.size(size))
        _panel(axes, cells, rows[size], choices, colours, rate)
    bar = figure.colorbar(colours, figure.add_subplot(grid[-1]), orientation="horizontal", label=rate.axis)
    marks.log_ticks(bar.ax.xaxis, limits, units.trimmed)
    return figure


def _panels(cells: tuple[Cell, ...]) -> dict[int, list[Cell]]:
    """The sizes that several inputs share, and the largest size of any input that ends below those."""
    timed = [cell for cell in cells if has_throughput(cell)]
    sizes = set(shared_sizes(cells)) & {cell.size for cell in timed}
    ends = {max(cell.size for cell in same) for same in group(timed, lambda cell: cell.input).values()}
    sizes |= {end for end in ends if end < max(sizes, default=0)}
    return {size: [cell for cell in cells if cell.size == size] for size in sorted(sizes)}


def _short_datasets(panels: dict[int, list[Cell]]) -> list[str]:
    """Explains the columns that the largest size lacks."""
    largest = max(panels)
    present = {cell.dataset for cell in panels[largest]}
    absent = sorted({cell.dataset for cells in panels.values() for cell in cells} - present)
    names = ", ".join(labels.shorten(name, 60) for name in absent)
    return [f"Not run at {units.size(largest)}: {names}."] if absent else []


def _panel(
    axes: Axes,
    cells: list[Cell],
    variants: list[Variant],
    choices: dict[Input, str],
    colours: ScalarMappable,
    rate: Rate,
) -> None:
    rows, columns = group(cells, lambda cell: cell.variant), group(cells, lambda cell: cell.input)
    inputs = [key for key in choices if key in columns]
    found = {(cell.variant, cell.input): cell for cell in cells}
    for y, variant in enumerate(variants):
        for x, key in enumerate(inputs):
            _tile(axes, x, y, found.get((variant, key)), colours, rate)

    width = max(6, ROW_CHARACTERS // len(inputs))
    axes.set_xticks(range(len(inputs)), [_heading(columns[key], choices[key], width) for key in inputs])
    marks.name_rows(axes, [labels.variant(each, rows.get(each, [])) for each in variants], variants)
    axes.set(xlim=(-0.5, len(inputs) - 0.5))
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.set_frame_on(False)


def _heading(cells: list[Cell], choice: str, width: int) -> str:
    """A choice that is too wide breaks after its equals sign."""
    parts = [labels.dataset(cells), *([choice] if len(choice) <= width else re.split("(?<==)", choice))]
    return "\n".join(
        textwrap.fill(labels.shorten(page.printable(part), 2 * width), width) for part in parts if part
    )


def _tile(axes: Axes, x: int, y: int, cell: Cell | None, colours: ScalarMappable, rate: Rate) -> None:
    tile = Rectangle((x - 0.5, y - 0.5), 1, 1, facecolor="#f4f4f4", edgecolor="white", linewidth=1.5)
    axes.add_artist(tile)
    if is_ranked(cell):
        value = rate.value(cell)
        low, high = colours.get_clim()
        shade = math.log(value / low) / math.log(high / low)
        tile.set_facecolor(colours.cmap(shade))
        text, colour, size = units.significant(value), "black" if shade > 0.5 else "white", 9
    else:
        text, colour, size = _status(cell, rate), marks.status_colour(cell), 8
    axes.text(x, y, text, ha="center", va="center", color=colour, size=size, in_layout=False)


def _status(cell: Cell | None, rate: Rate) -> str:
    if cell is None:
        return "not run"
    if isinstance(cell, Measured):
        detail = units.significant(rate.value(cell)) if has_throughput(cell) else "no throughput"
        return f"{cell.status}\n({detail})"
    if (projected := projected_ns(cell)) is not None:
        return f"{cell.status}\n≈ {units.duration(projected)}"
    return cell.status
