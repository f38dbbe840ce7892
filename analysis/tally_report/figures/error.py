"""Error against time, with each variant's worst dataset picked out and the limits marked."""

from dataclasses import dataclass

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.gridspec import SubplotSpec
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


@dataclass(frozen=True)
class Series:
    """One variant at one size."""

    variant: Variant
    cells: list[Cell]
    points: list[Measured]  # the worst first

    @property
    def worst(self) -> Measured:
        return self.points[0]


def draw(selection: Selection, palette: Palette) -> Figure:
    # A variant may be too slow for its worst dataset at the largest size, so each size gets a panel.
    sizes = shared_sizes(selection.cells) or [selection.largest_size]
    panels = {size: series for size in sizes if (series := _series(selection, size))}
    if not panels:
        raise NothingToDrawError("no call was long enough for the clock")
    shown = [cell for size in panels for cell in selection.at(size)]
    points = [cell for panel in panels.values() for series in panel for cell in series.points]
    if not any(cell.error for cell in points):
        raise NothingToDrawError("every error that it would show is exactly 0")
    errors = [value for cell in points for value in (cell.error, cell.error_limit) if value > 0]
    heights = [
        max(LOG_HEIGHT + _strip_height(panel), LEGEND_ROW_HEIGHT * len(panel)) + 0.75
        for panel in panels.values()
    ]
    figure = page.start(
        selection.run,
        "error against time",
        f"{', '.join(map(units.size, panels))} · {labels.data(shown)} · {selection.feed} feed",
        _notes(selection, panels) + footnotes.other_feeds(selection) + footnotes.throttling(shown),
        sum(heights),
    )
    error_range = marks.log_range(errors, padding=0.08)
    grid = figure.add_gridspec(len(panels), 2, height_ratios=heights, width_ratios=[3, 2], hspace=0.04)
    for row, (size, panel) in enumerate(panels.items()):
        _panel(figure, grid[row, 0], units.size(size), panel, error_range, palette)
        entries = [_entry(series, palette) for series in panel]
        marks.variant_legend(figure.add_subplot(grid[row, 1]), entries, labelspacing=0.45)
    return figure


def _series(selection: Selection, size: int) -> list[Series]:
    """Sorted by worst error, which is their order from the top of the panel."""
    found = []
    for variant, cells in group(selection.at(size), lambda cell: cell.variant).items():
        points = [cell for cell in cells if isinstance(cell, Measured) and cell.time_ns > 0]
        points.sort(key=lambda cell: (-cell.error, cell.dataset != selection.dataset, cell.dataset))
        if points:
            found.append(Series(variant, cells, points))
    return sorted(found, key=lambda series: (-series.worst.error, series.variant.name))


def _notes(selection: Selection, panels: dict[int, list[Series]]) -> list[str]:
    notes = [
        "A large marker is a variant's worst dataset, at that dataset's time; small ones are its others. "
        "A hollow marker is inaccurate."
    ]
    points: list[Measured] = []
    for size, panel in panels.items():
        drawn = {series.variant for series in panel}
        absent = footnotes.absences(
            (cell for cell in selection.at(size) if cell.variant not in drawn), projections=False
        )
        notes += [f"{units.size(size)}: {note}" for note in absent]
        points += [cell for series in panel for cell in series.points]
    if any(cell.error == 0 for cell in points):
        notes.append("A log scale has no 0, so exact results have a strip of their own, one row a variant.")
    shown = set(points)
    if elsewhere := [c for c in selection.run.cells if c.status == "inaccurate" and c not in shown]:
        notes.append(
            f"Inaccurate in {labels.counted(len(elsewhere), 'cell')} not shown: {labels.names(elsewhere)}."
        )
    return notes


def _lanes(panel: list[Series]) -> list[Variant]:
    """The variants that get a row in the strip for errors of exactly 0."""
    return [series.variant for series in panel if any(cell.error == 0 for cell in series.points)]


def _strip_height(panel: list[Series]) -> float:
    return LANE_HEIGHT * (len(_lanes(panel)) + 1)


def _panel(
    figure: Figure,
    place: SubplotSpec,
    title: str,
    panel: list[Series],
    error_range: tuple[float, float],
    palette: Palette,
) -> None:
    points = [cell for series in panel for cell in series.points]
    lanes = _lanes(panel)
    grid = place.subgridspec(2, 1, height_ratios=[LOG_HEIGHT, _strip_height(panel)], hspace=0)
    log, strip = figure.add_subplot(grid[0]), figure.add_subplot(grid[1])
    log.set(yscale="log", ylim=error_range, ylabel="Error (the problem's own measure, log scale)")
    marks.log_ticks(log.yaxis, error_range, units.error)
    log.tick_params(bottom=False, labelbottom=False)
    log.grid(axis="y")
    _limits(log, points)
    log.set_title(title)

    time_range = marks.log_range([cell.time_ns for cell in points])
    for axes in (log, strip):
        axes.set(xscale="log", xlim=time_range)
        marks.log_ticks(axes.xaxis, time_range, units.duration)
        axes.grid(axis="x")
    strip.set(ylim=(len(lanes), -1), facecolor="#f4f4f4", xlabel="Median time of one call (log scale)")
    at_limit = "\n(the limit)" if any(cell.error_limit == 0 for cell in points) else ""
    strip.set_yticks([(len(lanes) - 1) / 2], [f"exactly 0{at_limit}"])
    strip.tick_params(axis="y", length=0)

    for series in panel:
        for cell in series.points:
            scale = 1.1 if cell is series.worst else 0.5
            style = marks.marker(series.variant, palette, hollow=cell.status != "ok", scale=scale)
            if cell is not series.worst:
                style |= {"alpha": 0.7, "zorder": 2}
            if cell.error > 0:
                log.plot(cell.time_ns, cell.error, **style)
            else:
                strip.plot(cell.time_ns, lanes.index(series.variant), **style)


def _limits(axes: Axes, points: list[Measured]) -> None:
    """Labelled outside the plot, where no point can cover the words."""
    for limit, cells in group(points, lambda cell: cell.error_limit).items():
        if limit > 0:
            sums = ",\n".join(sorted({cell.sums for cell in cells}))
            axes.axhline(limit, **marks.DASHED)
            label = f"limit {units.error(limit)}\n{sums}"
            axes.annotate(label, (1, limit), (4, 0), axes.get_yaxis_transform(), "offset points", va="center")


def _dataset(cell: Cell) -> str:
    return labels.shorten(page.printable(cell.dataset), 24)


def _entry(series: Series, palette: Palette) -> tuple[Variant, Line2D, str]:
    worst = series.worst
    if worst.error == 0 and len(series.points) > 1:
        finding = f"0 on {len(series.points)} datasets"
    else:
        finding = f"{units.error(worst.error)} on {_dataset(worst)}"
    if worst.status != "ok":
        finding += f", {worst.status}"
    # The worst error covers only the datasets that were measured, so say which were not.
    unmeasured = [cell for cell in series.cells if not isinstance(cell, Measured)]
    for status, cells in group(unmeasured, lambda cell: cell.status).items():
        finding += f"; {_dataset(cells[0]) if len(cells) == 1 else len(cells)} {status}"
    handle = Line2D([], [], **marks.marker(series.variant, palette, hollow=worst.status != "ok"))
    return series.variant, handle, f"{labels.variant(series.variant, series.cells)}\n{finding}"
