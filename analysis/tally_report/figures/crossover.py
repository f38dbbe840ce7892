"""For data in host memory, the GPU champion's speed over the CPU champion's by size, for each problem."""

import math
from typing import Any

from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from tally_report import breakeven
from tally_report.analysis import speedup
from tally_report.analysis.answers import Way
from tally_report.analysis.study import Study
from tally_report.breakeven import Breakeven
from tally_report.errors import NothingToDrawError
from tally_report.figures import marks, page, summary_page
from tally_report.figures.breakeven import speedup_curve
from tally_report.figures.overview import WAY_STYLES
from tally_report.results import Run, feeds, labels
from tally_report.text import units

COLUMNS = 3
PANEL_HEIGHT = 1.65
LEGEND_HEIGHT = 0.22
WAYS = {feeds.PINNED_RING: Way.RING, feeds.COPY: Way.COPY}


def draw(study: Study) -> Figure:
    found = [(run, _transfers(run)) for run in study.runs]
    panels = [(run, results) for run, results in found if results]
    if not panels:
        raise NothingToDrawError("it needs both champions' throughput, the GPU's on a transfer, at two sizes")
    pairs = [pair for _, results in panels for result in results for pair in result.pairs]
    notes = [
        "Above the dashed line the GPU is faster, before CUDA's start-up.",
        "A bar spans both champions' 95% intervals.",
        *speedup.doubt_note((pair.cpu, pair.gpu) for pair in pairs),
    ]
    if absent := [labels.words(run.problem) for run, results in found if not results]:
        notes.append(f"Not compared at two sizes: {', '.join(absent)}.")
    columns = min(COLUMNS, len(panels))
    rows = math.ceil(len(panels) / columns)
    figure = summary_page.start(
        study, "Is the trip worth it?", notes, PANEL_HEIGHT * rows + 0.3 + LEGEND_HEIGHT
    )
    grid = figure.add_gridspec(rows + 1, columns, height_ratios=[PANEL_HEIGHT] * rows + [LEGEND_HEIGHT])
    limits = marks.log_range([1, *(end for pair in pairs for end in pair.speedup_interval)], padding=0.03)
    sizes = sorted(pair.size for pair in pairs)
    for i, (run, results) in enumerate(panels):
        axes = figure.add_subplot(grid[divmod(i, columns)], yscale="log", ylim=limits)
        axes.set_title(summary_page.name(run), size=9)
        marks.size_axis(axes, sizes[0], sizes[-1], steps=2)
        marks.log_ticks(axes.yaxis, limits, units.times, most=6)
        axes.tick_params(labelsize=8)
        axes.set_xlabel("Input size (log scale)" if i + columns >= len(panels) else "", size=8.5)
        axes.set_ylabel("GPU over CPU" if i % columns == 0 else "", size=8.5)
        axes.grid()
        axes.axhline(1, **marks.DASHED)
        for result in results:
            style = _style(result.feed)
            marks.intervals(
                axes, [(pair.size, pair.speedup_interval) for pair in result.pairs], style["color"]
            )
            axes.plot(*speedup_curve(result), **style)
    drawn = {result.feed for _, results in panels for result in results}
    entries: dict[str, Artist] = {WAYS[f]: Line2D([], [], **_style(f)) for f in WAYS if f in drawn}
    summary_page.legend(figure.add_subplot(grid[-1, :]), entries, columns=2)
    return figure


def _transfers(run: Run) -> list[Breakeven]:
    return [each for each in breakeven.find(run) if each.feed in WAYS and len(each.pairs) > 1]


def _style(feed: str) -> dict[str, Any]:
    colour, marker, _ = WAY_STYLES[WAYS[feed]]
    edge = {"markeredgecolor": page.INK, "markeredgewidth": 0.4}
    return {"color": colour, "marker": marker, "markersize": 5, "linewidth": 1.3, **edge}
