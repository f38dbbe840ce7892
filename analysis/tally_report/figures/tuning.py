"""What each tunable changes: a small panel for each, with speed as a multiple of the default's."""

import math
from dataclasses import dataclass

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from tally_report.analysis import speedup
from tally_report.errors import NothingToDrawError
from tally_report.figures import marks, page
from tally_report.figures.palette import Palette
from tally_report.results import Cell, Measured, group, has_throughput, is_ranked, labels
from tally_report.selection import Selection
from tally_report.text import units

COLUMNS = 3
MOST_TICKS = 6
PANEL_HEIGHT = 2.3  # in inches
NOTE = (
    "Medians with their 95% intervals, over the default's median. The other tunables are held still. "
    "A hollow marker is inaccurate."
)


@dataclass(frozen=True)
class Curve:
    """One variant's cells that differ only in one tunable, by its rising value."""

    tunable: str
    cells: list[Cell]

    def value(self, cell: Cell) -> float:
        return float(dict(cell.tuning)[self.tunable])

    @property
    def points(self) -> list[Measured]:
        return list(filter(has_throughput, self.cells))

    @property
    def base(self) -> Measured:
        """The default, or the fastest if the default has no time."""
        return max(self.points, key=lambda cell: (cell.default_tuning, cell.bytes_per_second))

    def interval(self, cell: Measured) -> list[float]:
        return [end / self.base.bytes_per_second for end in cell.throughput_interval]


def draw(selection: Selection, palette: Palette) -> Figure:
    if not (curves := _curves(selection)):
        raise NothingToDrawError("it needs a variant's throughput at two values of a numeric tunable")
    cells = [cell for curve in curves for cell in curve.cells]
    notes = [NOTE] + [
        f"{cell.variant.name} with {labels.settings(cell.tuning)}: {labels.short_status(cell)}."
        for cell in cells
        if not has_throughput(cell)
    ]
    columns, rows = min(COLUMNS, len(curves)), math.ceil(len(curves) / COLUMNS)
    subject = f"{labels.data(cells)} · {selection.feed} feed"
    figure = page.start(
        selection.run, "what tuning changes", subject, cells, notes, PANEL_HEIGHT * rows + 0.2
    )
    ends = [end for curve in curves for cell in curve.points for end in curve.interval(cell)]
    room = max(0.05, 0.08 * (max(ends) - min(ends)))
    for i, curve in enumerate(curves):
        axes = figure.add_subplot(rows, columns, i + 1, ylim=(max(0, min(ends) - room), max(ends) + room))
        axes.set_ylabel("" if i % columns else "Relative speed")
        _panel(axes, curve, palette, name_input=len({cell.input for cell in cells}) > 1)
    return figure


def _curves(selection: Selection) -> list[Curve]:
    """For each variant and tunable, the longest sweep, and of those the largest through the default."""

    def score(curve: Curve) -> tuple[int, bool, bool, int]:
        base = curve.base
        return len(curve.points), base.default_tuning, base.dataset == selection.dataset, base.size

    found = []
    own = group(selection.on_feed, lambda cell: cell.variant)
    for variant, _ in selection.ranked():
        for tunable in sorted({name for cell in own[variant] for name, _ in cell.tuning}):
            if sweeps := _sweeps(own[variant], tunable):
                found.append(max(sweeps, key=score))
    return found


def _sweeps(cells: list[Cell], tunable: str) -> list[Curve]:
    numbers = {c: value for c in cells if not isinstance(value := dict(c.tuning).get(tunable, ""), str)}
    rising = sorted(numbers, key=numbers.__getitem__)
    alike = group(rising, lambda c: (c.place, c.threads, tuple(t for t in c.tuning if t[0] != tunable)))
    return [curve for same in alike.values() if len((curve := Curve(tunable, same)).points) > 1]


def _finding(curve: Curve) -> str:
    base = curve.base
    start = f"{'default' if base.default_tuning else 'fastest'} {units.trimmed(curve.value(base))}"
    best = max(filter(is_ranked, curve.cells), key=lambda cell: cell.bytes_per_second, default=base)
    gain = speedup.of(best, base)
    better = f"; {units.times(gain.value)} at {units.trimmed(curve.value(best))}" if gain.wins else ""
    return f"{start}: {units.throughput(base.bytes_per_second)}{better}"


def _panel(axes: Axes, curve: Curve, palette: Palette, *, name_input: bool) -> None:
    base, variant = curve.base, curve.base.variant
    where = labels.case(base) if name_input else units.size(base.size)
    lines = [labels.variant(variant, []), where, _finding(curve)]
    title = "\n".join(page.shorten(line, 46) for line in lines)
    axes.set_title(title, size=8.5, weight="normal").set(**marks.font(variant))
    # Evenly spaced, since a value may be a choice and not an amount, as is a 0 that means "automatic".
    places = {cell: place for place, cell in enumerate(curve.cells)}
    named = curve.cells[:: math.ceil(len(places) / MOST_TICKS)]
    axes.set_xticks([places[cell] for cell in named], [units.trimmed(curve.value(cell)) for cell in named])
    axes.set(xlim=(-0.5, len(places) - 0.5), xlabel=page.shorten(curve.tunable, 30))
    axes.yaxis.set(
        major_locator=MaxNLocator(5, steps=[1, 2, 5, 10]),
        major_formatter=FuncFormatter(lambda value, _: units.times(value)),
    )
    axes.yaxis.grid(True)
    axes.axhline(1, **marks.DASHED)
    speeds = {cell: cell.bytes_per_second / base.bytes_per_second for cell in curve.points}
    line = [speeds[cell] if is_ranked(cell) else math.nan for cell in curve.cells]
    axes.plot(range(len(places)), line, **marks.line(variant, palette))
    marks.intervals(axes, [(places[c], curve.interval(c)) for c in speeds], palette[variant.name].colour)
    for cell, speed in speeds.items():
        axes.plot(places[cell], speed, **marks.point(cell, palette, 0.75))
