"""The figures. Each has a function that returns it or raises `NothingToDrawError`."""

from collections.abc import Callable

from matplotlib.figure import Figure

from tally_report.analysis.study import Study
from tally_report.figures import (
    advice,
    breakeven,
    crossover,
    error,
    feeds,
    heatmap,
    overview,
    page,
    param,
    payback,
    ranking,
    settings,
    size,
)
from tally_report.figures.palette import Palette
from tally_report.results import Run
from tally_report.selection import Selection, select

# The figures of one problem.
FIGURES: dict[str, Callable[[Selection, Palette], Figure]] = {
    "ranking": ranking.draw,
    "size": size.draw,
    "param": param.draw,
    "heatmap": heatmap.draw,
    "threads": settings.draw_threads,
    "tuning": settings.draw_tuning,
    "error": error.draw,
    "feeds": feeds.draw,
    "breakeven": breakeven.draw,
    "payback": payback.draw,
}
# The figures of a whole results folder.
SUMMARIES: dict[str, Callable[[Study], Figure]] = {
    "overview": overview.draw,
    "crossover": crossover.draw,
    "advice": advice.draw,
}


def draw(kind: str, run: Run, palette: Palette) -> Figure:
    with page.theme():
        figure = FIGURES[kind](select(run), palette)
        page.finish(figure)
    return figure


def summarise(kind: str, study: Study) -> Figure:
    with page.theme():
        figure = SUMMARIES[kind](study)
        page.finish(figure)
    return figure
