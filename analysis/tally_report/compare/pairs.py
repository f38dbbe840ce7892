"""Reads the two sides, and finds each cell on both."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from pathlib import Path

from tally_report import load
from tally_report.errors import InputError
from tally_report.results import FAILED_STATUSES, Cell, Measured, Run, folders, group

WORST_FIRST = (*FAILED_STATUSES, "inaccurate", "ok", "skipped")


@dataclass(frozen=True, eq=False)
class Side:
    """One cell in each of a side's runs that has it."""

    runs: tuple[Run, ...]
    cells: tuple[Cell, ...]

    @cached_property
    def worst(self) -> Cell:
        return min(self.cells, key=lambda cell: WORST_FIRST.index(cell.status))

    @cached_property
    def measured(self) -> list[Measured]:
        return [cell for cell in self.cells if isinstance(cell, Measured)]

    @cached_property
    def log_medians(self) -> list[float]:
        return [log_time(statistics.median(cell.samples_ns)) for cell in self.measured]

    @cached_property
    def log_time(self) -> float:
        return statistics.fmean(self.log_medians)

    @property
    def time_ns(self) -> float | None:
        """The median of the samples; over several runs, the geometric mean of those."""
        return math.exp(self.log_time) if self.measured else None


@dataclass(frozen=True, eq=False)
class Pair:
    problem: str
    cell: Cell  # As B has it, if it does.
    a: Side | None
    b: Side | None

    @cached_property
    def timed(self) -> tuple[Side, Side] | None:
        """Both sides, if both have times for the same input."""
        if not (self.a and self.b and self.a.measured and self.b.measured):
            return None
        first, *others = self.a.measured + self.b.measured
        return None if any(map(first.has_other_input, others)) else (self.a, self.b)

    @property
    def overlaps(self) -> bool | None:
        """Whether each recorded interval of A meets each of B. None unless all are of the wall clock."""
        if not self.timed or any(cell.clock == "events" for side in self.timed for cell in side.measured):
            return None
        a, b = ([cell.interval_ns for cell in side.measured] for side in self.timed)
        return all(max(one[0], other[0]) <= min(one[1], other[1]) for one, other in product(a, b))

    @property
    def launched_differently(self) -> bool:
        """Whether some of its times are of a CUDA graph and some of plain launches."""
        return len({cell.graph for side in self.timed or () for cell in side.measured}) > 1


def log_time(nanoseconds: float) -> float:
    """A call too short for the clock counts as 1 ns."""
    return math.log(max(nanoseconds, 1))


def read_sides(a: Path, b: Path) -> tuple[list[Run], list[Run]]:
    """If one side is a file, only the same problem's run of the other side is used."""
    runs_a, runs_b = _read_side(a), _read_side(b)
    if a.is_dir() and not b.is_dir():
        runs_a = [run for run in runs_a if run.problem == runs_b[0].problem]
    if b.is_dir() and not a.is_dir():
        runs_b = [run for run in runs_b if run.problem == runs_a[0].problem]
    return runs_a, runs_b


def match(runs_a: Sequence[Run], runs_b: Sequence[Run]) -> list[Pair]:
    """Joins cells by name, or by their other axes if the default tuning in the name has changed."""
    a, b = _by_name(runs_a), _by_name(runs_b)
    defaults = {_untuned(side): side for side in a.values() if side.worst.default_tuning}
    pairs = []
    for key, side in b.items():
        before = a.get(key) or (defaults.get(_untuned(side)) if side.worst.default_tuning else None)
        pairs.append(Pair(side.runs[0].problem, side.worst, before, side))
    taken = {pair.a for pair in pairs}
    return pairs + [Pair(one.runs[0].problem, one.worst, one, None) for one in a.values() if one not in taken]


def _read_side(path: Path) -> list[Run]:
    """A file, a folder of results, or a folder of such folders, which are repeats of one run."""
    places = [path]
    if path.is_dir() and not _holds_results(path):
        inner = [one for one in folders.entries(path) if one.is_dir() and not one.name.startswith(".")]
        places = list(filter(_holds_results, inner)) or places
    for place in filter(Path.is_dir, places):
        for journal, file in folders.journals(place).items():
            if file.exists():  # It is older than the run that was meant, and may even be the other side.
                raise InputError(
                    f"{file} is from before the unfinished run in {journal.name}; "
                    "finish that with `tally bench --resume`, or delete it"
                )
    runs = [run for place in places for run in load.load_runs(place)]
    binaries: dict[str, Run] = {}
    for run in runs:
        first = binaries.setdefault(run.problem, run)
        if (first.binary_hash, first.python_hash) != (run.binary_hash, run.python_hash):
            raise InputError(
                f"{first.path} and {run.path} are from two binaries or sets of Python files, "
                "so they are not repeats of one run"
            )
    load.warn_of_partial(runs)
    return runs


def _holds_results(folder: Path) -> bool:
    return bool(folders.journals(folder)) or any(map(folders.is_results_file, folders.entries(folder)))


def _by_name(runs: Sequence[Run]) -> dict[object, Side]:
    found = group(((run, c) for run in runs for c in run.cells), lambda each: (each[0].problem, each[1].name))
    return {key: Side(*zip(*same, strict=True)) for key, same in found.items()}


def _untuned(side: Side) -> object:
    return side.runs[0].problem, side.worst.place, side.worst.threads
