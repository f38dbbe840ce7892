"""Finds the input size from which the GPU is faster than the CPU champion, on each feed."""

from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby

from tally_report.results import Cell, Measured, Run, Variant, feeds, group, is_ranked
from tally_report.selection import select_feeds


class Lead(StrEnum):
    CPU = "CPU leads"
    TIE = "tie"
    GPU = "GPU leads"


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
class Breakeven:
    """One GPU variant on one feed. Only `payback_bytes` extrapolates beyond the compared sizes."""

    feed: str
    variant: Variant
    pairs: tuple[CellPair, ...]  # by rising size
    gaps: dict[int, tuple[Cell | None, Cell | None]]  # the CPU's and GPU's cell at each other size, if run
    # Other CPU cells that beat the GPU where it leads, such as a plain loop on a small input.
    cpu_wins: tuple[CellPair, ...]
    startup_ns: float | None

    @property
    def lead_ranges(self) -> list[tuple[Lead, list[int]]]:
        """Consecutive compared sizes at which the same side leads."""
        ranges = groupby(self.pairs, lambda pair: pair.lead)
        return [(lead, [pair.size for pair in pairs]) for lead, pairs in ranges]

    @property
    def leads_from(self) -> int | None:
        """The smallest compared size from which the GPU leads at every larger one."""
        return next((sizes[0] for lead, sizes in self.lead_ranges[-1:] if lead is Lead.GPU), None)

    @property
    def crossing(self) -> tuple[int, int] | None:
        """The last size at which the CPU leads and the first at which the GPU does, if only ties lie between.

        A tie does not narrow it, since the crossing may be on either side of a tie.
        """
        if self.leads_from is None:
            return None
        decided = [pair for pair in self.pairs if pair.size < self.leads_from and pair.lead is not Lead.TIE]
        return (decided[-1].size, self.leads_from) if decided and decided[-1].lead is Lead.CPU else None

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
    by_feed = group(device, lambda cell: (cell.feed, cell.variant))
    return [_compare(run, host, same) for same in by_feed.values()]


def _compare(run: Run, cpu_cells: list[Cell], gpu_cells: list[Cell]) -> Breakeven:
    feed, variant = gpu_cells[0].feed, gpu_cells[0].variant
    cpu, gpu = _by_size(cpu_cells, feeds.cpu_feed(feed)), _by_size(gpu_cells, feed)
    pairs, gaps, cpu_wins = [], {}, []
    # A transfer is not missing at the sizes where only the resident feed was swept.
    for size in sorted(gpu.keys() if feed in feeds.TRANSFERS else gpu.keys() | cpu.keys()):
        host, device = cpu.get(size), gpu.get(size)
        if is_ranked(host) and is_ranked(device):
            pairs.append(CellPair(host, device))
        else:
            gaps[size] = host, device
    for pair in pairs:
        place = ("cpu", pair.cpu.input, pair.cpu.feed, pair.size)
        others = (c for c in run.cells if (c.backend, c.input, c.feed, c.size) == place and is_ranked(c))
        winners = [rival for cell in others if (rival := CellPair(cell, pair.gpu)).lead is Lead.CPU]
        if winners and pair.lead is Lead.GPU:
            cpu_wins.append(min(winners, key=lambda rival: rival.speedup))
    return Breakeven(feed, variant, tuple(pairs), gaps, tuple(cpu_wins), run.cuda_startup_ns)


def _by_size(cells: list[Cell], feed: str) -> dict[int, Cell]:
    """Only the cells on the most threads: one on fewer would make the other side look better."""
    cells = [cell for cell in cells if cell.feed == feed]
    threads = max((cell.threads for cell in cells), default=0)
    return {cell.size: cell for cell in cells if cell.threads == threads}
