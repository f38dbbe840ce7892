"""The ratio of a cell's time in B to its time in A, with a confidence interval."""

import math
import statistics
from collections.abc import Sequence

import numpy as np
from scipy import special

from tally_report.analysis.speedup import Ratio
from tally_report.compare.noise import KINDS, Kind, Noise, kind_of
from tally_report.compare.pairs import Pair, Side, log_time

CONFIDENCE = 0.995
TAIL = (1 - CONFIDENCE) / 2
# A cell's variance over a few runs is itself noisy, so its kind's mean counts as this many more.
BORROWED_RUNS = 4
MAX_SAMPLES = 1000  # More are thinned, since every pair of samples is formed.


class Estimator:
    """Estimates the noise from all the cells of a comparison."""

    def __init__(self, pairs: Sequence[Pair], stated_noise: float | None = None) -> None:
        self._noise, self._stated = Noise(pairs), stated_noise
        self._variances: dict[Kind, list[float]] = {kind: [] for kind in KINDS}
        for pair in pairs:
            if pair.timed and _repeated(*pair.timed):
                squares, freedom = _spread_over_runs(*pair.timed)
                self._variances[kind_of(pair.cell)].append(squares / freedom)

    def ratio(self, pair: Pair) -> Ratio | None:
        if not pair.timed:
            return None
        a, b = pair.timed
        below, above = (self._from_runs if _repeated(a, b) else self._from_samples)(pair, a, b)
        change = b.log_time - a.log_time
        return Ratio(_exp(change), _exp(change - below), _exp(change + above))

    def _from_samples(self, pair: Pair, a: Side, b: Side) -> tuple[float, float]:
        """The samples' own interval and the allowance for noise, added as independent errors are."""
        allowance = self._noise.allowance(pair, a, b) if self._stated is None else math.log1p(self._stated)
        if any(len(cell.rounds) > 1 for cell in a.measured + b.measured):
            # A round's samples are not independent, so only the recorded intervals say how far off they are.
            (a_below, a_above), (b_below, b_above) = _recorded_reach(a), _recorded_reach(b)
            return math.hypot(b_below, a_above, allowance), math.hypot(b_above, a_below, allowance)
        low, middle, high = _shift(a, b)
        # Where samples fall in two clusters, a median can jump while the samples as a whole stay put.
        offset = b.log_time - a.log_time - middle
        below, above = math.hypot(middle - low, allowance), math.hypot(high - middle, allowance)
        return max(0, below + offset), max(0, above - offset)

    def _from_runs(self, pair: Pair, a: Side, b: Side) -> tuple[float, float]:
        """Student's interval, with each run's median as one observation."""
        squares, freedom = _spread_over_runs(a, b)
        variances = self._variances[kind_of(pair.cell)]
        borrowed = min(BORROWED_RUNS, len(variances) - 1)
        variance = (squares + borrowed * statistics.fmean(variances)) / (freedom + borrowed)
        error = math.sqrt(variance * (1 / len(a.measured) + 1 / len(b.measured)))
        reach = float(special.stdtrit(freedom + borrowed, 1 - TAIL)) * error
        return reach, reach


def _repeated(a: Side, b: Side) -> bool:
    return min(len(a.measured), len(b.measured)) > 1


def _spread_over_runs(a: Side, b: Side) -> tuple[float, int]:
    """The sum of squares of each run's distance from its side's mean, and the degrees of freedom."""
    distances = [time - side.log_time for side in (a, b) for time in side.log_medians]
    return math.fsum(distance**2 for distance in distances), len(distances) - 2


def _recorded_reach(side: Side) -> tuple[float, float]:
    """How far the side's recorded intervals reach below and above its time."""
    ends = [log_time(end) - side.log_time for cell in side.measured for end in cell.interval_ns]
    return -min(ends), max(ends)


def _shift(a: Side, b: Side) -> tuple[float, float, float]:
    """The Hodges-Lehmann estimate of the shift, between the ends of the Mann-Whitney interval."""
    before, after = _log_samples(a), _log_samples(b)
    differences = np.sort(np.subtract.outer(after, before), axis=None)
    spread = math.sqrt(differences.size * (len(before) + len(after) + 1) / 12)
    outside = max(0, math.ceil(differences.size / 2 + special.ndtri(TAIL) * spread))
    outside = min(outside, (differences.size - 1) // 2)
    return float(differences[outside]), float(np.median(differences)), float(differences[-1 - outside])


def _log_samples(side: Side) -> list[float]:
    times = sorted(log_time(time) for cell in side.measured for time in cell.samples_ns)
    return times[:: math.ceil(len(times) / MAX_SAMPLES)]


def _exp(value: float) -> float:
    """Finite and above 0, whatever times a file holds."""
    return math.exp(min(max(value, -100), 100))
