"""How far a cell's time moves from one run of a binary to the next, which its own samples cannot show.

A cell's samples share one run, and a round's also one process and one moment. With one run per side, the
noise is estimated from controls: the ceilings and the cells of other variants, which a change to a variant's
code cannot have moved. Changes and allowances are logarithms of ratios of times.
"""

import math
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tally_report.compare.pairs import Pair, Side
from tally_report.results import Cell, feeds

MIN_ALLOWANCE = 0.03  # what two processes may differ by on a quiet machine
MIN_CONTROLS = 8
MIN_GROUP = 4  # cells that must move together to count as one change
NEIGHBOURS = 2  # on each side
SHORT_CALL_NS = 60_000  # A shorter call on a GPU is largely launches, which vary more than the work does.
# From a measure of the controls' scatter to an allowance. Each is wider than a normal distribution would
# need, because the noise of a shared machine has long tails.
MEDIAN_FACTOR = 5
TAIL_QUANTILE, TAIL_FACTOR = 0.9, 3
BURST_FACTOR = 2
OTHER_KIND_FACTOR = 2  # where the controls are cells of other kinds


@dataclass(frozen=True)
class Kind:
    """Cells that have the same sources of noise."""

    name: str
    assumed: float  # the allowance, as a fraction of the time, where there are too few controls
    jitter_ns: float  # what a launch or a wake-up varies by, however long the call


GPU = Kind("GPU, resident", MIN_ALLOWANCE, 200)
ONE_THREAD = Kind("CPU, one thread", 1, 100)
THREADS = Kind("CPU, several threads", 2, 15_000)
TRANSFERS = Kind("GPU, from host memory", 2, 1000)
FILES = Kind("files and commands", 2, 1000)
KINDS = (GPU, ONE_THREAD, THREADS, TRANSFERS, FILES)


def kind_of(cell: Cell) -> Kind:
    if cell.feed != feeds.RESIDENT:
        return TRANSFERS if cell.feed in feeds.TRANSFERS else FILES
    if cell.backend == "cuda":
        return GPU
    return ONE_THREAD if cell.threads == 1 else THREADS


class Noise:
    """Uses all the cells of a comparison, so that a filter changes no verdict."""

    def __init__(self, pairs: Sequence[Pair]) -> None:
        """`pairs` are in the order in which they ran. Each array has an entry for each timed one."""
        sides = {pair: pair.timed for pair in pairs if pair.timed}
        self._indices = {pair: index for index, pair in enumerate(sides)}
        self._changes = np.array([b.log_time - a.log_time for a, b in sides.values()])
        self._on_host = np.array([kind_of(pair.cell) is not GPU for pair in sides], dtype=bool)
        short = np.array([a.log_time < math.log(SHORT_CALL_NS) for a, _ in sides.values()], dtype=bool)
        self._problems = _numbered(pair.problem for pair in sides)
        self._variants = _numbered((pair.problem, pair.cell.variant.name) for pair in sides)
        self._kinds = _numbered(zip((kind_of(p.cell) for p in sides), short & ~self._on_host, strict=True))
        # The part of each change that is not shared by its variant or by its feed, as a true one would be.
        self._unexplained = np.minimum(
            self._distances(_numbered(zip(self._variants, self._on_host, strict=True))),
            self._distances(_numbered((kind_of(pair.cell), pair.cell.feed) for pair in sides)),
        )
        self._scatters: dict[Hashable, float] = {}

    def allowance(self, pair: Pair, a: Side, b: Side) -> float:
        """How far apart two single runs of the cell might be with nothing changed."""
        index, kind = self._indices[pair], kind_of(pair.cell)
        if (key := (self._kinds[index], self._variants[index])) not in self._scatters:
            self._scatters[key] = self._scatter(index, kind)
        burst = 0 if kind is GPU else self._burst(index)
        seen = math.hypot(max(self._scatters[key], burst), _drift(pair.cell, a, b))
        ticks = [run.gpu.event_tick_ns for run in a.runs + b.runs if run.gpu and kind is GPU]
        jitter = math.log1p(max([kind.jitter_ns, *ticks]) / math.exp(min(a.log_time, b.log_time)))
        return math.hypot(max(seen, math.log1p(MIN_ALLOWANCE)), jitter)

    def _scatter(self, index: int, kind: Kind) -> float:
        others = self._variants != self._variants[index]
        controls, factor = others & (self._kinds == self._kinds[index]), 1
        if controls.sum() < MIN_CONTROLS and kind is not GPU:
            controls, factor = others & self._on_host, OTHER_KIND_FACTOR
        if controls.sum() < MIN_CONTROLS:
            return math.log1p(kind.assumed)
        changes = self._changes[controls]
        usual = MEDIAN_FACTOR * float(np.median(abs(changes - np.median(changes))))
        # No other work shares the device, so its outliers are true changes.
        tail = 0 if kind is GPU else float(np.quantile(self._unexplained[controls], TAIL_QUANTILE))
        return factor * max(usual, TAIL_FACTOR * tail)

    def _burst(self, index: int) -> float:
        """Other work on the host comes in bursts, which also hit the cells that ran just before and after."""
        same_run = self._problems == self._problems[index]
        controls = np.flatnonzero(same_run & self._on_host & (self._variants != self._variants[index]))
        near = [*controls[controls < index][-NEIGHBOURS:], *controls[controls > index][:NEIGHBOURS]]
        return BURST_FACTOR * float(max(self._unexplained[near], default=0))

    def _distances(self, groups: NDArray[np.int_]) -> NDArray[np.float64]:
        """Of each change from the median of its group, or from 0 in a group that is too small."""
        members = [self._changes[groups == number] for number in np.unique(groups)]
        medians = np.array([np.median(same) if len(same) >= MIN_GROUP else 0.0 for same in members])
        return np.array(abs(self._changes - medians[groups]))


def _numbered(keys: Iterable[Hashable]) -> NDArray[np.int_]:
    """Equal keys get equal numbers, from 0."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], dtype=int)


def _drift(cell: Cell, a: Side, b: Side) -> float:
    """How far the machine itself moved: the ceilings' loops are the same whatever a variant does.

    Between two models of machine it is 0, since their difference is what is being compared.
    """
    on_device = kind_of(cell) is GPU
    runs = a.runs + b.runs
    if len({run.gpu_model if on_device else run.cpu.model for run in runs}) > 1:
        return 0
    readings = [each for run in runs for each in (run.ceilings, run.ceilings_before, run.ceilings_after)]

    def span(name: str) -> float:
        rates = [math.log(ceilings[name]) for ceilings in readings if name in ceilings]
        return max(rates, default=0) - min(rates, default=0)

    return max(span(cell.ceiling_name), 0 if on_device else span("host_read"))
