"""The figures. Each has a function that returns it or raises `NothingToDrawError`."""

from collections.abc import Callable

from matplotlib.figure import Figure

from tally_report.analysis.study import Study
from tally_report.figures import breakeven, error, feeds, heatmap, page, payback, ranking, scaling, summaries
from tally_report.figures.palette import Palette
from tally_report.results import Run
from tally_report.selection import Selection, select

# The figures of one problem.
FIGURES: dict[str, Callable[[Selection, Palette], Figure]] = {
    "ranking": ranking.draw,
    "size": scaling.draw_size,
    "param": scaling.draw_param,
    "heatmap": heatmap.draw,
    "threads": scaling.draw_threads,
    "tuning": scaling.draw_tuning,
    "error": error.draw,
    "feeds": feeds.draw,
    "breakeven": breakeven.draw,
    "payback": payback.draw,
}
# The figures of a whole results folder.
SUMMARIES: dict[str, Callable[[Study], Figure]] = {
    "overview": summaries.draw_overview,
    "crossover": summaries.draw_crossover,
    "advice": summaries.draw_advice,
}


def draw(kind: str, subject: Run | Study, palette: Palette) -> Figure:
    with page.theme():
        if isinstance(subject, Study):
            figure = SUMMARIES[kind](subject)
        else:
            figure = FIGURES[kind](select(subject), palette)
        page.finish(figure)
    return figure
