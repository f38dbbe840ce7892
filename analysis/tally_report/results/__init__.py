"""Runs and their cells. The types declare the keys of a results file that are used, and msgspec checks them.

harness/record/results.schema.json defines the whole format.
"""

import sys
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, TypeGuard, TypeVar

import msgspec
from msgspec import Meta, Struct

from tally_report.results import feeds

FAILED_STATUSES = ("wrong", "crashed", "timeout")
BACKENDS = ("cpu", "cuda")
OUR_COMMAND = "tally_solve"
# How far a time on the wall clock has moved between two runs, which one round of samples cannot show.
DRIFT = 2

# The upper bounds reject infinity, which Python's JSON parser accepts. NaN fails every bound.
Amount = Annotated[float, Meta(ge=0, le=sys.float_info.max)]
Ceilings = dict[str, Annotated[float, Meta(gt=0, le=sys.float_info.max)]]  # bytes per second, by name
Count = Annotated[int, Meta(ge=0, le=2**63 - 1)]
# Names and values, sorted by name so that equal settings compare and hash as equal.
Settings = tuple[tuple[str, float | str], ...]
# A dataset with its params.
Input = tuple[str, Settings]
Json = dict[str, Any]

Key = TypeVar("Key", bound=Hashable)
Item = TypeVar("Item")


class StoredSettings(Settings):
    """Settings that a file holds as a JSON object."""


@dataclass(frozen=True)
class Variant:
    name: str
    backend: str
    champion: bool
    peer: bool
    sums: str
    language: str
    summary: str = field(compare=False)

    @property
    def python_peer(self) -> bool:
        """`tally bench` runs these only when it is asked to."""
        return self.peer and self.language == "python"


class Cell(Struct, frozen=True, kw_only=True, eq=False, dict=True):
    """One row of a results file. Cells compare by identity."""

    name: str
    variant_name: str = msgspec.field(name="variant")
    backend: Literal["cpu", "cuda"]
    champion: bool
    peer: bool
    sums: str
    summary: str | None = None
    language: Literal["c++", "python"] = "c++"
    tuning: StoredSettings
    default_tuning: bool
    dataset: str
    params: StoredSettings
    size: Count
    feed: str
    threads: Count
    status: str
    reason: str = ""  # why it has no time
    projected_ns: Amount | None = None  # the estimated time, if it was skipped as over the time budget
    shard: str | None = None
    separate_runner: bool = False  # It is from a <problem>.peers.json, which the harness did not measure.

    @cached_property
    def variant(self) -> Variant:
        roles = self.champion, self.peer
        return Variant(self.variant_name, self.backend, *roles, self.sums, self.language, self.summary or "")

    @property
    def input(self) -> Input:
        return self.dataset, self.params

    @property
    def place(self) -> tuple[str, Input, int, str]:
        """Its axes, other than tuning and threads."""
        return self.variant_name, self.input, self.size, self.feed

    @property
    def ceiling_name(self) -> str:
        return feeds.ceiling_name(self.feed, self.backend)

    @property
    def failed(self) -> bool:
        return self.status in FAILED_STATUSES

    @property
    def cause(self) -> str:
        """The reason up to its colon or semicolon. For a skipped cell, the rest gives amounts or a remedy."""
        return self.reason.partition(":")[0].partition(";")[0]


