"""What a measured ratio must be for a claim to hold."""

from dataclasses import dataclass

from tally_report.advice.trials import MIN_SIZE
from tally_report.analysis import speedup
from tally_report.analysis.speedup import Ratio
from tally_report.text import units

SLACK = 2  # how far off "about", "can compete" or a quoted factor may be
LEAD = 1 + speedup.MARGIN


@dataclass(frozen=True)
class Rule:
    least: float | None = None
    most: float | None = None

    @property
    def bounds(self) -> list[float]:
        return [bound for bound in (self.least, self.most) if bound is not None]

    @property
    def words(self) -> str:
        side = "at least " if self.most is None else "at most " if self.least is None else ""
        return side + " to ".join(map(units.times, self.bounds))

    def passes(self, ratio: Ratio) -> bool:
        return (self.least or 0) <= ratio.value <= (self.most or ratio.value)

    def is_unclear(self, ratio: Ratio) -> bool:
        """Whether the interval crosses a bound by more than the margin."""
        return any(
            ratio.high > bound * LEAD if ratio.value < bound else ratio.low < bound / LEAD
            for bound in self.bounds
        )


def quoted(factor: float) -> Rule:
    return Rule(least=factor / SLACK)


WINS = Rule(least=LEAD)
GAINS_NOTHING = Rule(most=LEAD)
COMPETES = Rule(least=1 / SLACK)
ABOUT_LEVEL = Rule(1 / SLACK, SLACK)
WITHIN_LIMIT = Rule(most=1)

EXPLANATION = (
    f"A win is a lead of {speedup.MARGIN:.0%}, and a claimed factor may be out by {units.times(SLACK)}. "
    f"A trial is too noisy if its interval reaches {speedup.MARGIN:.0%} over the bound. "
    f"Only correct cells of {units.size(MIN_SIZE)} or more are compared for speed."
)
