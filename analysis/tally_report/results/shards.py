"""Reads what shards have written, finished or not, and checks that they belong to one run."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from tally_report.errors import InputError
from tally_report.results import Amount, Count, Json, Measured, Run, documents, folders, group
from tally_report.text.terminal import warn


class Plan(Struct):
    """The shard of every cell of every problem, in the matrix's order."""

    hash: str
    cells: list[str]
    shards: list[Count]

    def __post_init__(self) -> None:
        if len(self.cells) != len(self.shards):
            raise ValueError(f"shards: expected {len(self.cells)} numbers, one for each cell")


class ShardContext(Struct):
    """The keys of a context that only a merge uses."""

    shard: Annotated[str, Meta(pattern=r"^[0-9]{1,9}/[0-9]{1,9}$")]
    plan: Plan
    matrix: str
    command: list[str]
    run_seconds: Amount = 0


@dataclass(frozen=True)
class Part:
    """One problem's cells from one shard."""

    run: Run
    context: Json
    rows: list[Json]
    index: int
    count: int
    plan: dict[str, int]  # From a cell's name to its shard.

    @property
    def shard(self) -> str:
        return f"{self.index}/{self.count}"


def read_parts(sources: Sequence[Path]) -> list[Part]:
    """Sorted by shard. Raises unless there is at least one, and all may be ranked together."""
    if len({folder.resolve() for folder in sources}) != len(sources):
        raise InputError(f"a folder is named twice among {', '.join(map(str, sources))}")
    parts: list[Part] = []
    for folder in sources:
        parts += map(_read_part, paths := folders.started(folder))
        if not paths and not folders.peers_files(folder):
            warn(f"{folder} holds no results")
    if not parts:
        raise InputError("no folder holds results; name those that `tally bench --shard I/N --out` wrote")
    parts.sort(key=lambda part: part.index)
    # Hardware comes first, because a node's thread count is in the names of its plan's cells.
    _require_same(parts, "kinds of hardware, which are never ranked together", _describe_hardware)
    _require_same(parts, "binaries", lambda part: f"binary {part.context['binary_hash']}")
    for same in group(parts, lambda part: part.run.problem).values():
        _require_same(same, "sets of Python files", lambda part: f"python_hash {part.run.python_hash}")
    _require_same(parts, "plans", _describe_plan)
    _require_same(parts, "input files", lambda part: f"checksum {part.context.get('input_checksum')}")
    _require_same_data(part.run for part in parts)
    if len(drivers := {part.context["gpu"]["driver"] for part in parts if part.context["gpu"]}) > 1:
        warn(f"the shards ran on different drivers: {', '.join(sorted(drivers))}")
    return parts


def _read_part(path: Path) -> Part:
    run = documents.read(path)
    context, rows = run.stored["context"], run.stored["benchmarks"] + run.stored["unmeasured"]
    if run.shard is None:
        raise InputError(f"{path}: not a shard; only runs of `tally bench --shard I/N` can be merged")
    checked = documents.check(documents.escaped(context, path), ShardContext, path, "context")
    index, count = map(int, checked.shard.split("/"))
    plan = dict(zip(context["plan"]["cells"], checked.plan.shards, strict=True))
    for row in rows:
        if plan.get(row["name"]) != index:
            raise InputError(f"{path}: {row['name']} is not in the plan of shard {checked.shard}")
    return Part(run, context, rows, index, count, plan)


def _describe_hardware(part: Part) -> str:
    run = part.run
    gpu = run.gpu_model or "no GPU"
    if run.gpu and run.gpu.mig:  # Slices of different sizes may have the same model name.
        gpu += f" (MIG, {run.gpu.multiprocessors} SMs)"
    return f"{run.cpu.model}, {run.cpu.threads} threads, {gpu}"


def _describe_plan(part: Part) -> str:
    matrix, digest = part.context["matrix"], part.context["plan"]["hash"]
    return f"matrix {matrix}, {len(part.plan)} cells in {part.count} shards, plan {digest}"


def _require_same(parts: Sequence[Part], what: str, describe: Callable[[Part], str]) -> None:
    if len(groups := group(parts, describe)) > 1:
        lines = "".join(
            f"\n  {kind}: {' '.join(dict.fromkeys(str(part.run.path.parent) for part in same))}"
            for kind, same in groups.items()
        )
        raise InputError(
            f"the shards are from {len(groups)} {what}. Remove the odd ones' folders and run them again, "
            "or merge each group apart:" + lines
        )


def _require_same_data(runs: Iterable[Run]) -> None:
    """Each node reads real data from its own disk, so the copies may differ."""
    seen: dict[tuple[str, str], tuple[str, Path]] = {}
    for run in runs:
        for cell in (cell for cell in run.cells if isinstance(cell, Measured)):
            data = f"{cell.dataset} {dict(cell.params)} of {cell.size} bytes"
            checksum, path = seen.setdefault((run.problem, data), (cell.input_checksum, run.path))
            if checksum != cell.input_checksum:
                raise InputError(f"{path} and {run.path} ran on different data for {data}")
