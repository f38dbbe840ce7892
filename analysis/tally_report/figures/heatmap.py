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
from tally_report.figures import footnotes, marks, page
from tally_report.figures.palette import Palette
from tally_report.figures.rates import Rate
from tally_report.results import Cell, Input, Measured, Variant, group, has_throughput, is_ranked, labels
from tally_report.selection import Selection, select_fullest, shared_sizes
from tally_report.text import units

ROW_HEIGHT = 0.36
ROW_CHARACTERS = 100  # what fits across a panel, to be shared among the datasets' names


def draw(selection: Selection, _palette: Palette) -> Figure:
    panels, rate = _panels(selection.cells + selection.alternatives), Rate(selection.run)
    if not panels:
        raise NothingToDrawError("it needs a throughput at a size where two datasets or more ran")
    shown = [cell for cells in panels.values() for cell in cells]
    # A variant that never started, such as one with no device, is named in the notes and gets no row.
    active = {cell.variant for cell in shown if cell.status != "skipped" or cell.projected_ns is not None}
    variants = [variant for variant, _ in select_fullest(selection).ranked() if variant in active]
    heights = [len(active & {cell.variant for cell in cells}) for cells in panels.values()]
    usual = {cell.dataset: cell.params for cell in selection.cells}
    # Each column, with the params in which it differs from its dataset's first column.
    choices = {
        (dataset, params): labels.unusual(params, usual.get(dataset, ()))
        for dataset, params in {cell.input for cell in shown}
    }
    order = sorted(choices, key=lambda key: (key[0] != selection.dataset, key[0], choices[key], str(key)))
    choices = {key: choices[key] for key in order}
    data = labels.data([cell for cell in shown if not choices[cell.input]] or shown)
    data += ", unless a column says otherwise" if any(choices.values()) else ""

    notes = [
        f"Median {rate.unit}. Only ok cells are coloured; an inaccurate cell gives its rate in brackets."
    ]
    if any(isinstance(cell, Measured) and cell.repeated for cell in shown):
        notes.append("* Real data, repeated to reach the size.")
    if short := sorted({cell.dataset for cell in shown} - {cell.dataset for cell in panels[max(panels)]}):
        names = ", ".join(labels.shorten(name, 60) for name in short)
        notes.append(f"Not run at {units.size(max(panels))}: {names}.")
    notes += footnotes.absences(cell for cell in shown if cell.projected_ns is None)
    if any(cell.projected_ns is not None for cell in shown):
        notes.append("A cell skipped for the time budget gives the projected time of one call.")
    notes += footnotes.other_feeds(selection) + footnotes.early_ends(shown)
    subject = f"{', '.join(map(units.size, panels))} · {data} · {selection.feed} feed"
    height = ROW_HEIGHT * sum(heights) + len(panels) * (1.1 if any(choices.values()) else 0.8) + 0.7
    figure = page.start(selection.run, "throughput by variant and dataset", subject, shown, notes, height)

    coloured = list(filter(is_ranked, shown)) or list(filter(has_throughput, shown))
    limits = marks.log_range(list(map(rate.value, coloured)), padding=0)
    colours = ScalarMappable(LogNorm(*limits), "viridis")
    grid = figure.add_gridspec(len(panels) + 1, 1, height_ratios=[*heights, 0.4], hspace=0.04)
    for row, (size, cells) in enumerate(panels.items()):
        axes = figure.add_subplot(grid[row], title=units.size(size))
        _panel(axes, cells, variants, choices, colours, rate)
    bar = figure.colorbar(colours, figure.add_subplot(grid[-1]), orientation="horizontal")
    marks.log_axis(bar.ax.xaxis, limits, rate.axis, units.trimmed)
    return figure


def _panels(cells: tuple[Cell, ...]) -> dict[int, list[Cell]]:
    """The sizes that several inputs share, and the largest size of any input that ends below those."""
    timed = [cell for cell in cells if has_throughput(cell)]
    sizes = set(shared_sizes(cells)) & {cell.size for cell in timed}
    ends = {max(cell.size for cell in same) for same in group(timed, lambda cell: cell.input).values()}
    sizes |= {end for end in ends if end < max(sizes, default=0)}
    return {size: [cell for cell in cells if cell.size == size] for size in sorted(sizes)}


def _panel(
    axes: Axes,
    cells: list[Cell],
    variants: list[Variant],
    choices: dict[Input, str],
    colours: ScalarMappable,
    rate: Rate,
) -> None:
    rows, columns = group(cells, lambda cell: cell.variant), group(cells, lambda cell: cell.input)
    variants, inputs = [each for each in variants if each in rows], [key for key in choices if key in columns]
    found = {(cell.variant, cell.input): cell for cell in cells}
    for y, variant in enumerate(variants):
        for x, key in enumerate(inputs):
            _tile(axes, x, y, found.get((variant, key)), colours, rate)

    width = max(6, ROW_CHARACTERS // len(inputs))
    axes.set_xticks(range(len(inputs)), [_heading(columns[key], choices[key], width) for key in inputs])
    marks.name_rows(axes, [labels.variant(each, rows[each]) for each in variants], variants)
    axes.set(xlim=(-0.5, len(inputs) - 0.5), frame_on=False)
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.tick_params(axis="x", labelsize=8)


def _heading(cells: list[Cell], choice: str, width: int) -> str:
    """What is too wide breaks after an underscore or an equals sign, if it has one."""
    name = labels.dataset(cells).replace(labels.REPEATED, "*")
    parts = [
        part
        for text in (name, choice)
        for part in ([text] if len(text) <= width else re.split("(?<=[_=])", text, maxsplit=1))
    ]
    return "\n".join(textwrap.fill(page.shorten(part, 2 * width), width) for part in parts if part)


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
    if isinstance(cell, Measured):
        detail = units.significant(rate.value(cell)) if has_throughput(cell) else "no throughput"
        return f"{cell.status}\n({detail})"
    if cell and cell.projected_ns is not None:
        return f"{cell.status}\n≈ {units.duration(cell.projected_ns)}"
    return labels.short_status(cell)
