"""How far a cell's time moves from one run of a binary to the next, which its own samples cannot show.

A cell's samples share one run, and a round's also one process and one moment. With one run per side, the
noise is estimated from controls: the ceilings and the cells of other variants, which a change to a variant's
code cannot have moved. Changes and allowances are logarithms of ratios of times.
"""

import math
import statistics
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from tally_report.compare.pairs import Pair, Side
from tally_report.results import Cell, feeds, group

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


@dataclass(frozen=True)
class Control:
    pair: Pair
    kind: Kind
    variant: tuple[str, str]  # with its problem
    change: float
    short_call: bool

    @staticmethod
    def of(pair: Pair, a: Side, b: Side) -> "Control":
        kind = kind_of(pair.cell)
        short_call = kind is GPU and a.log_time < math.log(SHORT_CALL_NS)
        return Control(
            pair, kind, (pair.problem, pair.cell.variant.name), b.log_time - a.log_time, short_call
        )


class Noise:
    """Uses all the cells of a comparison, so that a filter changes no verdict."""

    def __init__(self, pairs: Sequence[Pair], stated: float | None = None) -> None:
        """`pairs` are in the order in which they ran."""
        self._stated = stated
        self._controls = [Control.of(pair, *pair.timed) for pair in pairs if pair.timed]
        self._indices = {id(control.pair): index for index, control in enumerate(self._controls)}
        self._unexplained = _unexplained(self._controls)
        self._scatters: dict[Hashable, float] = {}

    def allowance(self, pair: Pair, a: Side, b: Side) -> float:
        """How far apart two single runs of the cell might be with nothing changed."""
        if self._stated is not None:
            return math.log1p(self._stated)
        index = self._indices[id(pair)]
        own = self._controls[index]
        if (key := (own.kind, own.short_call, own.variant)) not in self._scatters:
            self._scatters[key] = self._scatter(own)
        seen = math.hypot(max(self._scatters[key], self._burst(index)), _drift(pair.cell, a, b))
        ticks = [run.gpu.event_tick_ns for run in a.runs + b.runs if run.gpu and own.kind is GPU]
        jitter = math.log1p(max([own.kind.jitter_ns, *ticks]) / math.exp(min(a.log_time, b.log_time)))
        return math.hypot(max(seen, math.log1p(MIN_ALLOWANCE)), jitter)

    def _scatter(self, own: Control) -> float:
        others = [
            (index, other) for index, other in enumerate(self._controls) if other.variant != own.variant
        ]
        alike = [
            index for index, other in others if (other.kind, other.short_call) == (own.kind, own.short_call)
        ]
        if len(alike) >= MIN_CONTROLS:
            return self._scatter_of(alike, own.kind)
        on_host = [index for index, other in others if other.kind is not GPU]
        if own.kind is not GPU and len(on_host) >= MIN_CONTROLS:
            return OTHER_KIND_FACTOR * self._scatter_of(on_host, own.kind)
        return math.log1p(own.kind.assumed)

    def _scatter_of(self, indices: Sequence[int], kind: Kind) -> float:
        changes = np.array([self._controls[index].change for index in indices])
        usual = MEDIAN_FACTOR * float(np.median(abs(changes - np.median(changes))))
        if kind is GPU:  # No other work shares the device, so its outliers are true changes.
            return usual
        unexplained = [self._unexplained[index] for index in indices]
        return max(usual, TAIL_FACTOR * float(np.quantile(unexplained, TAIL_QUANTILE)))

    def _burst(self, index: int) -> float:
        """Other work on the host comes in bursts, which also hit the cells that ran just before and after."""
        own = self._controls[index]
        if own.kind is GPU:
            return 0

        def is_control(other: int) -> bool:
            control = self._controls[other]
            same_run = control.pair.problem == own.pair.problem
            return same_run and control.kind is not GPU and control.variant != own.variant

        directions = range(index - 1, -1, -1), range(index + 1, len(self._controls))
        near = [
            other for direction in directions for other in islice(filter(is_control, direction), NEIGHBOURS)
        ]
        return BURST_FACTOR * max((self._unexplained[other] for other in near), default=0)


def _unexplained(controls: Sequence[Control]) -> list[float]:
    """The part of each change that is not shared by its variant or by its feed, as a true one would be."""

    def distances(key: Callable[[Control], Hashable]) -> list[float]:
        medians = {
            name: statistics.median(control.change for control in same)
            for name, same in group(controls, key).items()
            if len(same) >= MIN_GROUP
        }
        return [abs(control.change - medians.get(key(control), 0)) for control in controls]

    by_variant = distances(lambda control: (control.variant, control.kind is GPU))
    by_feed = distances(lambda control: (control.kind, control.pair.cell.feed))
    return list(map(min, by_variant, by_feed))


def _drift(cell: Cell, a: Side, b: Side) -> float:
    """How far the machine itself moved: the ceilings' loops are the same whatever a variant does.

    Between two models of machine it is 0, since their difference is what is being compared.
    """
    on_device = kind_of(cell) is GPU
    runs = a.runs + b.runs
    if len({run.gpu_model if on_device else run.cpu.model for run in runs}) > 1:
        return 0
    readings = [
        ceilings for run in runs for ceilings in (run.ceilings, run.ceilings_before, run.ceilings_after)
    ]

    def span(name: str) -> float:
        rates = [math.log(ceilings[name]) for ceilings in readings if name in ceilings]
        return max(rates, default=0) - min(rates, default=0)

    return max(span(cell.ceiling_name), 0 if on_device else span("host_read"))
