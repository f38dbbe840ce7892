"""What a published run says of its champions, and whether another run says the same."""

from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import product, starmap

from tally_report.analysis import speedup
from tally_report.reproduce.headline import Headline
from tally_report.results import Cell, Measured, Run, Unmeasured, feeds, group, is_ranked, labels
from tally_report.selection import comparable

VERBS = {1: "leads", -1: "trails", 0: "is level with", None: "ties with"}
KEPT_SHARE = 0.9  # A share of the ceiling holds if it is at least this fraction of the published one.


class Outcome(StrEnum):
    HOLDS = "holds"
    DIFFERS = "differs"
    UNCLEAR = "unclear"
    NOT_MEASURED = "not measured"


@dataclass(frozen=True)
class Claim:
    """For a ranking, the numbers are ratios of two speeds. For a share, they are fractions of a ceiling."""

    problem: str
    kind: str
    words: str
    size: int  # the largest at which both runs have the cells, or else the headline's
    published: float
    here: float | None = None
    outcome: Outcome = Outcome.NOT_MEASURED
    reason: str | None = None  # why it was not measured at the headline's size


RANKING, SHARE = "ranking", "share"


def judge(headline: Headline, run: Run | None) -> list[Claim]:
    """Each champion against its ceiling and its rivals; then the transfers against the CPU and each other."""
    rerun = _Rerun(headline, run)
    largest = [cells[0] for cells in rerun.published.values()]
    champions = [cell for cell in largest if cell.champion]
    champions.sort(key=lambda cell: (cell.backend == "cpu", feeds.KNOWN.index(cell.feed)))
    pairs = [
        (champion, rival)
        for champion, rival in product(champions, largest)
        if (rival.backend, rival.feed) == (champion.backend, champion.feed) and not rival.champion
    ]
    transfers = [cell for cell in champions if cell.feed in feeds.TRANSFERS]
    pairs += product(transfers, (cell for cell in champions if cell.backend == "cpu"))
    pairs += zip(transfers[1:], transfers, strict=False)
    return list(filter(None, [*map(rerun.share, champions), *starmap(rerun.ranking, pairs)]))


class _Rerun:
    """The cells of a published headline and of its repeat. A cell stands for its variant and feed."""

    def __init__(self, headline: Headline, run: Run | None) -> None:
        self.headline, self.run = headline, run
        self.published = group(sorted(headline.cells, key=lambda cell: (-cell.size, cell.time_ns)), _entry)
        cells = comparable(cell for cell in (run.cells if run else ()) if cell.input == headline.input)
        self.here = {cell.place: cell for cell in cells}

    def share(self, champion: Cell) -> Claim | None:
        if (name := champion.ceiling_name) not in self.headline.run.ceilings:
            return None
        (there,), here, reason = self._common_cells(champion)
        published = there.bytes_per_second / self.headline.run.ceilings[name]
        words = f"{_name(there)} against {labels.words(name)}"
        claim = Claim(self.headline.run.problem, SHARE, words, there.size, published, reason=reason)
        if not (here and self.run and name in self.run.ceilings):
            return replace(claim, reason=reason or f"no {name} ceiling was measured")
        share = here[0].bytes_per_second / self.run.ceilings[name]
        best = here[0].throughput_interval[1] / self.run.ceilings[name]
        # A cell exceeds its ceiling only by luck, or by skipping bytes.
        least = KEPT_SHARE * min(published, 1)
        outcome = Outcome.HOLDS if share >= least else Outcome.UNCLEAR if best >= least else Outcome.DIFFERS
        return replace(claim, here=share, outcome=outcome)

    def ranking(self, first: Cell, second: Cell) -> Claim | None:
        there, here, reason = self._common_cells(first, second)
        if not there:
            return None
        lead = _lead(*there)
        words = f"{_name(there[0])} {VERBS[lead]} {_name(there[1])}"
        published = there[1].time_ns / there[0].time_ns
        claim = Claim(self.headline.run.problem, RANKING, words, there[0].size, published, reason=reason)
        if not here:
            return claim
        found = _lead(*here)
        holds = found == lead or (lead is None and found == 0)
        outcome = Outcome.HOLDS if holds else Outcome.UNCLEAR if found is None else Outcome.DIFFERS
        return replace(claim, here=here[1].time_ns / here[0].time_ns, outcome=outcome)

    def _common_cells(self, *entries: Cell) -> tuple[list[Measured], list[Measured], str | None]:
        """Both runs' cells at the largest size that has them all, and why no larger size does.

        Where there is none, the published cells at their largest size.
        """
        largest: list[Measured] = []
        reason = None
        for size in reversed(self.headline.sizes):
            there = [cell for one in entries for cell in self.published[_entry(one)] if cell.size == size]
            if len(there) < len(entries):
                continue
            largest = largest or there
            here = [self.here.get(cell.place) for cell in there]
            reasons = list(filter(None, map(_why_unusable, there, here)))
            if not reasons:
                return there, list(filter(is_ranked, here)), reason
            reason = reason or reasons[0]
        return largest, [], reason


def _entry(cell: Cell) -> tuple[str, str]:
    return cell.variant.name, cell.feed


def _name(cell: Cell) -> str:
    feed = "" if cell.feed == feeds.RESIDENT else f", {cell.feed}"
    return f"{cell.variant.name} ({labels.PROCESSORS[cell.backend]}{feed})"


def _lead(first: Measured, second: Measured) -> int | None:
    """1 if the first is ahead, -1 if behind, 0 if level; None if noise could explain the gap."""
    ratio = speedup.of(first, second)
    if ratio.difference <= speedup.MARGIN:
        return 0
    return 1 if ratio.wins else -1 if ratio.loses else None


def _why_unusable(published: Measured, here: Cell | None) -> str | None:
    if here is None:
        return "not run"
    if isinstance(here, Unmeasured):
        return here.cause if here.status == "skipped" else f"{here.status}: {here.reason}"
    if not is_ranked(here):
        return f"{here.status}, so not ranked"
    return "the input differs from the published one" if here.has_other_input(published) else None
