"""Throughput against input size, a param or threads. Each chooses the cells of its curves."""

from collections.abc import Iterable, Sequence

from matplotlib.figure import Figure

from tally_report import sweeps
from tally_report.errors import NothingToDrawError
from tally_report.figures import curves, footnotes
from tally_report.figures.curves import Series, Variable
from tally_report.figures.palette import Palette
from tally_report.results import Cell, Variant, group, has_throughput, labels
from tally_report.selection import Selection, comparable, select_sweep
from tally_report.text import units

MAX_SIZES = 3  # of a param's sweep; the largest are kept


def draw_size(selection: Selection, palette: Palette) -> Figure:
    selection = select_sweep(selection)
    cells = sorted((cell for cell in selection.cells if cell.size > 0), key=lambda cell: cell.size)
    if len({cell.size for cell in cells if has_throughput(cell)}) < 2:
        raise NothingToDrawError("it needs a throughput at two sizes or more on one dataset")
    notes = ["Size 0 has no throughput and is left out."] if len(cells) < len(selection.cells) else []
    notes += footnotes.other_feeds(selection)
    return curves.draw(selection, palette, curves.SIZE, [group(cells, lambda cell: cell.variant)], notes)


def draw_param(selection: Selection, palette: Palette) -> Figure:
    """A row for each size, with the variants that have cells at several values, and their champion."""
    sweep, rows = sweeps.find(selection), []
    cells = sorted((cell for cell in sweep.cells if cell.feed == selection.feed), key=sweep.value)
    for _, same in sorted(group(cells, lambda cell: cell.size).items()):
        found = list(map(_on_one_thread_count, group(same, lambda cell: cell.variant).values()))
        if any(sum(map(has_throughput, curve)) > 1 for curve in found):
            backends = {curve[0].backend for curve in found if len(curve) > 1}
            found = [curve for curve in found if curve[0].backend in backends]
            rows.append({curve[0].variant: curve for curve in found if len(curve) > 1 or curve[0].champion})
    if not (rows := rows[-MAX_SIZES:]):
        raise NothingToDrawError(f"it needs one variant's throughput at two values of {sweep.param}")
    firsts = [curve[0] for series in rows for curve in series.values()]
    notes = [
        f"{units.size(cell.size)}: {cell.variant.name} is on {labels.counted(cell.threads, 'thread')}."
        for cell in firsts
        if any(other.variant == cell.variant and other.threads > cell.threads for other in firsts)
    ]
    notes += footnotes.other_feeds(selection)
    return curves.draw(selection, palette, Variable(sweep.param, sweep.value, is_param=True), rows, notes)


def _on_one_thread_count(cells: list[Cell]) -> list[Cell]:
    """Or a change in threads would look like an effect of the param."""
    alike = (comparable(same) for same in group(cells, lambda cell: cell.threads).values())
    return max(alike, key=lambda own: (sum(map(has_throughput, own)) > 1, len(own), own[0].threads))


def draw_threads(selection: Selection, palette: Palette) -> Figure:
    x = Variable("threads", lambda cell: cell.threads)
    cells = [cell for cell in selection.on_feed if cell.backend == "cpu" and cell.default_tuning]
    if not (series := _longest_sweep(selection, cells, x)):
        raise NothingToDrawError("it needs a CPU variant's throughput at two thread counts")

    def label(variant: Variant, own: Sequence[Cell]) -> str:
        first, *_, last = filter(has_throughput, own)
        gain = units.times(last.bytes_per_second / first.bytes_per_second)
        return f"{labels.variant(variant, [])}\n{gain} from {first.threads} to {last.threads} threads"

    return curves.draw(selection, palette, x, [series], label=label)


def _longest_sweep(selection: Selection, cells: Iterable[Cell], x: Variable) -> Series:
    """The curves of the input and size that have the longest one."""

    def length(curve: list[Cell]) -> int:
        return len({x.value(cell) for cell in curve if has_throughput(cell)})

    def curves_of(same: list[Cell]) -> Series:
        by_variant = group(sorted(same, key=x.value), lambda cell: cell.variant).values()
        return {curve[0].variant: curve for curve in by_variant if length(curve) > 1}

    def score(series: Series) -> tuple[int, int, bool, int]:
        lengths, cell = list(map(length, series.values())), next(iter(series.values()))[0]
        return max(lengths), sum(lengths), cell.dataset == selection.dataset, cell.size

    places = group((cell for cell in cells if cell.threads > 0), lambda cell: (cell.input, cell.size))
    return max(filter(None, map(curves_of, places.values())), key=score, default={})
