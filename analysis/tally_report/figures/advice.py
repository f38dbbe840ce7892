"""Every trial of the folk advice, against the ratios at which its claim holds."""

from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from tally_report.advice import judgement
from tally_report.advice.judgement import Judgement, Verdict
from tally_report.analysis.study import Study
from tally_report.errors import NothingToDrawError
from tally_report.figures import marks, page, summary_page

ROW_HEIGHT = 0.21
LEGEND_HEIGHT = 0.22
FLOOR = 1e-3  # A smaller ratio is drawn at this value.
BAND = "#cfe6f5"
_POINT = {"linestyle": "none", "markeredgecolor": page.INK, "markeredgewidth": 0.5}
STYLES: dict[Verdict, dict[str, Any]] = {
    Verdict.HOLDS: {"marker": "o", "markersize": 5.5, "markerfacecolor": summary_page.BLUE, **_POINT},
    Verdict.FAILS: {"marker": "X", "markersize": 6.5, "markerfacecolor": summary_page.ORANGE, **_POINT},
    Verdict.NOT_MEASURED: {"marker": "s", "markersize": 4.5, "markerfacecolor": "white", **_POINT},
}
NAMES = {Verdict.HOLDS: "Holds", Verdict.FAILS: "Fails", Verdict.NOT_MEASURED: "Too noisy"}


def draw(study: Study) -> Figure:
    judgements = judgement.judge(study)
    ratios = [ratio for each in judgements for ratio in each.ratios]
    if not ratios:
        raise NothingToDrawError("no claim has a throughput or an error to be judged by")
    notes = ["A marker is one trial, such as one dataset. The table of advice says what it compares."]
    if min(ratios) < FLOOR:
        notes.append(f"Ratios under {judgement.ratio(FLOOR)} stand at that value.")
    height = ROW_HEIGHT * len(judgements) + 0.5
    figure = summary_page.start(study, "Folk advice, measured", notes, height + LEGEND_HEIGHT)
    grid = figure.add_gridspec(2, 1, height_ratios=[height, LEGEND_HEIGHT])
    bounds = [bound for each in judgements for bound in each.claim.rule.bounds]
    limits = marks.log_range([max(FLOOR, value) for value in ratios + bounds], padding=0.03)
    axes = figure.add_subplot(grid[0], xscale="log", xlim=limits, xlabel="Measured ratio (log scale)")
    marks.log_ticks(axes.xaxis, limits, judgement.ratio, most=6)
    summary_page.rows(axes, [f"{each.number}. {each.claim.topic}" for each in judgements])
    for y, each in enumerate(judgements):
        _row(axes, y, each, limits)
    entries: dict[str, Artist] = {NAMES[name]: Line2D([], [], **style) for name, style in STYLES.items()}
    summary_page.legend(
        figure.add_subplot(grid[1]), entries | {"Claimed range": Patch(color=BAND)}, columns=4
    )
    return figure


def _row(axes: Axes, y: int, each: Judgement, limits: tuple[float, float]) -> None:
    low, high = each.claim.rule.least, each.claim.rule.most
    axes.fill_between(
        [low or limits[0], high or limits[1]], y - 0.3, y + 0.3, color=BAND, linewidth=0, zorder=1
    )
    for outcome, style in STYLES.items():
        ratios = [trial.ratio for trial in each.having(outcome) if trial.ratio]
        for ratio in ratios:
            if ratio.high > 1.05 * ratio.low:  # The marker would hide a shorter interval.
                axes.plot(
                    [max(FLOOR, ratio.low), max(FLOOR, ratio.high)], [y, y], color=page.INK, linewidth=1
                )
        axes.plot([max(FLOOR, ratio.value) for ratio in ratios], [y] * len(ratios), **style)
    colour = page.MUTED if each.verdict is Verdict.NOT_MEASURED else page.INK
    edge = axes.get_yaxis_transform()
    axes.annotate(each.verdict, (1, y), (5, 0), edge, "offset points", va="center_baseline", color=colour)
