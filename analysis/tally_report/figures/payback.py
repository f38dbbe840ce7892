"""After how many items the champions win back their set-up, in a panel per table size."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tally_report import payback, sweeps
from tally_report.errors import NothingToDrawError
from tally_report.figures import footnotes, marks, page
from tally_report.figures.palette import Palette
from tally_report.figures.rows import Rows
from tally_report.payback import Outcome, Payback, SweepPoint
from tally_report.results import Measured, Run, feeds, labels
from tally_report.selection import Selection
from tally_report.sweeps import Sweep
from tally_report.text import units

ROW_HEIGHT = 0.26  # in inches
NAME_CHARACTERS = 42
COLUMNS = {"pays back after": 84}
WITH_STARTUP: dict[str, Any] = {"linestyle": "none", "marker": "|", "ms": 9, "mew": 1.6, "color": page.INK}


def draw(selection: Selection, palette: Palette) -> Figure:
    run, sweep, items = selection.run, sweeps.find(selection), selection.run.item_name
    if not (points := payback.find(sweep)):
        growing = f"whose set-up grows with {sweep.param}"
        raise NothingToDrawError(f"it needs a throughput from a CPU peer or {payback.SERIAL} {growing}")
    cells = [cell for point in points for cell in (point.baseline, *_shown(point))]
    heights = [len(_shown(point)) for point in points]
    title = f"after how many {items} building the table pays back"
    subject = f"{labels.data(cells, sweep.param)} · {feeds.RESIDENT} feed, unless a name says otherwise"
    height = ROW_HEIGHT * sum(heights) + 0.65 * len(points) + 0.3
    figure = page.start(run, title, subject, cells, _notes(run, sweep, points), height)
    results = [each for point in points for cell in _shown(point) for each in _results(point, cell, run)]
    span = marks.log_range([each.items for each in results if each.items] or [1e3, 1e6])
    grid = figure.add_gridspec(len(points), 1, height_ratios=heights)
    for row, point in enumerate(points):
        against = f"{sweep.param}={units.trimmed(point.value)}, against {_name(point.baseline)}"
        axes = figure.add_subplot(grid[row], title=against)
        label = f"Pays back after ({items}, log scale)" if point is points[-1] else ""
        marks.log_axis(axes.xaxis, span, label, units.rough_count, most=7)
        _panel(axes, point, run, palette)
    return figure


def _shown(point: SweepPoint) -> list[Measured]:
    """The champions, or else all contenders. Like the baseline, a GPU starts from host memory if it can."""
    cells = [cell for cell in point.contenders if cell.champion] or point.contenders
    fed = {cell.variant for cell in cells if cell.feed != feeds.RESIDENT}
    shown = (cell for cell in cells if cell.feed != feeds.RESIDENT or cell.variant not in fed)
    return sorted(shown, key=lambda cell: (cell.backend, cell.threads))


def _results(point: SweepPoint, cell: Measured, run: Run) -> list[Payback]:
    """For a GPU, the second counts CUDA's start-up."""
    startups = [run.cuda_startup_ns] if cell.backend == "cuda" and run.cuda_startup_ns else []
    return [point.payback(cell, startup_ns) for startup_ns in (0, *startups)]


def _panel(axes: Axes, point: SweepPoint, run: Run, palette: Palette) -> None:
    cells = _shown(point)
    columns = COLUMNS | ({"with start-up": 160} if run.cuda_startup_ns else {})
    table = Rows(axes, [(_name(cell), cell.variant) for cell in cells], columns)
    for y, cell in enumerate(cells):
        results = _results(point, cell, run)
        for result, style in zip(results, (marks.point(cell, palette, 0.8), WITH_STARTUP), strict=False):
            if result.items:
                table.guide(axes.get_xlim()[0], result.items, y)
                axes.plot(result.items, y, **style)
        texts = list(map(_verdict, results))
        table.numbers(y, cell, texts + [""] * (len(columns) - len(texts)), page.INK)


def _notes(run: Run, sweep: Sweep, points: list[SweepPoint]) -> list[str]:
    cells = [cell for point in points for cell in _shown(point)]
    notes = [
        "Computed from set-up, timed once, and each variant's rate on its largest input. A call's fixed cost "
        "is left out, which flatters threads and the GPU."
    ]
    if run.cuda_startup_ns and any(cell.backend == "cuda" for cell in cells):
        notes.append(f"A black tick adds CUDA's start-up, {units.duration(run.cuda_startup_ns)} a process.")
    if any(point.payback(cell).outcome is Outcome.TIE for point in points for cell in _shown(point)):
        notes.append("A tie is no quicker to set up, and its rate's 95% interval overlaps the baseline's.")
    timed = {point.value: {cell.variant for cell in point.cells} for point in points}
    for value in sorted(set(map(sweep.value, sweep.cells)) - timed.keys()):
        notes.append(f"No baseline and rival to compare at {sweep.param}={units.trimmed(value)}.")
    wanted = (cell for cell in sweep.cells if cell.champion or payback.can_be_baseline(cell.variant))
    in_panels = sorted((cell for cell in wanted if sweep.value(cell) in timed), key=sweep.value)
    return notes + footnotes.absences(c for c in in_panels if c.variant not in timed[sweep.value(c)])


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
