"""A problem's answer: the fastest correct variant on each processor, and whether a transfer pays off."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from tally_report.analysis import speedup
from tally_report.analysis.speedup import Ratio
from tally_report.results import Cell, Measured, Run, feeds, group, is_ranked, labels
from tally_report.selection import select_feeds
from tally_report.text import units


class Way(StrEnum):
    """Where the data starts, and what computes on it."""

    GPU = "GPU, data on the GPU"
    PEER = "Best GPU peer, data on the GPU"
    COPY = "GPU, plain copy from the host"
    RING = "GPU, pinned ring from the host"
    CPU = "CPU"


class Winner(StrEnum):
    """Which is faster for data that starts in host memory."""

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
        return (
            f"{units.size(self.cells[0].size)} of {labels.dataset(self.cells)}" if self.cells else "no input"
        )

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
        return any(
            is_ranked(cell) and cell.threads >= self.run.cpu.threads and cell.champion == champion
            for cell in cells
        )

    @property
    def winner(self) -> Winner:
        """A GPU without the pinned ring, or a CPU on too few threads, can win but cannot lose or tie."""
        gain, has_ring = self.gpu_speedup, self.ranked(Way.RING) is not None
        if gain is None:
            return Winner.UNKNOWN
        if gain.low > 1:
            return Winner.GPU if self.cpu_on_all_threads else Winner.UNKNOWN
        if gain.high < 1:
            return Winner.CPU if has_ring else Winner.UNKNOWN
        return Winner.TIE if has_ring and self.cpu_on_all_threads else Winner.UNKNOWN


def find(run: Run) -> Answer:
    """Uses the input that has the most feeds, at the largest size where the most ways are ranked."""
    by_size = group(select_feeds(run), lambda cell: cell.size)
    found = [Answer(run, tuple(cells), _ways(cells)) for _, cells in sorted(by_size.items(), reverse=True)]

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


def _resident_sentence(answer: Answer) -> str:
    gpu, peer = answer.ranked(Way.GPU), answer.ranked(Way.PEER)
    if gpu is None:
        return f"No GPU variant is ranked ({labels.long_status(answer.ways[Way.GPU])})."
    text = f"With the data on the GPU, {gpu.variant.name} runs at {_speed(answer, Way.GPU, gpu)}"
    if peer is None:
        return f"{text}."
    lead = units.times(speedup.of(gpu, peer).value)
    return f"{text}. That is {lead} the speed of the best peer, {peer.variant.name}."


def _cpu_sentence(answer: Answer) -> str:
    cpu = answer.ranked(Way.CPU)
    if cpu is None:
        return f"No CPU variant is ranked ({labels.long_status(answer.ways[Way.CPU])})."
    threads = labels.counted(cpu.threads, "CPU thread")
    return f"On {threads}, {cpu.variant.name} runs at {_speed(answer, Way.CPU, cpu)}."


def _transfer_sentence(answer: Answer) -> str:
    if answer.gpu_from_host is None or answer.gpu_speedup is None:
        return "Whether the trip from host memory to the GPU pays was not measured."
    verdict = {
        Winner.GPU: "the trip pays",
        Winner.TIE: "GPU and CPU tie",
        Winner.CPU: "the CPU is faster",
        Winner.UNKNOWN: "the trip is not settled, since one side did not run at its best",
    }[answer.winner]
    cell, gain = answer.gpu_from_host, units.times(answer.gpu_speedup.value)
    return (
        f"With the data in host memory, {verdict}: through the {cell.feed} feed the GPU runs at "
        f"{units.throughput(cell.bytes_per_second)}, {gain} the CPU's speed."
    )


def sentences(answer: Answer) -> list[str]:
    return [_resident_sentence(answer), _cpu_sentence(answer), _transfer_sentence(answer)]


def _speed(answer: Answer, way: Way, cell: Measured) -> str:
    share = answer.ceiling_share(way)
    bound = "" if share is None else f", which is {units.percent(share)} of its memory's read speed"
    return units.throughput(cell.bytes_per_second) + bound
