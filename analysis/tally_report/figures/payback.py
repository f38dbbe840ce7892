"""Set-up plus work against the number of items, and where each line crosses the baseline's, by table size."""

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tally_report import payback, sweeps
from tally_report.errors import NothingToDrawError
from tally_report.figures import footnotes, marks, page
from tally_report.figures.palette import Palette
from tally_report.payback import Cost, Outcome, Payback, SweepPoint
from tally_report.results import Measured, Run, feeds, labels
from tally_report.selection import Selection
from tally_report.sweeps import Sweep
from tally_report.text import units

# In inches.
ROW_HEIGHT = 0.23
FRAME_HEIGHT = 1.0
MIN_ROWS = 9  # a short table does not flatten its plot

# As fractions of the table's width.
KEY = (0.01, 0.08)  # the ends of a line's sample
NAME = 0.09
COLUMNS = (0.645, 0.76, 0.88, 1.0)  # right edges

NAME_CHARACTERS = 42
ENTRY: dict[str, Any] = {"va": "center_baseline", "size": 8, "in_layout": False}
BASELINE: dict[str, Any] = {"color": "#d8d8d8", "linewidth": 6, "zorder": 1.5}
SLOWER_LINE: dict[str, Any] = {"linestyle": (0, (4, 1, 1, 1)), "linewidth": 1.6}
STEPS = 120  # points along a line, since logarithmic axes bend it


def draw(selection: Selection, palette: Palette) -> Figure:
    run, sweep, items = selection.run, sweeps.find(selection), selection.run.item_name
    if not (points := payback.find(sweep)):
        growing = f"whose set-up grows with {sweep.param}"
        raise NothingToDrawError(f"it needs a throughput from a CPU peer or {payback.SERIAL} {growing}")
    cells = [cell for point in points for cell in point.cells]
    rows = [max(MIN_ROWS, len(point.cells)) for point in points]
    title = f"after how many {items} building the table pays back"
    subject = f"{labels.data(cells, sweep.param)} · {feeds.RESIDENT} feed, unless a name says otherwise"
    height = ROW_HEIGHT * sum(rows) + FRAME_HEIGHT * len(points)
    figure = page.start(run, title, subject, cells, _notes(run, sweep, points, items), height)
    span, largest = _span(points), max(cell.size for cell in cells)
    grid = figure.add_gridspec(len(points), 2, height_ratios=rows, width_ratios=[1, 1.55], hspace=0.04)
    for row, point in enumerate(points):
        axes = figure.add_subplot(grid[row, 0])
        marks.log_axis(axes.xaxis, span, f"{items.capitalize()} (log scale)", units.rough_count, most=7)
        axes.set_title(f"{sweep.param}={units.trimmed(point.value)}")
        _plot(axes, point, span, palette)
        beside = figure.add_subplot(grid[row, 1], xlim=(0, 1), ylim=(rows[row] - 0.5, -0.5))
        _table(beside, point, run, largest, palette)
    return figure


def _notes(run: Run, sweep: Sweep, points: list[SweepPoint], items: str) -> list[str]:
    cells = [cell for point in points for cell in point.cells]
    largest = max(cell.size for cell in cells)
    notes = [
        f"Lines are computed, not measured: the measured set-up (one timing) + {items} / the rate at the "
        f"largest measured size, {units.size(largest)}. They leave out a call's fixed cost, so they flatter "
        "threads and the GPU on a small input.",
        f"The baseline (grey band) is the quickest to set up of the C++ CPU peers and {payback.SERIAL}. "
        "A marker is where a line crosses the baseline's, at the count in the table. Besides these and "
        "the champions, only the fastest variants are shown.",
    ]
    if any(cell.backend == "cuda" for cell in cells):
        cost = "" if run.cuda_startup_ns is None else f", {units.duration(run.cuda_startup_ns)} a process,"
        added = "; the last column adds it" if cost else ""
        notes.append(
            f"CUDA's start-up{cost} is not counted in the lines{added}. "
            f"A {feeds.RESIDENT} GPU line finds the {items} already on the GPU."
        )
    if any(point.payback(cell).outcome is Outcome.TIE for point in points for cell in point.contenders):
        notes.append("A tie is no quicker to set up, and its rate's 95% interval overlaps the baseline's.")
    if smaller := sorted({cell.size for cell in cells} - {largest}):
        notes.append(f"† Measured at {' or '.join(map(units.size, smaller))}: no larger cell is ok.")
    shown = {point.value: {cell.variant for cell in point.cells} for point in points}
    for value in sorted(set(map(sweep.value, sweep.cells)) - shown.keys()):
        notes.append(f"No baseline and rival to compare at {sweep.param}={units.trimmed(value)}.")
    wanted = (cell for cell in sweep.cells if cell.champion or payback.can_be_baseline(cell.variant))
    in_panels = sorted((cell for cell in wanted if sweep.value(cell) in shown), key=sweep.value)
    return notes + footnotes.absences(c for c in in_panels if c.variant not in shown[sweep.value(c)])


