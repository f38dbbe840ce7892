"""The figures of a whole results folder. They are narrow enough to be read in the paper."""

import math
from collections.abc import Sequence
from itertools import chain
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.gridspec import GridSpec
from matplotlib.patches import Patch

from tally_report import breakeven
from tally_report.advice import judgement
from tally_report.advice.judgement import Judgement, Verdict
from tally_report.analysis import speedup
from tally_report.analysis.answers import Answer, Way
from tally_report.analysis.study import Study
from tally_report.errors import NothingToDrawError
from tally_report.figures import marks, page
from tally_report.figures.breakeven import speedup_curve
from tally_report.results import Run, feeds, group, labels
from tally_report.text import units

TEXT_WIDTH = 7.2  # in inches, like the heights below
# From Okabe and Ito's scheme. Each also has a marker of its own, for reading in grey.
BLUE, ORANGE, GREEN, SKY = "#0072b2", "#e69f00", "#009e73", "#56b4e9"
BAND = "#cfe6f5"
DASHES: dict[str, Any] = {"linestyle": (0, (3, 1.5)), "linewidth": 1.2}
CEILINGS: dict[str, tuple[str, dict[str, Any]]] = {
    "device_read": ("The GPU's read speed", DASHES | {"color": BLUE}),
    "host_to_device": ("The link's speed, host to GPU", {"color": GREEN, "linestyle": "-", "linewidth": 1.2}),
}
CLAIMED: dict[str, Any] = {
    "linestyle": "none",
    "marker": "|",
    "markersize": 11,
    "color": page.INK,
    "mew": 1.6,
}
FLOOR = 1e-3  # A smaller ratio is drawn at this value.


def _point(marker: str, size: float, colour: str) -> dict[str, Any]:
    edge = {"markeredgecolor": page.INK, "markeredgewidth": 0.7}
    return {"linestyle": "none", "marker": marker, "markersize": size, "color": colour, **edge}


WAYS = {
    Way.GPU: _point("o", 7.5, BLUE),
    Way.PEER: _point("D", 6, "white"),
    Way.COPY: _point("v", 7.5, SKY),
    Way.RING: _point("^", 7.5, GREEN),
    Way.CPU: _point("s", 6, ORANGE),
}
OFFSETS = {Way.PEER: 0.24, Way.CPU: -0.24}  # within a row, to keep close ways apart
TRANSFERS = {feeds.PINNED_RING: Way.RING, feeds.COPY: Way.COPY}
OUTCOMES = {
    Verdict.HOLDS: ("Holds", _point("o", 5.5, BLUE)),
    Verdict.FAILS: ("Fails", _point("X", 6.5, ORANGE)),
    Verdict.NOT_MEASURED: ("Too noisy", _point("s", 4.5, "white")),
}


def draw_overview(study: Study) -> Figure:
    """Every problem's answer on one scale, with the ceilings that bound the GPU."""
    found = study.answers
    points = [cell for answer in found for way in Way if (cell := answer.ranked(way))]
    if not points:
        raise NothingToDrawError("no problem has a resident or copied cell with a throughput")
    notes = ["Medians with their 95% intervals, often smaller than the marker.", *_absences(found)]
    if any("host_to_device" in answer.run.ceilings for answer in found):
        notes.insert(1, "Data in host memory reaches the GPU no faster than the link, whatever the kernel.")
    figure, grid = _start(study, "The fastest correct way", notes, [0.46 * len(found) + 0.55, 0.8])
    axes = _rows(figure, grid, [f"{_name(each.run)}\n{page.shorten(each.subject, 28)}" for each in found])

    ceilings = [
        (y, name, answer.run.ceilings[name] / units.GIGA)
        for y, answer in enumerate(found)
        for name in CEILINGS
        if name in answer.run.ceilings
    ]
    ends = {cell: [end / units.GIGA for end in cell.throughput_interval] for cell in points}
    limits = marks.log_range([*chain(*ends.values()), *(value for _, _, value in ceilings)], padding=0.03)
    marks.log_axis(axes.xaxis, limits, "Throughput (GB/s, log scale)", units.trimmed, most=8)
    for y, name, value in ceilings:
        axes.plot([value] * 2, [y - 0.5, y + 0.5], solid_capstyle="butt", **CEILINGS[name][1])
    for y, answer in enumerate(found):
        for way in Way:
            if cell := answer.ranked(way):
                level = y + OFFSETS.get(way, 0)
                axes.plot(ends[cell], [level] * 2, color=page.INK, linewidth=1)
                axes.plot(cell.bytes_per_second / units.GIGA, level, **WAYS[way])
    keys = [marks.key(way, WAYS[way]) for way in Way if any(answer.ranked(way) for answer in found)]
    keys += [marks.key(*CEILINGS[name]) for name in dict.fromkeys(name for _, name, _ in ceilings)]
    _legend(figure, grid, keys, columns=2)
    return figure


def _absences(found: list[Answer]) -> list[str]:
    """One sentence for all the ways that lack a point for the same reason."""
    lacking: dict[str, list[str]] = {}
    for way in Way:
        states = [(labels.short_status(each.ways[way]), each.run) for each in found if not each.ranked(way)]
        for state, same in group(states, lambda each: each[0]).items():
            problems = ", ".join(labels.words(run.problem) for _, run in same)
            where = "" if len(same) == len(found) else f" in {problems}"
            lacking.setdefault(f"{state.capitalize()}{where}", []).append(way)
    return [f"{what}: {'; '.join(ways)}." for what, ways in lacking.items()]


