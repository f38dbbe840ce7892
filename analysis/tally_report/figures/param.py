"""Throughput against a swept numeric param, in a panel for each back end and each size that was swept."""

from matplotlib.figure import Figure

from tally_report import sweeps
from tally_report.errors import NothingToDrawError
from tally_report.figures import curves, footnotes, marks, page
from tally_report.figures.curves import Series
from tally_report.figures.palette import Palette
from tally_report.results import Cell, Variant, group, has_throughput, labels
from tally_report.selection import Selection, comparable
from tally_report.sweeps import Sweep
from tally_report.text import units

PLOT_HEIGHT = 3.3
MAX_SIZES = 3  # the largest are kept


def draw(selection: Selection, palette: Palette) -> Figure:
    sweep = sweeps.find(selection)
    rows = _rows(sweep, selection.feed)
    if not rows:
        raise NothingToDrawError(f"it needs one variant's throughput at two values of {sweep.param}")
    cells = [cell for series in rows.values() for same in series.values() for cell in same]
    timed = {cell.variant for cell in cells if has_throughput(cell)}
    drawn = [variant for variant, _ in selection.ranked() if variant in timed]
    plot = curves.Curves(selection, drawn, cells, palette)

    notes = [f"{curves.NOTE} Lines only join the measured values.", *_gaps(sweep, rows, drawn)]
    notes += _fewer_threads(rows)
    notes += footnotes.absences((cell for cell in cells if cell.variant not in drawn), projections=False)
    figure = page.start(
        selection.run,
        f"throughput against {sweep.param}",
        f"{', '.join(map(units.size, rows))} · {labels.data(cells, sweep.param)} · {selection.feed} feed",
        notes + footnotes.common(selection, cells),
        (PLOT_HEIGHT + 0.4) * len(rows) + plot.legend_height,
    )
    heights = [PLOT_HEIGHT] * len(rows) + [plot.legend_height]
    grid = figure.add_gridspec(len(heights), len(plot.backends), height_ratios=heights)
    for column, backend in enumerate(plot.backends):
        for row, (size, series) in enumerate(rows.items()):
            title = f"{labels.PROCESSORS[backend]}, {units.size(size)}"
            axes = figure.add_subplot(grid[row, column], title=title)
            marks.value_axis(axes, sweep.param, sorted(set(map(sweep.value, cells))))
            plot.panel(axes, backend, series, sweep.value, falling=True)
        plot.legend(figure.add_subplot(grid[-1, column]), backend, group(cells, lambda cell: cell.variant))
    return figure


def _rows(sweep: Sweep, feed: str) -> dict[int, Series]:
    """By rising size, the variants that have cells at several values."""
    cells = sorted((cell for cell in sweep.cells if cell.feed == feed), key=sweep.value)
    rows = {}
    for size, same in sorted(group(cells, lambda cell: cell.size).items()):
        found = {each: _curve(own) for each, own in group(same, lambda cell: cell.variant).items()}
        series = {each: own for each, own in found.items() if len(own) > 1}
        if any(sum(map(has_throughput, own)) > 1 for own in series.values()):
            rows[size] = series
    return dict(list(rows.items())[-MAX_SIZES:])


def _curve(cells: list[Cell]) -> list[Cell]:
    """Keeps to one thread count, or a change in threads would look like an effect of the param."""
    alike = (comparable(same) for same in group(cells, lambda cell: cell.threads).values())
    return max(alike, key=lambda own: (sum(map(has_throughput, own)) > 1, len(own), own[0].threads))


def _fewer_threads(rows: dict[int, Series]) -> list[str]:
    curves_by_size = [(size, own) for size, series in rows.items() for own in series.values()]
    most = {
        own[0].variant: own[0].threads for _, own in sorted(curves_by_size, key=lambda c: c[1][0].threads)
    }
    return [
        f"{units.size(size)}: {own[0].variant.name} is on {labels.counted(own[0].threads, 'thread')}."
        for size, own in curves_by_size
        if own[0].threads < most[own[0].variant]
    ]


def _gaps(sweep: Sweep, rows: dict[int, Series], drawn: list[Variant]) -> list[str]:
    """One sentence for all the variants whose curves have the same gaps."""
    broken: dict[tuple[int, str], list[Cell]] = {}
    for size, series in rows.items():
        for variant, cells in series.items():
            if variant in drawn and (gaps := curves.value_gaps(cells, sweep.param, sweep.value)):
                broken.setdefault((size, gaps), []).extend(cells)
    return [f"{units.size(size)}, {gaps}: {labels.names(cells)}." for (size, gaps), cells in broken.items()]
