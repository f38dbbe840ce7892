"""How much faster one cell is than another, and when that counts as a win."""

from collections.abc import Iterable
from dataclasses import dataclass

from tally_report.results import DRIFT, Measured
from tally_report.text import units

MARGIN = 0.05  # the smallest lead that counts as a win
WITHOUT_ROUNDS = (
    "Where CPU and GPU were not timed in interleaved rounds, the interval of their ratio is widened "
    f"{units.times(DRIFT)} each way, which is how far such times have moved between runs."
)


@dataclass(frozen=True)
class Ratio:
    """A ratio with its confidence interval."""

    value: float
    low: float
    high: float

    @property
    def difference(self) -> float:
        """The larger side over the smaller, less 1."""
        return max(self.value, 1 / self.value) - 1

    @property
    def wins(self) -> bool:
        return self.value > 1 + MARGIN and self.low > 1

    @property
    def loses(self) -> bool:
        return self.value < 1 / (1 + MARGIN) and self.high < 1


def of(subject: Measured, baseline: Measured) -> Ratio:
    """Both need a throughput. The interval is the least and the most that their 95% intervals allow."""
    (low, high), (baseline_low, baseline_high) = subject.throughput_interval, baseline.throughput_interval
    doubt = subject.doubt(baseline)
    value = subject.bytes_per_second / baseline.bytes_per_second
    return Ratio(value, low / baseline_high / doubt, high / baseline_low * doubt)


def doubt_note(pairs: Iterable[tuple[Measured, Measured]]) -> list[str]:
    return [WITHOUT_ROUNDS] if any(one.doubt(other) > 1 for one, other in pairs) else []