def _span(points: list[SweepPoint]) -> tuple[float, float]:
    """Whole powers of ten that hold every crossing and every measured count, the same in each panel."""
    counts = [cell.items_per_second * cell.time_ns / 1e9 for point in points for cell in point.cells]
    counts += filter(None, (point.payback(cell).items for point in points for cell in point.contenders))
    low, high = min(min(counts) / 3, 1000), 3 * max(counts)
    return 10.0 ** math.floor(math.log10(low)), 10.0 ** math.ceil(math.log10(high))


def _stroke(cell: Measured, point: SweepPoint, palette: Palette) -> dict[str, Any]:
    """The slower lines of a variant that has several are dash-dotted."""
    fastest = max(other.items_per_second for other in point.cells if other.variant == cell.variant)
    return marks.line(cell.variant, palette) | (SLOWER_LINE if cell.items_per_second < fastest else {})


def _plot(axes: Axes, point: SweepPoint, span: tuple[float, float], palette: Palette) -> None:
    counts = list(np.geomspace(*span, STEPS))
    times = {cell: [Cost.of(cell).total_ns(count) for count in counts] for cell in point.cells}
    limits = marks.log_range([time for line in times.values() for time in line], padding=0.04)
    marks.log_axis(axes.yaxis, limits, "Total time (log scale)", units.duration, most=8)
    axes.plot(counts, times[point.baseline], **BASELINE)
    for cell, line in times.items():
        axes.plot(counts, line, label=_name(cell), **_stroke(cell, point, palette))
        if items := point.payback(cell).items:
            axes.plot(items, Cost.of(cell).total_ns(items), **marks.point(cell, palette, 0.75))


def _name(cell: Measured) -> str:
    details = [labels.PROCESSORS[cell.backend]]
    if cell.backend == "cpu":
        details.append(labels.counted(cell.threads, "thread"))
    if cell.feed != feeds.RESIDENT:
        details.append(cell.feed)
    detail = f" ({', '.join(details)})"
    return page.shorten(cell.variant.name, NAME_CHARACTERS - len(detail)) + detail


def _verdict(result: Payback) -> str:
    if result.items is None:
        return "at once" if result.outcome is Outcome.ALWAYS else result.outcome.value
    return f"{'until ' if result.outcome is Outcome.UNTIL else ''}{units.rough_count(result.items)}"


def _table(axes: Axes, point: SweepPoint, run: Run, largest: int, palette: Palette) -> None:
    """A sample of each line makes it the legend too."""
    headings, startup_ns = ["set-up", f"G {run.item_name}\na second", "pays back\nafter"], run.cuda_startup_ns
    if startup_ns is not None:
        headings.append("with CUDA's\nstart-up")
    for heading, x in zip(headings, COLUMNS, strict=False):
        axes.text(x, -0.6, heading, ha="right", va="bottom", size=7.5, color=page.MUTED, in_layout=False)
    axes.set_axis_off()
    axes.plot(KEY, [0, 0], **BASELINE)
    for y, cell in enumerate(point.cells):
        axes.plot(KEY, [y, y], **_stroke(cell, point, palette))
        axes.plot(sum(KEY) / 2, y, **marks.point(cell, palette, 0.65))
        entries = [
            units.duration(cell.setup_ns),
            ("† " if cell.size < largest else "") + units.significant(cell.items_per_second / units.GIGA),
            "baseline" if cell is point.baseline else _verdict(point.payback(cell)),
        ]
        if startup_ns is not None and cell.backend == "cuda":
            entries.append(_verdict(point.payback(cell, startup_ns)))
        style = ENTRY | marks.font(cell.variant)
        axes.text(NAME, y, _name(cell), **style)
        for x, entry in zip(COLUMNS, entries, strict=False):
            axes.text(x, y, entry, ha="right", **style)
