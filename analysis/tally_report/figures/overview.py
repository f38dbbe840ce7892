"""Every problem's answer on one scale, with the GPU's read speed."""

from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from tally_report.analysis import answers
from tally_report.analysis.answers import Answer, Way
from tally_report.analysis.study import Study
from tally_report.errors import NothingToDrawError
from tally_report.figures import marks, page, summary_page
from tally_report.results import labels
from tally_report.text import units

ROW_HEIGHT = 0.46
LEGEND_HEIGHT = 0.62
# Colour, marker, and the offset within a row that keeps close ways apart.
WAY_STYLES = {
    Way.GPU: (summary_page.BLUE, "o", 0),
    Way.PEER: ("white", "D", 0.24),
    Way.COPY: (summary_page.SKY, "v", 0),
    Way.RING: (summary_page.GREEN, "^", 0),
    Way.CPU: (summary_page.ORANGE, "s", -0.24),
}
CEILING: dict[str, Any] = {"color": page.MUTED, "linestyle": (0, (3, 1.5)), "linewidth": 1}


def draw(study: Study) -> Figure:
    found = [answers.find(run) for run in study.runs]
    points = [cell for answer in found for way in Way if (cell := answer.ranked(way))]
    if not points:
        raise NothingToDrawError("no problem has a resident or copied cell with a throughput")
    notes = ["Medians with their 95% intervals, often smaller than the marker.", *_absences(found)]
    height = ROW_HEIGHT * len(found) + 0.55
    figure = summary_page.start(study, "The fastest correct way", notes, height + LEGEND_HEIGHT)
    grid = figure.add_gridspec(2, 1, height_ratios=[height, LEGEND_HEIGHT])
    axes = figure.add_subplot(grid[0])

    ceilings = [answer.run.ceilings.get("device_read") for answer in found]
    values = [end for cell in points for end in cell.throughput_interval] + list(filter(None, ceilings))
    limits = marks.log_range([value / units.GIGA for value in values], padding=0.03)
    axes.set(xscale="log", xlim=limits, xlabel="Throughput (GB/s, log scale)")
    marks.log_ticks(axes.xaxis, limits, units.trimmed, most=8)
    summary_page.rows(
        axes,
        [
            f"{summary_page.name(each.run)}\n{labels.shorten(page.printable(each.subject), 28)}"
            for each in found
        ],
    )
    for y, (answer, ceiling) in enumerate(zip(found, ceilings, strict=True)):
        if ceiling:
            axes.plot([ceiling / units.GIGA] * 2, [y - 0.5, y + 0.5], **CEILING)
        _row(axes, y, answer)

    entries: dict[str, Artist] = {
        way: Line2D([], [], **_style(way)) for way in Way if any(answer.ranked(way) for answer in found)
    }
    if any(ceilings):
        entries["The GPU's read speed"] = Line2D([], [], **CEILING)
    summary_page.legend(figure.add_subplot(grid[1]), entries, columns=2)
    return figure


def _style(way: Way) -> dict[str, Any]:
    colour, marker, _ = WAY_STYLES[way]
    edge = {"markeredgecolor": page.INK, "markeredgewidth": 0.7}
    size = 6 if marker in "Ds" else 7.5
    return {"linestyle": "none", "marker": marker, "markersize": size, "markerfacecolor": colour, **edge}


def _row(axes: Axes, y: int, answer: Answer) -> None:
    for way in Way:
        if cell := answer.ranked(way):
            level = y + WAY_STYLES[way][2]
            interval = [end / units.GIGA for end in cell.throughput_interval]
            axes.plot(interval, [level] * 2, color=page.INK, linewidth=1)
            axes.plot(cell.bytes_per_second / units.GIGA, level, **_style(way))


def _absences(found: list[Answer]) -> list[str]:
    """One sentence for all the ways that lack a point for the same reason."""
    lacking: dict[str, list[str]] = {}
    for way in Way:
        cases = {
            answer.run.problem: labels.short_status(answer.ways[way])
            for answer in found
            if not answer.ranked(way)
        }
        for state in dict.fromkeys(cases.values()):
            problems = [labels.words(problem) for problem in cases if cases[problem] == state]
            where = "" if len(problems) == len(found) else f" in {', '.join(problems)}"
            lacking.setdefault(f"{state.capitalize()}{where}", []).append(way)
    return [f"{what}: {'; '.join(ways)}." for what, ways in lacking.items()]
