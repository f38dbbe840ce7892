"""A problem's answer: the fastest correct variant on each processor, and whether a transfer pays off."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from tally_report.analysis import speedup
from tally_report.analysis.speedup import Ratio
from tally_report.results import Cell, Measured, Run, feeds, group, is_ranked, labels
from tally_report.selection import select_largest_feeds
from tally_report.text import units


class Way(StrEnum):
    """Where the data starts, and what computes on it."""

    GPU = "GPU, data on the GPU"
    PEER = "Best GPU peer, data on the GPU"
    COPY = "GPU, plain copy from the host"
    RING = "GPU, pinned ring from the host"
    CPU = "CPU"


class Winner(StrEnum):
    """Which is faster on one input that starts in host memory. `trips` has the verdict on a problem."""

    GPU = "GPU"
    TIE = "tie"
    CPU = "CPU"
    UNKNOWN = "not settled"


@dataclass(frozen=True)
class Answer:
    run: Run
    cells: tuple[Cell, ...]  # of one input and one size
    ways: dict[Way, Cell | None]

    def ranked(self, way: Way) -> Measured | None:
        cell = self.ways[way]
        return cell if is_ranked(cell) else None

    def ceiling_share(self, way: Way) -> float | None:
        cell = self.ranked(way)
        return self.run.ceiling_share(cell) if cell else None

    def ratio(self, way: Way, baseline: Way) -> Ratio | None:
        cell, other = self.ranked(way), self.ranked(baseline)
        return speedup.of(cell, other) if cell and other else None

    @property
    def subject(self) -> str:
        cell = max(self.cells, key=lambda cell: isinstance(cell, Measured), default=None)
        return labels.case(cell, self.run.default_params) if cell else "no input"

    @property
    def gpu_from_host(self) -> Measured | None:
        """The fastest way from host memory through the GPU."""
        cells = filter(None, map(self.ranked, (Way.RING, Way.COPY)))
        return max(cells, key=lambda cell: cell.bytes_per_second, default=None)

    @property
    def contest(self) -> tuple[Measured, Measured] | None:
        """The GPU's and the CPU's cell for data in host memory."""
        cpu = self.ranked(Way.CPU)
        return (self.gpu_from_host, cpu) if self.gpu_from_host and cpu else None

    @property
    def gpu_speedup(self) -> Ratio | None:
        return speedup.of(*self.contest) if self.contest else None

    @property
    def cpu_on_all_threads(self) -> bool:
        """Whether the CPU's champion, or any variant if it has none, is ranked on all threads."""
        cells = [c for c in self.cells if c.backend == "cpu" and c.feed == feeds.RESIDENT]
        champion = any(each.champion and each.backend == "cpu" for each in self.run.variants)
        threads = self.run.cpu.threads
        return any(is_ranked(c) and c.threads >= threads and c.champion == champion for c in cells)

    @property
    def winner(self) -> Winner:
        """A GPU without the pinned ring, or a CPU on too few threads, can win but cannot lose or tie."""
        if (gain := self.gpu_speedup) is None:
            return Winner.UNKNOWN
        gpu_handicapped = gain.low <= 1 and self.ranked(Way.RING) is None
        cpu_handicapped = gain.high >= 1 and not self.cpu_on_all_threads
        if gpu_handicapped or cpu_handicapped:
            return Winner.UNKNOWN
        return Winner.GPU if gain.low > 1 else Winner.CPU if gain.high < 1 else Winner.TIE


def by_size(run: Run, cells: Iterable[Cell]) -> list[Answer]:
    """From one input's comparable cells, the largest size first."""
    sizes = sorted(group(cells, lambda cell: cell.size).items(), reverse=True)
    return [Answer(run, tuple(same), _ways(same)) for _, same in sizes]


def find(run: Run) -> Answer:
    """Uses the input that was fed at the largest size, at the size where the most ways are ranked."""
    found = by_size(run, select_largest_feeds(run))

    def completeness(answer: Answer) -> tuple[int, bool, bool]:
        processors = sum(answer.ranked(way) is not None for way in (Way.GPU, Way.CPU))
        return processors, answer.cpu_on_all_threads, answer.ranked(Way.RING) is not None

    return max(found, key=completeness, default=Answer(run, (), _ways([])))


def doubt_note(found: Iterable[Answer]) -> list[str]:
    return speedup.doubt_note(answer.contest for answer in found if answer.contest)


def _best(cells: Sequence[Cell]) -> Cell | None:
    """The champion, unless another cell beats it. With no ranked cell, one whose status says why."""
    cells = sorted(cells, key=lambda cell: not cell.champion)
    ranked = [cell for cell in cells if is_ranked(cell)]
    if not ranked:
        return next(iter(cells), None)
    fastest = max(ranked, key=lambda cell: cell.bytes_per_second)
    return ranked[0] if ranked[0].variant.champion and not speedup.of(fastest, ranked[0]).wins else fastest


def _ways(cells: Sequence[Cell]) -> dict[Way, Cell | None]:
    def on(backend: str, feed: str) -> list[Cell]:
        return [cell for cell in cells if (cell.backend, cell.feed) == (backend, feed)]

    resident = on("cuda", feeds.RESIDENT)
    return {
        Way.GPU: _best([cell for cell in resident if not cell.peer]),
        Way.PEER: _best([cell for cell in resident if cell.peer]),
        Way.COPY: _best(on("cuda", feeds.COPY)),
        Way.RING: _best(on("cuda", feeds.PINNED_RING) + on("cuda", feeds.OWN)),
        Way.CPU: _best(on("cpu", feeds.RESIDENT)),
    }


def sentences(answer: Answer) -> list[str]:
    def speed(cell: Measured) -> str:
        share = answer.run.ceiling_share(cell)
        bound = "" if share is None else f", which is {units.percent(share)} of its memory's read speed"
        return f"{cell.variant.name} runs at {units.throughput(cell.bytes_per_second)}{bound}."

    on_gpu = f"No GPU variant is ranked ({labels.long_status(answer.ways[Way.GPU])})."
    if gpu := answer.ranked(Way.GPU):
        on_gpu = f"With the data on the GPU, {speed(gpu)}"
        if peer := answer.ranked(Way.PEER):
            lead = units.times(speedup.of(gpu, peer).value)
            on_gpu += f" That is {lead} the speed of the best peer, {peer.variant.name}."
    on_cpu = f"No CPU variant is ranked ({labels.long_status(answer.ways[Way.CPU])})."
    if cpu := answer.ranked(Way.CPU):
        on_cpu = f"On {labels.counted(cpu.threads, 'CPU thread')}, {speed(cpu)}"
    trip = "The trip from host memory to the GPU was not measured against the CPU."
    if (cell := answer.gpu_from_host) and (gain := answer.gpu_speedup):
        trip = (
            f"With this input in host memory, the GPU runs at {units.throughput(cell.bytes_per_second)} "
            f"through the {cell.feed} feed, which is {units.times(gain.value)} the CPU's speed."
        )
    return [on_gpu, on_cpu, trip]
