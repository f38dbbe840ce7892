"""Error against time, with each variant's worst dataset picked out and the limits marked."""

from itertools import chain

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from tally_report.errors import NothingToDrawError
from tally_report.figures import footnotes, marks, page
from tally_report.figures.palette import Palette
from tally_report.results import Cell, Measured, Variant, group, labels
from tally_report.selection import Selection, shared_sizes
from tally_report.text import units

# In inches.
LOG_HEIGHT = 3.3
LANE_HEIGHT = 0.15
LEGEND_ROW_HEIGHT = 0.34

# Each variant's cells of one size. The worst variant comes first, and so does its worst cell.
Panel = dict[Variant, list[Measured]]


def draw(selection: Selection, palette: Palette) -> Figure:
    # A variant may be too slow for its worst dataset at the largest size, so each size gets a panel.
    sizes = shared_sizes(selection.cells) or [selection.largest_size]
    timed = [c for c in selection.cells if isinstance(c, Measured) and c.time_ns > 0 and c.size in sizes]
    if not timed:
        raise NothingToDrawError("no call was long enough for the clock")
    if not any(cell.error for cell in timed):
        raise NothingToDrawError("every error that it would show is exactly 0")
    timed.sort(key=lambda c: (c.size, -c.error, c.variant.name, c.dataset != selection.dataset, c.dataset))
    panels = {size: group(same, lambda c: c.variant) for size, same in group(timed, lambda c: c.size).items()}
    shown = [cell for size in panels for cell in selection.at(size)]
    strips = [LANE_HEIGHT * (len(_lanes(panel)) + 1) for panel in panels.values()]
    heights = [
        max(LOG_HEIGHT + strip, LEGEND_ROW_HEIGHT * len(panel)) + 0.75
        for strip, panel in zip(strips, panels.values(), strict=True)
    ]
    subject = f"{', '.join(map(units.size, panels))} · {labels.data(shown)} · {selection.feed} feed"
    notes = _notes(selection, panels, set(timed))
    figure = page.start(selection.run, "error against time", subject, shown, notes, sum(heights))

    errors = marks.log_range([value for c in timed for value in (c.error, c.error_limit) if value], 0.08)
    grid = figure.add_gridspec(len(panels), 2, height_ratios=heights, width_ratios=[3, 2], hspace=0.04)
    for row, (size, panel) in enumerate(panels.items()):
        inner = grid[row, 0].subgridspec(2, 1, height_ratios=[LOG_HEIGHT, strips[row]], hspace=0)
        log, strip = figure.add_subplot(inner[0], title=units.size(size)), figure.add_subplot(inner[1])
        marks.log_axis(log.yaxis, errors, "Error (the problem's own measure, log scale)", units.error)
        _panel(log, strip, panel, palette)
        own = group(selection.at(size), lambda cell: cell.variant)
        keys = [_key(points, own[variant], palette) for variant, points in panel.items()]
        marks.legend(figure.add_subplot(grid[row, 1]), keys, panel, labelspacing=0.45)
    return figure


def _notes(selection: Selection, panels: dict[int, Panel], drawn: set[Measured]) -> list[str]:
    notes = [
        "A large marker is a variant's worst dataset, at that dataset's time; small ones are its others. "
        "A hollow marker is inaccurate."
    ]
    for size, panel in panels.items():
        absent = footnotes.absences(cell for cell in selection.at(size) if cell.variant not in panel)
        notes += [f"{units.size(size)}: {note}" for note in absent]
    if any(cell.error == 0 for cell in drawn):
        notes.append("A log scale has no 0, so exact results have a strip of their own, one row a variant.")
    if rest := [cell for cell in selection.run.cells if cell.status == "inaccurate" and cell not in drawn]:
        notes.append(f"Inaccurate in {labels.counted(len(rest), 'cell')} not shown: {labels.names(rest)}.")
    return notes + footnotes.other_feeds(selection)


def _lanes(panel: Panel) -> list[Variant]:
    """The variants that get a row in the strip for errors of exactly 0."""
    return [variant for variant, points in panel.items() if points[-1].error == 0]


def _panel(log: Axes, strip: Axes, panel: Panel, palette: Palette) -> None:
    points, lanes = list(chain(*panel.values())), _lanes(panel)
    times = marks.log_range([cell.time_ns for cell in points])
    marks.log_axis(log.xaxis, times, "", units.duration)
    marks.log_axis(strip.xaxis, times, "Median time of one call (log scale)", units.duration)
    log.tick_params(bottom=False, labelbottom=False)
    strip.set(ylim=(len(lanes), -1), facecolor="#f4f4f4")
    at_limit = "\n(the limit)" if any(cell.error_limit == 0 for cell in points) else ""
    strip.set_yticks([(len(lanes) - 1) / 2], [f"exactly 0{at_limit}"])
    strip.tick_params(axis="y", length=0)
    # A limit is labelled outside the plot, where no point can cover the words.
    for limit, cells in group((c for c in points if c.error_limit), lambda cell: cell.error_limit).items():
        log.axhline(limit, **marks.DASHED)
        label = f"limit {units.error(limit)}\n" + ",\n".join(sorted({cell.sums for cell in cells}))
        log.annotate(label, (1, limit), (4, 0), log.get_yaxis_transform(), "offset points", va="center")
    for cell in points:
        small = marks.point(cell, palette, 0.5) | {"alpha": 0.7, "zorder": 2}
        style = marks.point(cell, palette, 1.1) if cell is panel[cell.variant][0] else small
        axes, y = (log, cell.error) if cell.error else (strip, lanes.index(cell.variant))
        axes.plot(cell.time_ns, y, **style)


def _key(points: list[Measured], cells: list[Cell], palette: Palette) -> Line2D:
    worst, count = points[0], len(points)
    where = f"{count} datasets" if count > 1 and not worst.error else page.shorten(worst.dataset, 24)
    finding = f"{units.error(worst.error)} on {where}" + ("" if worst.status == "ok" else f", {worst.status}")
    # The worst error covers only the datasets that were measured, so say which were not.
    for status, same in group((c for c in cells if not isinstance(c, Measured)), lambda c: c.status).items():
        finding += f"; {page.shorten(same[0].dataset, 24) if len(same) == 1 else len(same)} {status}"
    return marks.key(f"{labels.variant(worst.variant, cells)}\n{finding}", marks.point(worst, palette))
