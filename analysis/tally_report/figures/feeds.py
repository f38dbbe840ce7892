"""Time by feed at the largest size that has feed cells, against the time that each ceiling would take."""

import math
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.transforms import blended_transform_factory

from tally_report.errors import NothingToDrawError
from tally_report.figures import footnotes, marks, page
from tally_report.figures.palette import Palette
from tally_report.figures.rates import Rate
from tally_report.figures.rows import Rows
from tally_report.results import Cell, Measured, Run, feeds, group, has_throughput, is_ranked, labels
from tally_report.selection import Selection, select_feeds
from tally_report.text import units

ROW_HEIGHT = 0.27
COLUMNS = {"time": 56, "GB/s": 102, "of ceiling": 164}
ABSENCE_CHARACTERS = 72  # what fits across the plot and its table
CEILING: dict[str, Any] = marks.DASHED | {"linestyle": (0, (3, 1.5)), "linewidth": 1.3}  # dashes to fit a row


def draw(selection: Selection, palette: Palette) -> Figure:
    run, cells, rate = selection.run, select_feeds(selection.run), Rate(selection.run)
    streamed = [cell for cell in cells if cell.feed != feeds.RESIDENT]
    if not any(map(has_throughput, streamed)):
        raise NothingToDrawError(f"it needs a throughput on a feed other than {feeds.RESIDENT}")
    size = max(cell.size for cell in streamed if has_throughput(cell))
    variants = {cell.variant for cell in streamed if cell.size == size}
    if any(cell.feed == feeds.OWN for cell in streamed):
        # A variant on `own` shares the work with the host, so it is compared with every CPU variant.
        variants |= {cell.variant for cell in cells if cell.backend == "cpu"}
    shown = [cell for cell in cells if cell.size == size and (cell.champion or cell.variant in variants)]
    # A variant that never started, such as one with no device, is named in the notes and gets no row.
    active = {cell.variant for cell in shown if cell.status != "skipped" or _time(cell) is not None}
    rows = _in_order([cell for cell in shown if cell.variant in active])
    # Every cell of one input counts the same bytes, so a skipped one has a ceiling too.
    counted = next(cell.counted_bytes for cell in rows if has_throughput(cell))
    bounded = (cell for cell in rows if _time(cell) and cell.ceiling_name in run.ceilings)
    ceilings = {cell: 1e9 * counted / run.ceilings[cell.ceiling_name] for cell in bounded}

    notes = _notes(run, rows) + footnotes.absences(cell for cell in shown if _time(cell) is None)
    if elsewhere := feeds.in_order({cell.feed for cell in streamed} - {cell.feed for cell in shown}):
        notes.append(f"Run only at other sizes: {', '.join(elsewhere)}.")
    notes += footnotes.early_ends(rows)
    subject = f"{units.size(size)} · {labels.data(rows)}"
    figure = page.start(run, "time by feed", subject, rows, notes, ROW_HEIGHT * len(rows) + 0.85)
    # The margin has no width of its own: the layout makes room for the names that stick out of it.
    margin, axes = figure.subplots(1, 2, width_ratios=[1, 1000], subplot_kw={"ylim": (len(rows) - 0.5, -0.5)})
    _feed_names(margin, rows)
    ends = [end for cell in rows if has_throughput(cell) for end in cell.interval_ns]
    limits = marks.log_range([*ends, *filter(None, map(_time, rows)), *ceilings.values()])
    ticks = 5 if rate.per_item else 7
    marks.log_axis(axes.xaxis, limits, "Median time of one call (log scale)", units.duration, ticks)
    table = Rows(axes, [(labels.variant(cell.variant, [cell]), cell.variant) for cell in rows], COLUMNS, rate)
    for y, (cell, name) in enumerate(zip(rows, axes.get_yticklabels(), strict=True)):
        name.set(size=8.5, color=page.INK if cell.champion else page.MUTED)
        _row(table, y, cell, ceilings.get(cell), palette)
    return figure


