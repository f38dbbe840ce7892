"""The verdict on each cell."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from tally_report.analysis.speedup import Ratio
from tally_report.compare.intervals import Estimator
from tally_report.compare.pairs import Pair
from tally_report.results import FAILED_STATUSES
from tally_report.results.filters import Filter

# Halfway between no change and the 10% that must not be missed, so noise has as far to go either way.
THRESHOLD = 0.05
# A projection comes from short trial calls, and can be four times the time that the same binary then takes.
SURELY_SLOWER = 10


class Verdict(StrEnum):
    """Worst first."""

    NEW_FAILURE = "new failure"
    SLOWER = "slower"
    NEWLY_SKIPPED = "newly skipped"
    OTHER_INPUT = "other input"
    ONLY_IN_A = "only in A"
    STILL_FAILING = "still failing"
    UNCLEAR = "unclear"
    FASTER = "faster"
    FIXED = "fixed"
    NEWLY_MEASURED = "newly measured"
    ONLY_IN_B = "only in B"
    SAME = "same"
    STILL_SKIPPED = "still skipped"


REGRESSIONS = (Verdict.NEW_FAILURE, Verdict.SLOWER)
TIMED = (Verdict.SLOWER, Verdict.FASTER, Verdict.SAME, Verdict.UNCLEAR)


@dataclass(frozen=True)
class Finding:
    pair: Pair
    verdict: Verdict
    ratio: Ratio | None


def judge(
    pairs: Sequence[Pair], chosen: Filter, threshold: float = THRESHOLD, stated_noise: float | None = None
) -> list[Finding]:
    """The chosen cells, worst first."""
    estimator = Estimator(pairs, stated_noise)
    findings = []
    for pair in pairs:
        if any(side and chosen.accepts(pair.problem, side.worst) for side in (pair.a, pair.b)):
            ratio = estimator.ratio(pair)
            findings.append(Finding(pair, _by_status(pair) or _by_time(ratio, threshold), ratio))
    findings.sort(key=lambda one: -one.ratio.difference if one.ratio else 0)
    return sorted(findings, key=lambda one: list(Verdict).index(one.verdict))


def _by_status(pair: Pair) -> Verdict | None:
    """None where the times decide."""
    if pair.b is None:
        return Verdict.ONLY_IN_A
    before, after = pair.a.worst.status if pair.a else None, pair.b.worst.status
    if after in FAILED_STATUSES:
        return Verdict.STILL_FAILING if before in FAILED_STATUSES else Verdict.NEW_FAILURE
    if before is None:
        return Verdict.ONLY_IN_B
    least = pair.a and pair.a.time_ns and SURELY_SLOWER * pair.a.time_ns
    if least and all((cell.projected_ns or 0) > least for cell in pair.b.cells):
        return Verdict.SLOWER
    if after == "skipped":
        return Verdict.STILL_SKIPPED if before == "skipped" else Verdict.NEWLY_SKIPPED
    if before in FAILED_STATUSES:
        return Verdict.FIXED
    if before == "skipped":
        return Verdict.NEWLY_MEASURED
    return Verdict.NEW_FAILURE if pair.timed and (before, after) == ("ok", "inaccurate") else None


def _by_time(ratio: Ratio | None, threshold: float) -> Verdict:
    if ratio is None:
        return Verdict.OTHER_INPUT
    if ratio.low > 1 and ratio.difference >= threshold:
        return Verdict.SLOWER
    if ratio.high < 1 and ratio.difference >= threshold:
        return Verdict.FASTER
    return Verdict.SAME if max(ratio.high, 1 / ratio.low) <= 1 + threshold else Verdict.UNCLEAR
