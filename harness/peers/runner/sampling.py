"""The harness's stopping rule and its interval of the median. docs/method.md describes both."""

import math
import statistics

from peers.api import Unavailable
from peers.runner.units import format_duration

FEWEST_SAMPLES, MOST_SAMPLES = 6, 200
PRECISION = 0.01
REFINE_SECONDS = 0.02


class OverBudget(Unavailable):
    def __init__(self, call_ns: float, budget: float) -> None:
        super().__init__(
            f"over the time budget: about {format_duration(call_ns)} a call, "
            f"and {FEWEST_SAMPLES} must fit in {format_duration(budget * 1e9)}"
        )
        self.outcome = {"status": "skipped", "reason": str(self), "projected_ns": round(call_ns)}


def interval(samples: list[int]) -> tuple[int, int]:
    """The median's 95% confidence interval, by order statistics."""
    count, dropped = len(samples), 0
    while sum(math.comb(count, heads) for heads in range(dropped + 2)) <= 0.025 * 2**count:
        dropped += 1
    ordered = sorted(samples)
    return ordered[dropped], ordered[-1 - dropped]


def next_batch(samples: list[int], seconds: float, budget: float) -> int:
    """How many samples to take next, or 0 to stop. Those so far took `seconds` with their checks."""
    taken = len(samples)
    if taken == 0:
        return 1
    if min(samples) * FEWEST_SAMPLES > 2 * budget * 1e9:
        if taken == 1:  # one slow sample may be bad luck
            return 1
        raise OverBudget(min(samples), budget)
    if taken < FEWEST_SAMPLES:
        return FEWEST_SAMPLES - taken
    median = statistics.median(samples)
    if all(abs(end - median) <= PRECISION * median for end in interval(samples)):
        return 0
    affordable = math.ceil((min(REFINE_SECONDS, budget) - seconds) / (seconds / taken))
    return max(0, min(affordable, taken // 2, MOST_SAMPLES - taken))
