"""Compares each champion with its fastest peer."""

from dataclasses import dataclass, replace
from enum import StrEnum

from tally_report.analysis import speedup
from tally_report.results import OUR_COMMAND, Cell, Measured, Run, group, is_ranked
from tally_report.results.filters import Filter
from tally_report.selection import comparable

MIN_SIZE = 2**20


class PeerVerdict(StrEnum):
    """Worst first."""

    AHEAD = "peer ahead"
    ALONE = "peer alone"  # The champion was skipped, failed or was inaccurate.
    LEVEL = "level"
    BEHIND = "peer behind"
    NO_CHAMPION = "no champion"  # It was not run there.
    NO_PEER = "no peer"


@dataclass(frozen=True)
class PeerPair:
    """A champion and the fastest `ok` peer on one input, size, feed and back end."""

    problem: str
    champion: Cell | None
    peer: Measured | None

    @property
    def lead(self) -> float | None:
        """The peer's speed over the champion's."""
        return self.champion.time_ns / self.peer.time_ns if self.peer and is_ranked(self.champion) else None

    def verdict(self, margin: float) -> PeerVerdict:
        if self.peer is None:
            return PeerVerdict.NO_PEER
        if not is_ranked(self.champion):
            return PeerVerdict.ALONE if self.champion else PeerVerdict.NO_CHAMPION
        ratio = speedup.of(self.peer, self.champion)
        if ratio.difference <= margin or ratio.low <= 1 <= ratio.high:
            return PeerVerdict.LEVEL
        return PeerVerdict.AHEAD if ratio.value > 1 else PeerVerdict.BEHIND


def compare(run: Run, chosen: Filter) -> list[PeerPair]:
    """The champion runs at its default tuning, and a peer at its best. --variant chooses among the peers."""
    any_variant = replace(chosen, variant=())
    cells = [cell for cell in run.cells if any_variant.accepts(run.problem, cell)]
    found = []
    for same in group(cells, lambda cell: (cell.input, cell.size, cell.feed, cell.backend)).values():
        # Among whole commands, `tally solve` counts as the champion.
        ours = (cell for cell in same if cell.champion or cell.variant_name == OUR_COMMAND)
        champions = comparable(cell for cell in ours if cell.default_tuning)
        rivals = [c for c in same if is_ranked(c) and c.peer and chosen.accepts(run.problem, c)]
        fastest = min(rivals, key=lambda cell: cell.time_ns, default=None)
        if champions or fastest:
            found.append(PeerPair(run.problem, next(iter(champions), None), fastest))
    return found