def draw_crossover(study: Study) -> Figure:
    """For data in host memory, the GPU champion's speed over the CPU champion's by size, for each problem."""
    found = [
        (run, [each for each in breakeven.find(run) if each.feed in TRANSFERS and len(each.pairs) > 1])
        for run in study.runs
    ]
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
    columns = 4 if len(panels) > 6 else min(3, len(panels))
    heights = [1.9] * math.ceil(len(panels) / columns) + [0.22]
    figure, grid = _start(study, "Is the trip worth it?", notes, heights, columns)
    limits = marks.log_range([1, *(end for pair in pairs for end in pair.speedup_interval)], padding=0.03)
    line: dict[str, Any] = {"linestyle": "-", "linewidth": 1.3, "markersize": 5, "markeredgewidth": 0.4}
    for i, (run, results) in enumerate(panels):
        axes = figure.add_subplot(grid[divmod(i, columns)])
        cell = results[0].pairs[0].gpu
        unusual = labels.unusual(cell.params, run.default_params)
        data = page.shorten(", ".join(filter(None, (cell.dataset, unusual))), 22)
        axes.set_title(f"{_name(run)}\n{data}", size=9)
        marks.size_axis(axes.xaxis, [pair.size for pair in pairs], steps=2)
        marks.log_axis(axes.yaxis, limits, "", units.times, most=6)
        axes.tick_params(labelsize=8)
        axes.set_xlabel("Input size (log scale)" if i + columns >= len(panels) else "", size=8.5)
        axes.set_ylabel("GPU over CPU" if i % columns == 0 else "", size=8.5)
        axes.axhline(1, **marks.DASHED)
        for result in results:
            style = WAYS[TRANSFERS[result.feed]] | line
            marks.intervals(axes, [(p.size, p.speedup_interval) for p in result.pairs], style["color"])
            axes.plot(*speedup_curve(result), **style)
    drawn = {pair.gpu.feed for pair in pairs}
    keys = [marks.key(way, WAYS[way] | line) for feed, way in TRANSFERS.items() if feed in drawn]
    _legend(figure, grid, keys, columns=2)
    return figure


def draw_advice(study: Study) -> Figure:
    """Every trial of the folk advice, against the ratios at which its claim holds."""
    judgements = judgement.judge(study)
    ratios = [ratio for each in judgements for ratio in each.ratios]
    if not ratios:
        raise NothingToDrawError("no claim has a throughput or an error to be judged by")
    notes = ["A marker is one trial, such as one dataset. The table of advice says what it compares."]
    if min(ratios) < FLOOR:
        notes.append(f"Ratios under {judgement.ratio(FLOOR)} stand at that value.")
    figure, grid = _start(study, "Folk advice, measured", notes, [0.21 * len(judgements) + 0.5, 0.22])
    axes = _rows(figure, grid, [f"{each.number}. {each.claim.topic}" for each in judgements])
    bounds = [bound for each in judgements for bound in each.claim.rule.bounds]
    bounds += [each.claim.factor for each in judgements if each.claim.factor]
    limits = marks.log_range([max(FLOOR, value) for value in ratios + bounds], padding=0.03)
    marks.log_axis(axes.xaxis, limits, "Measured ratio (log scale)", judgement.ratio, most=6)
    for y, each in enumerate(judgements):
        claimed = [each.claim.rule.least or limits[0], each.claim.rule.most or limits[1]]
        axes.fill_between(claimed, y - 0.3, y + 0.3, color=BAND, linewidth=0, zorder=1)
        if each.claim.factor:
            axes.plot(each.claim.factor, y, **CLAIMED)
        _trials(axes, y, each)
    keys: list[Artist] = [marks.key(*outcome) for outcome in OUTCOMES.values()]
    keys += [Patch(color=BAND, label="Claimed range"), marks.key("Claimed size", CLAIMED)]
    _legend(figure, grid, keys, columns=5)
    return figure


def _trials(axes: Axes, y: int, each: Judgement) -> None:
    for outcome, (_, style) in OUTCOMES.items():
        ratios = [trial.ratio for trial in each.having(outcome) if trial.ratio]
        for ratio in ratios:
            if ratio.high > 1.05 * ratio.low:  # The marker would hide a shorter interval.
                axes.plot([max(FLOOR, ratio.low), max(FLOOR, ratio.high)], [y, y], color=page.INK, lw=1)
        axes.plot([max(FLOOR, ratio.value) for ratio in ratios], [y] * len(ratios), **style)
    colour = page.MUTED if each.verdict is Verdict.NOT_MEASURED else page.INK
    edge = axes.get_yaxis_transform()
    words = f"{each.verdict}, {each.size}" if each.size else each.verdict
    axes.annotate(words, (1, y), (5, 0), edge, "offset points", va="center_baseline", color=colour)


def _start(
    study: Study, title: str, notes: Sequence[str], heights: Sequence[float], columns: int = 1
) -> tuple[Figure, GridSpec]:
    """The last row is for the legend."""
    if failed := sum(cell.failed for cell in study.cells):
        notes = [*notes, f"These results hold {labels.counted(failed, 'failed cell')}."]
    figure = page.framed(title, study.machines, notes, sum(heights), TEXT_WIDTH)
    return figure, figure.add_gridspec(len(heights), columns, height_ratios=heights)


def _name(run: Run) -> str:
    return page.shorten(labels.title(run), 28)


def _rows(figure: Figure, grid: GridSpec, names: Sequence[str]) -> Axes:
    axes = figure.add_subplot(grid[0])
    marks.name_rows(axes, names)
    for y in range(0, len(names), 2):
        marks.shade_row(axes, y, "#f3f3f3")
    return axes


def _legend(figure: Figure, grid: GridSpec, keys: Sequence[Artist], columns: int) -> None:
    marks.legend(figure.add_subplot(grid[-1, :]), keys, loc="upper right", ncols=columns, columnspacing=1.2)