class Measured(Cell, frozen=True, kw_only=True):
    """An `ok` or `inaccurate` cell."""

    status: Literal["ok", "inaccurate"]
    time_unit: Literal["ns"]
    time_ns: Amount = msgspec.field(name="real_time")
    interval_ns: tuple[Amount, Amount]
    samples_ns: Annotated[tuple[Amount, ...], Meta(min_length=1)]
    rounds: tuple[Annotated[int, Meta(ge=1)], ...] = ()  # how many of the samples each one took
    bytes_per_second: Amount
    items_per_second: Amount
    setup_ns: Amount
    error: Amount
    error_limit: Amount
    clock: str
    throttled: bool
    repeated: bool
    graph: bool = False
    input_checksum: str
    versions: dict[str, str] = msgspec.field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.interval_ns[0] > self.interval_ns[1]:
            raise ValueError("interval_ns: expected [low, high]")
        if self.rounds and sum(self.rounds) != len(self.samples_ns):
            raise ValueError(f"rounds: expected a sum of {len(self.samples_ns)}, the number of samples")
        if self.status == "ok" and self.error > self.error_limit:
            raise ValueError(f'status: "ok", but the error of {self.error} is over {self.error_limit}')

    def has_other_input(self, other: "Measured") -> bool:
        """Checksums are compared only if they are of one algorithm, which a prefix such as sha256: names."""
        own, others = self.input_checksum, other.input_checksum
        return own != others and own.rpartition(":")[0] == others.rpartition(":")[0]

    @property
    def lacks_rounds(self) -> bool:
        """Whether its interval describes only one moment of the host."""
        return self.clock != "events" and len(self.rounds) < 2

    def doubt(self, other: "Measured") -> float:
        """The factor by which their ratio may be off, beyond what their intervals allow.

        A CPU's cell and a GPU's are trusted only if they took turns in the rounds of one run.
        """
        interleaved = self.shard == other.shard and not (self.lacks_rounds or other.lacks_rounds)
        return 1 if interleaved or self.backend == other.backend else DRIFT

    @property
    def counted_bytes(self) -> float:
        """The bytes behind the throughput: fewer than the size for a search that ends at a match."""
        return self.bytes_per_second * self.time_ns / 1e9

    @property
    def ends_early(self) -> bool:
        return self.counted_bytes < 0.999 * self.size  # The slack is for the rounding of a stored rate.

    @property
    def throughput_interval(self) -> tuple[float, float]:
        """Scaled from the median, not from the size: a search counts only the bytes up to its match."""
        shortest, longest = self.interval_ns
        counted = self.bytes_per_second * self.time_ns
        return counted / longest, counted / shortest


class Unmeasured(Cell, frozen=True, kw_only=True):
    """A skipped or failed cell. It has no time, so it cannot be mistaken for a fast or a slow one."""

    status: Literal["skipped", "wrong", "crashed", "timeout"]
    reason: str


class Cpu(Struct, frozen=True):
    model: str
    threads: Count


class Gpu(Struct, frozen=True):
    model: str
    driver: str
    mig: bool
    multiprocessors: Count | None = None
    capped: bool = False  # A test setting held back some of the GPU.
    event_tick_ns: Amount = 0
    pcie_generation: Count | None = None
    pcie_width: Count | None = None


class Context(Struct, frozen=True, kw_only=True):
    problem: Annotated[str, Meta(pattern="^[^/]*$")]  # It becomes part of the names of files.
    item_name: str = "items"
    default_dataset: str
    default_params: StoredSettings
    ceilings: Ceilings
    ceilings_before: Ceilings = msgspec.field(default_factory=dict)
    ceilings_after: Ceilings = msgspec.field(default_factory=dict)
    cuda_startup_seconds: Amount | None
    source_hash: str
    binary_hash: str
    python_hash: str | None = None
    cpu: Cpu
    gpu: Gpu | None
    shard: str | None = None
    incomplete: Json | None = None
    matrix: str | None = None
    date: str | None = None
    commit: str | None = None


class Run(Context, frozen=True, kw_only=True):
    """One run of one problem."""

    path: Path
    cells: tuple[Cell, ...]
    stored: Json  # the whole file with every key, for the commands that write results again
    filtered: bool = False  # A filter has dropped some of its cells.

    @property
    def variants(self) -> list[Variant]:
        return sorted({cell.variant for cell in self.cells}, key=lambda each: (each.name, each.language))

    @property
    def gpu_model(self) -> str | None:
        return self.gpu.model if self.gpu else None

    @property
    def mig(self) -> bool:
        return self.gpu is not None and self.gpu.mig

    @property
    def cuda_startup_ns(self) -> float | None:
        return None if self.cuda_startup_seconds is None else self.cuda_startup_seconds * 1e9

    @property
    def partial(self) -> str | None:
        """Why it may lack cells of its matrix, in words."""
        if self.shard is not None:
            return f"only shard {self.shard} of a run"
        return None if self.incomplete is None else "from an incomplete merge"

    def ceiling_share(self, cell: Measured) -> float | None:
        ceiling = self.ceilings.get(cell.ceiling_name)
        return cell.bytes_per_second / ceiling if ceiling else None


def has_throughput(cell: Cell | None) -> TypeGuard[Measured]:
    """False without a time, for an empty input, and for a call too short for the clock."""
    return isinstance(cell, Measured) and all(
        (cell.size, cell.bytes_per_second, cell.items_per_second, cell.time_ns, *cell.interval_ns)
    )


def is_ranked(cell: Cell | None) -> TypeGuard[Measured]:
    return has_throughput(cell) and cell.status == "ok"


def group(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    """The groups are in order of first appearance."""
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)
