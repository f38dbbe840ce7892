"""Finds the input size from which the GPU is faster than the CPU champion, on each feed."""

from dataclasses import dataclass
from enum import Enum
from itertools import groupby

from tally_report.results import Cell, Measured, Run, Variant, feeds, group, is_ranked
from tally_report.selection import select_feeds


class Lead(Enum):
    CPU = "cpu"
    TIE = "tie"
    GPU = "gpu"


class Verdict(Enum):
    """Where the GPU leads, among the sizes that were compared."""

    ALWAYS = "always"
    OVERTAKES = "overtakes"  # from some size up to the largest
    PARTLY = "partly"  # at some sizes, but not at the largest
    NEVER = "never"
    UNKNOWN = "unknown"  # no size was compared


@dataclass(frozen=True)
class CellPair:
    """A CPU cell and a GPU cell of one size, both `ok`."""

    cpu: Measured
    gpu: Measured

    @property
    def size(self) -> int:
        return self.gpu.size

    @property
    def speedup(self) -> float:
        return self.cpu.time_ns / self.gpu.time_ns

    @property
    def speedup_interval(self) -> tuple[float, float]:
        """The least and the most that the two medians' 95% intervals allow, widened without rounds."""
        (cpu_low, cpu_high), (gpu_low, gpu_high) = self.cpu.interval_ns, self.gpu.interval_ns
        doubt = self.cpu.doubt(self.gpu)
        return cpu_low / gpu_high / doubt, cpu_high / gpu_low * doubt

    @property
    def lead(self) -> Lead:
        """A tie if the intervals overlap or touch."""
        least, most = self.speedup_interval
        return Lead.GPU if least > 1 else Lead.CPU if most < 1 else Lead.TIE


@dataclass(frozen=True)
class LeadRange:
    """Consecutive compared sizes at which the same side leads."""

    lead: Lead
    sizes: tuple[int, ...]


@dataclass(frozen=True)
class Gap:
    """A size that could not be compared. A side that was not run is None."""

    size: int
    cpu: Cell | None
    gpu: Cell | None


@dataclass(frozen=True)
class Breakeven:
    """One GPU variant on one feed. Only `payback_bytes` extrapolates beyond the compared sizes."""

    feed: str
    variant: Variant
    pairs: tuple[CellPair, ...]  # by rising size
    gaps: tuple[Gap, ...]
    # Other CPU cells that beat the GPU where it leads, such as a plain loop on a small input.
    cpu_wins: tuple[CellPair, ...]
    startup_ns: float | None

    @property
    def lead_ranges(self) -> list[LeadRange]:
        return [
            LeadRange(lead, tuple(pair.size for pair in pairs))
            for lead, pairs in groupby(self.pairs, lambda pair: pair.lead)
        ]

    @property
    def verdict(self) -> Verdict:
        leads = [each.lead for each in self.lead_ranges]
        if not leads:
            return Verdict.UNKNOWN
        if leads[-1] is Lead.GPU:
            return Verdict.ALWAYS if len(leads) == 1 else Verdict.OVERTAKES
        return Verdict.PARTLY if Lead.GPU in leads else Verdict.NEVER

    @property
    def leads_from(self) -> int | None:
        """The smallest compared size from which the GPU leads at every larger one."""
        return self.lead_ranges[-1].sizes[0] if self.verdict in (Verdict.ALWAYS, Verdict.OVERTAKES) else None

    @property
    def crossing(self) -> tuple[int, int] | None:
        """The last size at which the CPU leads and the first at which the GPU does, if only ties lie between.

        A tie does not narrow it, since the crossing may be on either side of a tie.
        """
        decided = [each for each in self.lead_ranges[:-1] if each.lead is not Lead.TIE]
        if self.leads_from is None or not decided or decided[-1].lead is not Lead.CPU:
            return None
        return decided[-1].sizes[-1], self.leads_from

    @property
    def payback_bytes(self) -> float | None:
        """The input that wins back CUDA's start-up, extrapolated from the largest size's medians.

        None without a start-up time, or unless the GPU leads at that size.
        """
        if self.startup_ns is None or self.leads_from is None:
            return None
        last = self.pairs[-1]
        return self.startup_ns / (last.cpu.time_ns - last.gpu.time_ns) * last.size


def find(run: Run) -> list[Breakeven]:
    """One for each feed that the GPU champion has cells on, on the input that `select_feeds` picks.

    The champion does not run on the `own` feed, so each variant that does gets one too.
    """
    cells = [cell for cell in select_feeds(run) if cell.size > 0]
    host = [cell for cell in cells if cell.backend == "cpu" and cell.champion]
    device = [c for c in cells if c.backend == "cuda" and (c.champion or c.feed == feeds.OWN)]
    order = feeds.in_order(cell.feed for cell in device)
    device.sort(key=lambda cell: (order.index(cell.feed), cell.variant.name))
    return [
        _compare(run, host, same) for same in group(device, lambda cell: (cell.feed, cell.variant)).values()
    ]


def _compare(run: Run, cpu_cells: list[Cell], gpu_cells: list[Cell]) -> Breakeven:
    feed, variant = gpu_cells[0].feed, gpu_cells[0].variant
    cpu, gpu = _by_size(cpu_cells, feeds.cpu_feed(feed)), _by_size(gpu_cells, feed)
    pairs, gaps = [], []
    # A transfer is not missing at the sizes where only the resident feed was swept.
    for size in sorted(gpu.keys() if feed in feeds.TRANSFERS else gpu.keys() | cpu.keys()):
        host, device = cpu.get(size), gpu.get(size)
        if is_ranked(host) and is_ranked(device):
            pairs.append(CellPair(host, device))
        else:
            gaps.append(Gap(size, host, device))
    cpu_wins = [win for pair in pairs if pair.lead is Lead.GPU and (win := _cpu_win(run, pair))]
    return Breakeven(feed, variant, tuple(pairs), tuple(gaps), tuple(cpu_wins), run.cuda_startup_ns)


def _by_size(cells: list[Cell], feed: str) -> dict[int, Cell]:
    """Only the cells on the most threads: one on fewer would make the other side look better."""
    cells = [cell for cell in cells if cell.feed == feed]
    threads = max((cell.threads for cell in cells), default=0)
    return {cell.size: cell for cell in cells if cell.threads == threads}


def _cpu_win(run: Run, pair: CellPair) -> CellPair | None:
    """The fastest CPU cell that beats the pair's GPU cell, if there is one."""
    place = ("cpu", pair.cpu.input, pair.cpu.feed, pair.size)
    rivals = [
        CellPair(cell, pair.gpu)
        for cell in run.cells
        if is_ranked(cell) and (cell.backend, cell.input, cell.feed, cell.size) == place
    ]
    winners = [rival for rival in rivals if rival.lead is Lead.CPU]
    return min(winners, key=lambda rival: rival.speedup, default=None)
