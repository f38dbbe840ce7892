"""Throughput against a setting of the variant itself: its threads, or a tunable such as the block size."""

from collections.abc import Callable, Iterable, Sequence
from operator import attrgetter

from matplotlib.figure import Figure

from tally_report.analysis import speedup
from tally_report.errors import NothingToDrawError
from tally_report.figures import curves, footnotes, marks, page
from tally_report.figures.curves import Label, Series
from tally_report.figures.palette import Palette
from tally_report.results import Cell, Variant, group, has_throughput, is_ranked, labels
from tally_report.selection import Selection
from tally_report.text import units

PLOT_HEIGHT = 4.0

Setting = Callable[[Cell], float]


def draw_threads(selection: Selection, palette: Palette) -> Figure:
    threads = attrgetter("threads")
    cells = [cell for cell in _on_feed(selection) if cell.backend == "cpu" and cell.default_tuning]
    series = _sweep(selection, cells, threads, lambda _: None)
    if not series:
        raise NothingToDrawError("it needs a CPU variant's throughput at two thread counts")

    def label(variant: Variant, own: Sequence[Cell]) -> str:
        first, *_, last = filter(has_throughput, own)
        gain = units.times(last.bytes_per_second / first.bytes_per_second)
        return f"{_name(variant)}\n{gain} from {first.threads} to {last.threads} threads"

    return _draw(selection, series, "threads", threads, label, palette)


def draw_tuning(selection: Selection, palette: Palette) -> Figure:
    """Shows the tunable that has the most cells."""
    cells = _on_feed(selection)
    keys = sorted({key for cell in cells for key, value in cell.tuning if not isinstance(value, str)})
    found = {key: series for key in keys if (series := _tuned(selection, cells, key))}
    if not found:
        raise NothingToDrawError("it needs a variant's throughput at two values of a numeric tunable")
    key = max(found, key=lambda key: sum(map(len, found[key].values())))

    def label(variant: Variant, own: Sequence[Cell]) -> str:
        ranked = [cell for cell in own if is_ranked(cell)]
        default_cell = next((cell for cell in ranked if cell.default_tuning), None)
        if default_cell is None:
            return _name(variant)
        best = max(ranked, key=lambda cell: cell.bytes_per_second)
        gain = speedup.of(best, default_cell)
        better = f"{units.times(gain.value)} at {units.trimmed(_value(best, key))}"
        default = units.trimmed(_value(default_cell, key))
        return f"{_name(variant)}\ndefault {default}; {better if gain.wins else 'none is clearly faster'}"

    return _draw(selection, found[key], key, lambda cell: _value(cell, key), label, palette)


def _name(variant: Variant) -> str:
    return f"{labels.shorten(variant.name, 32)} ({labels.role(variant)})"


def _on_feed(selection: Selection) -> list[Cell]:
    return [cell for cell in selection.run.cells if cell.feed == selection.feed]


def _value(cell: Cell, key: str) -> float:
    """0 if the tunable is missing or is not a number."""
    value = dict(cell.tuning).get(key, 0)
    return 0 if isinstance(value, str) else value


def _tuned(selection: Selection, cells: list[Cell], key: str) -> Series:
    return _sweep(
        selection,
        [cell for cell in cells if _value(cell, key) > 0],
        lambda cell: _value(cell, key),
        lambda cell: (cell.threads, tuple(each for each in cell.tuning if each[0] != key)),
    )


def _sweep(
    selection: Selection, cells: Iterable[Cell], setting: Setting, rest: Callable[[Cell], object]
) -> Series:
    """The curves of the input and size that have the longest one. `rest` is constant along a curve."""

    def length(curve: list[Cell]) -> int:
        return len({setting(cell) for cell in curve if has_throughput(cell) and setting(cell) > 0})

    def curves_of(same: list[Cell]) -> Series:
        longest = {
            variant: max(group(own, rest).values(), key=length)
            for variant, own in group(sorted(same, key=setting), lambda cell: cell.variant).items()
        }
        return {variant: curve for variant, curve in longest.items() if length(curve) > 1}

    def score(series: Series) -> tuple[int, int, bool, int]:
        lengths, cell = list(map(length, series.values())), next(iter(series.values()))[0]
        return max(lengths), sum(lengths), cell.dataset == selection.dataset, cell.size

    places = group((cell for cell in cells if setting(cell) > 0), lambda cell: (cell.input, cell.size))
    return max(filter(None, map(curves_of, places.values())), key=score, default={})


def _draw(
    selection: Selection, series: Series, name: str, setting: Setting, label: Label, palette: Palette
) -> Figure:
    cells = [cell for curve in series.values() for cell in curve]
    peak = {each: max(c.bytes_per_second for c in own if has_throughput(c)) for each, own in series.items()}
    plot = curves.Curves(selection, sorted(series, key=lambda variant: -peak[variant]), cells, palette)
    notes = [f"{curves.NOTE} Lines only join the measured values."]
    for variant, own in series.items():
        if gaps := curves.value_gaps(own, name, setting):
            notes.append(f"{variant.name}: {gaps}.")
    heights = [max(PLOT_HEIGHT, 0.38 * len(variants) + 0.7) for variants in plot.backends.values()]
    figure = page.start(
        selection.run,
        f"throughput against {name}",
        f"{units.size(cells[0].size)} · {labels.data(cells)} · {selection.feed} feed",
        notes + footnotes.early_ends(cells) + footnotes.throttling(cells),
        sum(heights),
    )
    grid = figure.add_gridspec(len(heights), 2, height_ratios=heights, width_ratios=[3, 2])
    for row, backend in enumerate(plot.backends):
        axes = figure.add_subplot(grid[row, 0], title=labels.PROCESSORS[backend])
        marks.value_axis(axes, name, sorted(set(map(setting, cells))), spacing=0.09)
        plot.panel(axes, backend, series, setting)
        plot.legend(figure.add_subplot(grid[row, 1]), backend, series, label)
    return figure
