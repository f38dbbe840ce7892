"""Throughput against input size on the input that was swept, in a panel for each back end."""

from matplotlib.figure import Figure

from tally_report.errors import NothingToDrawError
from tally_report.figures import curves, footnotes, marks, page
from tally_report.figures.palette import Palette
from tally_report.results import Cell, group, has_throughput, labels
from tally_report.selection import Selection, select_sweep
from tally_report.text import prose, units

PLOT_HEIGHT = 4.4


def draw(selection: Selection, palette: Palette) -> Figure:
    selection = select_sweep(selection)
    cells = sorted((cell for cell in selection.headline if cell.size > 0), key=lambda cell: cell.size)
    if len({cell.size for cell in cells if has_throughput(cell)}) < 2:
        raise NothingToDrawError("it needs a throughput at two sizes or more on one dataset")

    series = group(cells, lambda cell: cell.variant)
    drawn = [
        variant for variant, _ in selection.ranked() if any(map(has_throughput, series.get(variant, [])))
    ]
    plot = curves.Curves(selection, drawn, cells, palette)

    notes = [curves.NOTE]
    notes += [f"{each.name}: {gaps}." for each in drawn if (gaps := curves.gaps(series[each], _size_range))]
    notes += footnotes.absences((cell for cell in cells if cell.variant not in drawn), projections=False)
    if len(cells) < len(selection.headline):
        notes.append("Size 0 has no throughput and is left out.")
    figure = page.start(
        selection.run,
        "throughput against size",
        f"{prose.span((c.size for c in cells), units.size)} · {labels.data(cells)} · {selection.feed} feed",
        notes + footnotes.common(selection, cells),
        PLOT_HEIGHT + plot.legend_height + 0.4,
    )
    grid = figure.add_gridspec(2, len(plot.backends), height_ratios=[PLOT_HEIGHT, plot.legend_height])
    for column, backend in enumerate(plot.backends):
        axes = figure.add_subplot(grid[0, column], title=labels.PROCESSORS[backend])
        marks.size_axis(axes, cells[0].size, cells[-1].size)
        plot.panel(axes, backend, series, lambda cell: cell.size)
        plot.legend(figure.add_subplot(grid[1, column]), backend, series)
    return figure


def _size_range(cells: list[Cell]) -> str:
    return labels.sizes([cell.size for cell in cells])
