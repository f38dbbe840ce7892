"""Each variant's error against its limit, one row a variant, with the speed that the error buys."""

from typing import Any

from matplotlib.figure import Figure

from tally_report.errors import NothingToDrawError
from tally_report.figures import footnotes, marks, page
from tally_report.figures.palette import Palette
from tally_report.figures.rates import Rate
from tally_report.figures.rows import Rows
from tally_report.results import Cell, Measured, group, has_throughput, labels
from tally_report.selection import Selection, shared_sizes
from tally_report.text import units

ROW_HEIGHT = 0.28  # in inches
COLUMNS = {"worst error": 64, "on": 190}
CHARACTER_WIDTH = 6  # in points, like the columns' edges
OTHER_CELL: dict[str, Any] = {"linestyle": "none", "marker": "|", "markersize": 7, "color": "#888888"}


def draw(selection: Selection, palette: Palette) -> Figure:
    # A variant may be too slow for its worst dataset at the largest size, so the smaller sizes count too.
    sizes = sorted({*shared_sizes(selection.cells), selection.largest_size})
    shown = [cell for cell in selection.cells if cell.size in sizes]
    checked = [cell for cell in shown if isinstance(cell, Measured)]
    if not any(cell.error for cell in checked):
        raise NothingToDrawError("every error that it would show is exactly 0")
    checked.sort(key=lambda c: (-c.error, c.variant.name, -c.size, c.dataset))
    rows = group(checked, lambda cell: cell.variant)  # the worst variant first, and its worst cell first

    subject = f"{', '.join(map(units.size, sizes))} · {labels.data(shown)} · {selection.feed} feed"
    notes, height = _notes(selection, shown, checked), ROW_HEIGHT * len(rows) + 0.9
    figure = page.start(selection.run, "error by variant", subject, shown, notes, height)
    axes = figure.add_subplot()
    limits = marks.log_range([value for cell in checked for value in (cell.error, cell.error_limit) if value])
    marks.log_axis(axes.xaxis, limits, "Error (the problem's own measure, log scale)", units.error, most=6)
    names = [(labels.variant(variant, own), variant) for variant, own in rows.items()]
    rate, headline = Rate(selection.run), dict(selection.ranked())
    heading = f"{rate.unit} on {page.shorten(selection.dataset, 12)}"
    table = Rows(axes, names, COLUMNS | {heading: COLUMNS["on"] + CHARACTER_WIDTH * (len(heading) + 1)})
    for y, (variant, (worst, *others)) in enumerate(rows.items()):
        if worst.error_limit:
            axes.plot([worst.error_limit] * 2, [y - 0.5, y + 0.5], **marks.DASHED)
        if worst.error:
            errors = [cell.error for cell in others if cell.error]
            table.guide(limits[0], worst.error, y)
            axes.plot(errors, [y] * len(errors), **OTHER_CELL)
            axes.plot(worst.error, y, **marks.point(worst, palette))
        timed = headline[variant]
        speed = units.significant(rate.value(timed)) if has_throughput(timed) else ""
        where = f"{units.size(worst.size)}, {page.shorten(worst.dataset, 14)}" if worst.error else ""
        colour = page.INK if worst.status == "ok" else page.ALERT
        table.numbers(y, timed, [units.error(worst.error), page.shorten(where, 22), speed], colour)
    return figure


def _notes(selection: Selection, shown: list[Cell], checked: list[Measured]) -> list[str]:
    notes = [
        "A marker is a variant's worst cell, and grey ticks are its other cells with an error above 0. "
        "The dashed line is its limit; a hollow marker is past it. Grey rows are the CPU's.",
        f"Speeds are on {units.size(selection.largest_size)} of {labels.shorten(selection.dataset, 60)}.",
    ]
    variants = {cell.variant for cell in checked}
    if gaps := [cell for cell in shown if cell.variant in variants and not isinstance(cell, Measured)]:
        notes.append(f"The worst may be among the cells that were skipped or failed: {labels.names(gaps)}.")
    notes += footnotes.absences(cell for cell in shown if cell.variant not in variants)
    if rest := [cell for cell in selection.run.cells if cell.status == "inaccurate" and cell not in checked]:
        notes.append(f"Inaccurate in {labels.counted(len(rest), 'cell')} not shown: {labels.names(rest)}.")
    return notes + footnotes.other_feeds(selection)