def _in_order(cells: list[Cell]) -> list[Cell]:
    """By section and back end. In each, the champion is first, then the `ok` cells by time."""
    order = feeds.in_order(feeds.section(cell.feed) for cell in cells)

    def place(cell: Cell) -> tuple[int, bool, bool, float, str]:
        section, time = order.index(feeds.section(cell.feed)), cell.time_ns if is_ranked(cell) else math.inf
        return section, cell.backend == "cpu", not cell.champion, time, cell.variant.name

    return sorted(cells, key=place)


def _time(cell: Cell) -> float | None:
    """The measured or projected time, or None if there is none or it is 0."""
    return cell.time_ns if has_throughput(cell) else cell.projected_ns or None


def _notes(run: Run, rows: list[Cell]) -> list[str]:
    notes = ["Medians with their 95% intervals; left is faster. Grey rows are the CPU's."]
    bounds = []
    for name, cells in group(rows, lambda cell: cell.ceiling_name).items():
        if name in run.ceilings:
            where = "resident" if cells[0].feed == feeds.RESIDENT else "other feeds"
            bounds.append(f"{labels.ceiling(run, name)} ({labels.PROCESSORS[cells[0].backend]}, {where})")
    if bounds:
        notes.append(f"A dashed line is the time that the row's ceiling would take: {'; '.join(bounds)}.")
    if any(cell.feed == feeds.COLD for cell in rows):
        notes[-1] += f" {feeds.COLD} has no ceiling."
    if any(cell.feed == feeds.OWN for cell in rows):
        notes.append(
            f"On the {feeds.OWN} feed a variant does its own transfers. Like {feeds.PINNED_RING} and a CPU's "
            f"{feeds.RESIDENT} row, it starts and ends in host memory. One that sends less than the whole "
            "input can pass its ceiling."
        )
    if any(cell.projected_ns for cell in rows):
        notes.append(
            "A thin cross, with ≈ in the table, is the projected time of a cell over the time budget."
        )
    return notes + footnotes.startup(run)


def _feed_names(margin: Axes, rows: list[Cell]) -> None:
    """Names each section's feeds, below a line across the whole page."""
    margin.set_axis_off()
    across = blended_transform_factory(margin.figure.transSubfigure, margin.transData)
    inset = page.MARGIN / page.WIDTH
    for cells in group(rows, lambda cell: feeds.section(cell.feed)).values():
        y = rows.index(cells[0])
        for i, feed in enumerate(feeds.in_order(cell.feed for cell in cells)):
            name = ("and " if i else "") + page.shorten(feed, 16)
            margin.text(0, y + i, name, va="center_baseline", size=10, weight="bold")
        line = Line2D([inset, 1 - inset], [y - 0.5] * 2, transform=across, color="#999999", linewidth=0.6)
        margin.figure.add_artist(line).set_in_layout(False)


def _row(table: Rows, y: int, cell: Cell, ceiling: float | None, palette: Palette) -> None:
    time = _time(cell)
    if time is None:
        table.absence(y, cell, ABSENCE_CHARACTERS)
        return
    if ceiling:
        table.axes.plot([ceiling] * 2, [y - 0.5, y + 0.5], **CEILING)
        table.guide(ceiling, time, y)
    if not isinstance(cell, Measured):
        table.axes.plot(time, y, marker="x", color=page.MUTED, markersize=6, markeredgewidth=1)
        table.numbers(y, cell, [f"≈ {units.duration(time)}", "", cell.status], marks.status_colour(cell))
        return
    ok = cell.status == "ok"
    table.point(time, y, cell.interval_ns, 6, marks.point(cell, palette, 0.95 if cell.champion else 0.7))
    share = units.percent(ceiling / time) if ceiling else "unknown" if cell.ceiling_name else "none"
    speed = units.significant(cell.bytes_per_second / units.GIGA)
    colour = page.ALERT if not ok else page.INK if cell.champion else page.MUTED
    table.numbers(y, cell, [units.duration(time), speed, share if ok else cell.status], colour)
