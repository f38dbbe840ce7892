"""The GPU's speed-up over the CPU champion by size: a panel and a verdict for each feed."""

import math
import re
import textwrap
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from tally_report import breakeven, verdicts
from tally_report.analysis import speedup
from tally_report.breakeven import Breakeven, CellPair, Lead
from tally_report.errors import NothingToDrawError
from tally_report.figures import footnotes, marks, page
from tally_report.figures.palette import Palette
from tally_report.results import Run, feeds, group, labels
from tally_report.selection import Selection
from tally_report.text import prose, units

# In inches.
PANEL_HEIGHT = 1.1
TITLE_HEIGHT = 0.36
LEGEND_ROW_HEIGHT = 0.21
LINE_HEIGHT = 0.165

HEADLINE_CHARACTERS = 52
LINE_CHARACTERS = 70
BAND = "#e4e4e4"
# Smaller than any variant's marker.
TIE: dict[str, Any] = {"linestyle": "none", "marker": "o", "markersize": 3.5, "color": page.INK, "zorder": 4}


def draw(selection: Selection, palette: Palette) -> Figure:
    run, results = selection.run, breakeven.find(selection.run)
    pairs = [pair for result in results for pair in result.pairs]
    if not pairs:
        absent = "; the run had no GPU" if run.gpu_model is None else ""
        raise NothingToDrawError(f"it needs an ok throughput from both champions at one size{absent}")
    cells = [cell for pair in pairs for cell in (pair.cpu, pair.gpu)]
    sizes = sorted({pair.size for pair in pairs} | {size for result in results for size in result.gaps})
    words = [_verdict_lines(result) for result in results]
    heights = [max(PANEL_HEIGHT, LINE_HEIGHT * (len(head) + len(rest)) + 0.1) for head, rest in words]
    by_variant = group([pair.gpu for pair in pairs] + [pair.cpu for pair in pairs], lambda cell: cell.variant)
    keys: list[Artist] = [
        marks.key(f"{labels.variant(variant, own)} leads", marks.marker(variant, palette, 0.75))
        for variant, own in by_variant.items()
    ]
    keys.append(marks.key("Tie: the 95% intervals overlap", TIE))
    keys.append(Patch(color=BAND, label="The crossing lies somewhere in here"))
    heights.insert(0, LEGEND_ROW_HEIGHT * math.ceil(len(keys) / 2))
    subject, notes = f"{prose.span(sizes, units.size)} · {labels.data(cells)}", _notes(run, results, pairs)
    height = sum(heights) + TITLE_HEIGHT * len(results) + 0.5
    figure = page.start(run, "where the GPU overtakes the CPU", subject, cells, notes, height)
    grid = figure.add_gridspec(len(heights), 2, height_ratios=heights, width_ratios=[1.1, 1])
    marks.legend(figure.add_subplot(grid[0, :]), keys, ncols=2)
    for row, (result, (head, rest)) in enumerate(zip(results, words, strict=True), start=1):
        axes = figure.add_subplot(grid[row, 0])
        marks.size_axis(axes.xaxis, sizes)
        if row < len(results):
            axes.set(xlabel="", xticklabels=[])
        _panel(axes, result, palette)
        _verdict(figure.add_subplot(grid[row, 1]), head, rest)
    return figure


def speedup_curve(result: Breakeven) -> tuple[list[int], list[float]]:
    """Sizes and speed-ups. A size that was not compared has NaN, which breaks the line."""
    curve = dict.fromkeys(result.gaps, math.nan) | {pair.size: pair.speedup for pair in result.pairs}
    return sorted(curve), [curve[size] for size in sorted(curve)]


