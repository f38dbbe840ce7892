"""After how many items a variant's faster calls win back the time that it took to build its table."""

from dataclasses import dataclass
from enum import Enum

from tally_report.results import Cell, Measured, Variant, feeds, group, is_ranked
from tally_report.selection import comparable
from tally_report.sweeps import Sweep

SERIAL = "serial"  # every problem's plain loop
# Set-up counts as building a table if it grows by this factor over a sweep, and reaches this time.
TABLE_GROWTH = 10
TABLE_SETUP_NS = 1e6
# How many of the fastest other variants join the champions and baselines, by back end and feed.
RIVALS = {("cpu", feeds.RESIDENT): 1, ("cuda", feeds.RESIDENT): 2, ("cuda", feeds.OWN): 1}


@dataclass(frozen=True)
class Cost:
    """Total time as a straight line in the number of items."""

    setup_ns: float
    item_ns: float
    item_interval_ns: tuple[float, float]

    @staticmethod
    def of(cell: Measured, startup_ns: float = 0, doubt: float = 1) -> "Cost":
        item_ns = 1e9 / cell.items_per_second
        low, high = (item_ns * end / cell.time_ns for end in cell.interval_ns)
        return Cost(startup_ns + cell.setup_ns, item_ns, (low / doubt, high * doubt))

    def total_ns(self, items: float) -> float:
        return self.setup_ns + items * self.item_ns


class Outcome(Enum):
    """When a variant's total time is below the baseline's."""

    ALWAYS = "always"
    AFTER = "after"  # slower to set up, faster per item
    UNTIL = "until"  # quicker to set up, slower per item
    NEVER = "never"
    TIE = "tie"  # slower to set up, and the rates' intervals overlap, so a count would be noise


@dataclass(frozen=True)
class Payback:
    outcome: Outcome
    items: float | None = None  # where the lines cross, for AFTER and UNTIL


def compare(cost: Cost, baseline: Cost) -> Payback:
    extra_ns, gain_ns = cost.setup_ns - baseline.setup_ns, baseline.item_ns - cost.item_ns
    if cost.item_interval_ns[1] < baseline.item_interval_ns[0]:
        return Payback(Outcome.AFTER, extra_ns / gain_ns) if extra_ns > 0 else Payback(Outcome.ALWAYS)
    if cost.item_interval_ns[0] > baseline.item_interval_ns[1]:
        return Payback(Outcome.UNTIL, extra_ns / gain_ns) if extra_ns < 0 else Payback(Outcome.NEVER)
    return Payback(Outcome.ALWAYS if extra_ns < 0 else Outcome.TIE)


@dataclass(frozen=True)
class SweepPoint:
    """One table size. Each cell is its variant's largest that is `ok`, on that feed and thread count."""

    value: float
    baseline: Measured
    contenders: tuple[Measured, ...]  # the slowest rate first

    @property
    def cells(self) -> tuple[Measured, ...]:
        return self.baseline, *self.contenders

    def payback(self, cell: Measured, startup_ns: float = 0) -> Payback:
        return compare(Cost.of(cell, startup_ns, cell.doubt(self.baseline)), Cost.of(self.baseline))


def find(sweep: Sweep) -> list[SweepPoint]:
    """One for each swept value that has a baseline and a contender. Empty unless set-up builds a table."""
    by_value = sorted(group(sweep.cells, sweep.value).items())
    candidates = {value: _candidates(cells) for value, cells in by_value}
    # Only possible baselines count, since the others also allocate scratch space that may grow.
    plain = (cell for cells in candidates.values() for cell in cells if can_be_baseline(cell.variant))
    if not any(map(_builds_a_table, group(plain, lambda cell: cell.variant).values())):
        return []
    return [point for value, cells in candidates.items() if (point := _sweep_point(value, cells))]


def can_be_baseline(variant: Variant) -> bool:
    """True for what one would use without this suite."""
    return variant.backend == "cpu" and (variant.peer or variant.name == SERIAL) and not variant.python_peer


def _candidates(cells: list[Cell]) -> list[Measured]:
    """Each variant on its most threads. The CPU champion is also taken on one, like the baselines."""
    usable = [cell for cell in cells if cell.feed in (feeds.RESIDENT, feeds.PINNED_RING, feeds.OWN)]
    # A Python peer's set-up may be mostly its library's start, which is no table's cost.
    usable = [cell for cell in usable if not cell.variant.python_peer]
    one_thread = [c for c in usable if c.champion and c.backend == "cpu" and c.threads == 1]

    def largest(pool: list[Cell]) -> list[Measured]:
        timed = group(filter(is_ranked, comparable(pool)), lambda cell: (cell.variant, cell.feed))
        return [max(same, key=lambda cell: (cell.threads, cell.size)) for same in timed.values()]

    return list(dict.fromkeys(largest(usable) + largest(one_thread)))


def _builds_a_table(by_rising_value: list[Measured]) -> bool:
    return by_rising_value[-1].setup_ns >= max(TABLE_SETUP_NS, TABLE_GROWTH * by_rising_value[0].setup_ns)


def _sweep_point(value: float, cells: list[Measured]) -> SweepPoint | None:
    plain = [cell for cell in cells if can_be_baseline(cell.variant)]
    if not plain:
        return None
    baseline = min(plain, key=lambda cell: (cell.setup_ns, -cell.items_per_second))
    chosen = [cell for cell in cells if cell in plain or cell.champion]
    others = sorted((cell for cell in cells if cell not in chosen), key=lambda cell: -cell.items_per_second)
    for place, rivals in group(others, lambda cell: (cell.backend, cell.feed)).items():
        chosen += rivals[: RIVALS.get(place, 0)]
    chosen.remove(baseline)
    chosen.sort(key=lambda cell: cell.items_per_second)
    return SweepPoint(value, baseline, tuple(chosen)) if chosen else None
