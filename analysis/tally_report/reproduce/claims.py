"""What a published run says of its champions, and whether another run says the same."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import product

from tally_report import feeds, labels
from tally_report.reproduce.headline import Headline
from tally_report.results import BACKENDS, Cell, Measured, Run, Unmeasured
from tally_report.selection import comparable, group, is_ranked

LEVEL = 1.05  # Two speeds within this ratio are level.
KEPT_SHARE = 0.9  # A share of the ceiling holds down to this much of the published one.

Entry = tuple[str, str]  # a variant's name and a feed


class Outcome(StrEnum):
    HOLDS = "holds"
    DIFFERS = "differs"
    UNCLEAR = "unclear"
    NOT_MEASURED = "not measured"


@dataclass(frozen=True)
class Claim:
    """A ranking's figures are ratios of two speeds; a share's are fractions of a ceiling."""

    problem: str
    kind: str
    words: str
    size: int  # the largest at which both runs have the cells, or else the headline's
    published: float
    here: float | None
    outcome: Outcome
    reason: str | None  # why it was not measured at the headline's size


RANKING, SHARE = "ranking", "share"


def judge(headline: Headline, run: Run | None) -> list[Claim]:
    trial = _Trial(headline, run)
    champions = [entry for entry, cells in trial.published.items() if cells[0].variant.champion]
    champions.sort(key=lambda entry: (-BACKENDS.index(trial.backend(entry)), feeds.KNOWN.index(entry[1])))
    claims = [trial.share(entry) for entry in champions]
    claims += [trial.ranking(*duel) for duel in _duels(trial, champions)]
    return [claim for claim in claims if claim]


def _duels(trial: "_Trial", champions: Sequence[Entry]) -> Iterator[tuple[Entry, Entry]]:
    """Each champion against its back end's rivals; then the ways to an answer from host memory."""
    for champion in champions:
        for rival, cells in trial.published.items():
            alike = (trial.backend(rival), rival[1]) == (trial.backend(champion), champion[1])
            if alike and not cells[0].variant.champion:
                yield champion, rival
    hosts = [entry for entry in champions if trial.backend(entry) == "cpu"]
    trips = [entry for entry in champions if entry[1] in feeds.TRANSFERS]
    yield from product(trips, hosts)
    yield from zip(trips[1:], trips, strict=False)


class _Trial:
    def __init__(self, headline: Headline, run: Run | None) -> None:
        self.headline, self.run = headline, run
        self.published = group(sorted(headline.cells, key=lambda cell: (-cell.size, cell.time_ns)), _entry)
        cells = comparable(cell for cell in (run.cells if run else ()) if cell.input == headline.input)
        self.here = {(_entry(cell), cell.size): cell for cell in cells}

    def backend(self, entry: Entry) -> str:
        return self.published[entry][0].variant.backend

    def share(self, entry: Entry) -> Claim | None:
        name = feeds.ceiling_name(entry[1], self.backend(entry))
        if name not in self.headline.run.ceilings:
            return None
        (there,), here, reason = self._meeting(entry)
        published = there.bytes_per_second / self.headline.run.ceilings[name]
        words = f"{_name(there)} against {name.replace('_', ' ')}"
        if not (here and self.run and name in self.run.ceilings):
            return self._claim(SHARE, words, there, published, reason or f"no {name} ceiling was measured")
        share = here[0].bytes_per_second / self.run.ceilings[name]
        best = here[0].throughput_interval[1] / self.run.ceilings[name]
        least = KEPT_SHARE * min(
            published, 1
        )  # A cell passes its ceiling only by luck, or by skipping bytes.
        outcome = Outcome.HOLDS if share >= least else Outcome.UNCLEAR if best >= least else Outcome.DIFFERS
        return self._claim(SHARE, words, there, published, reason, share, outcome)

    def ranking(self, first: Entry, second: Entry) -> Claim | None:
        there, here, reason = self._meeting(first, second)
        if not there:
            return None
        lead = _lead(*there) or 0
        words = f"{_name(there[0])} {('trails', 'is level with', 'leads')[lead + 1]} {_name(there[1])}"
        published = there[1].time_ns / there[0].time_ns
        if not here:
            return self._claim(RANKING, words, there[0], published, reason)
        found = _lead(*here)
        outcome = Outcome.UNCLEAR if found is None else Outcome.HOLDS if found == lead else Outcome.DIFFERS
        ratio = here[1].time_ns / here[0].time_ns
        return self._claim(RANKING, words, there[0], published, reason, ratio, outcome)

    def _meeting(self, *entries: Entry) -> tuple[list[Measured], list[Measured], str | None]:
        """Both runs' cells at the largest size that has them all, and why no larger size does.

        Where there is none, the published cells at their largest size.
        """
        largest: list[Measured] = []
        reason = None
        for size in reversed(self.headline.sizes):
            there = [cell for entry in entries for cell in self.published[entry] if cell.size == size]
            if len(there) < len(entries):
                continue
            largest = largest or there
            here = [self.here.get((entry, size)) for entry in entries]
            obstacles = list(filter(None, map(_obstacle, there, here)))
            if not obstacles:
                return there, list(filter(is_ranked, here)), reason
            reason = reason or obstacles[0]
        return largest, [], reason

    def _claim(
        self,
        kind: str,
        words: str,
        cell: Measured,
        published: float,
        reason: str | None,
        here: float | None = None,
        outcome: Outcome = Outcome.NOT_MEASURED,
    ) -> Claim:
        return Claim(self.headline.run.problem, kind, words, cell.size, published, here, outcome, reason)


def _entry(cell: Cell) -> Entry:
    return cell.variant.name, cell.feed


def _name(cell: Cell) -> str:
    trip = "" if cell.feed == feeds.RESIDENT else f", {cell.feed}"
    return f"{cell.variant.name} ({labels.PROCESSORS[cell.variant.backend]}{trip})"


def _lead(first: Measured, second: Measured) -> int | None:
    """1 if the first is ahead, -1 if behind, 0 if level; None if noise could explain the gap."""
    faster, slower = sorted((first, second), key=lambda cell: cell.time_ns)
    if slower.time_ns <= LEVEL * faster.time_ns:
        return 0
    if faster.interval_ns[1] >= slower.interval_ns[0]:
        return None
    return 1 if faster is first else -1


def _obstacle(published: Measured, here: Cell | None) -> str | None:
    if here is None:
        return "not run"
    if isinstance(here, Unmeasured):
        # After its colon, a skipped cell's reason has only amounts.
        return here.reason.partition(":")[0] if here.status == "skipped" else f"{here.status}: {here.reason}"
    if not is_ranked(here):
        return f"{here.status}, so not ranked"
    return "the input differs from the published one" if here.on_other_bytes(published) else None