def _notes(run: Run, results: list[Breakeven], pairs: list[CellPair]) -> list[str]:
    notes = [
        "Speed-up is the CPU's median time over the GPU's, on a log scale of each panel's own; above the "
        "dashed line the GPU is faster. Bars span what the two 95% intervals allow. Lines only join the "
        "measured sizes.",
        *speedup.doubt_note((pair.cpu, pair.gpu) for pair in pairs),
    ]
    notes += [
        f"{note} A one-off run pays it: the input that wins it back is extrapolated from the rates at the "
        "feed's largest compared size, and is no measurement."
        for note in footnotes.startup(run)
    ]
    if any(pair.gpu.feed == feeds.RESIDENT for pair in pairs):
        by_events = any(pair.gpu.clock == "events" for pair in pairs)
        launch = ". Its event clock leaves out the host's time to launch and wait" if by_events else ""
        notes.append(f"The resident feed finds the input already on the GPU, as no one-off run does{launch}.")
    absent = dict.fromkeys(c for result in results for gap in result.gaps.values() for c in gap if c)
    for feed, cells in group(absent, lambda cell: cell.feed).items():
        notes += [f"{feed}: {note}" for note in footnotes.absences(c for c in cells if not c.projected_ns)]
        if projections := [
            f"{labels.PROCESSORS[c.backend]} {units.duration(c.projected_ns)} at {units.size(c.size)}"
            for c in cells
            if c.projected_ns
        ]:
            notes.append(f"{feed}: Over the time budget, and projected: {', '.join(projections)}.")
    return notes


def _panel(axes: Axes, result: Breakeven, palette: Palette) -> None:
    rival = feeds.cpu_feed(result.feed)
    title = labels.shorten(result.feed, 32)
    if not result.variant.champion:
        title += f" ({labels.shorten(result.variant.name, 20)})"
    axes.set_title(title + (f" against {rival} on the CPU" if rival != result.feed else ""))
    ends = [end for pair in result.pairs for end in pair.speedup_interval]
    # The minimum range keeps noise from looking like a trend.
    limits = marks.log_range([0.7, 1 / 0.7, *ends], padding=0.12)
    marks.log_axis(axes.yaxis, limits, "Speed-up", units.times, most=5)
    axes.axhline(1, **marks.DASHED)
    if result.crossing:
        axes.axvspan(*result.crossing, color=BAND, linewidth=0, zorder=0)

    axes.plot(*speedup_curve(result), color="#888888", linewidth=1.3, label=result.feed)
    for pair in result.pairs:
        axes.plot([pair.size] * 2, pair.speedup_interval, color=page.INK, linewidth=1)
        leader = pair.gpu if pair.lead is Lead.GPU else pair.cpu
        style = TIE if pair.lead is Lead.TIE else marks.point(leader, palette, 0.75)
        axes.plot(pair.size, pair.speedup, **style)


def _verdict_lines(result: Breakeven) -> tuple[list[str], list[str]]:
    """The lines of the verdict, and those of its details."""
    details = verdicts.leads(result) + verdicts.cpu_wins(result) + verdicts.gaps(result)
    details += verdicts.payback(result)
    return _wrap([verdicts.headline(result)], HEADLINE_CHARACTERS), _wrap(details, LINE_CHARACTERS)


def _wrap(sentences: list[str], width: int) -> list[str]:
    """Never breaks a line between a size and its unit."""
    glue = "\N{NO-BREAK SPACE}"
    glued = (re.sub(r"(?<=\d) (?=(.i)?B\b)", glue, page.printable(sentence)) for sentence in sentences)
    return [line.replace(glue, " ") for sentence in glued for line in textwrap.wrap(sentence, width)]


def _verdict(axes: Axes, head: list[str], rest: list[str]) -> None:
    axes.set_axis_off()
    for i, line in enumerate(head + rest):
        style: dict[str, Any] = {"weight": "bold", "size": 9.5} if i < len(head) else {"size": 8.5}
        drop = 72 * LINE_HEIGHT * (i + (0.6 if i < len(head) else 0.8))
        axes.annotate(line, (0, 1), (6, -drop), "axes fraction", "offset points", in_layout=False, **style)
