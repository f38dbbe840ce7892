"""Chooses cells by problem, variant, dataset and so on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from msgspec.structs import replace

from tally_report.errors import InputError
from tally_report.results import Cell, Run


@dataclass(frozen=True)
class Filter:
    """A cell must match one value of each field that is not empty."""

    problem: Sequence[str] = ()
    variant: Sequence[str] = ()
    backend: Sequence[str] = ()
    dataset: Sequence[str] = ()
    feed: Sequence[str] = ()
    threads: Sequence[int] = ()
    min_size: int = 0
    max_size: int | None = None

    def accepts(self, problem: str, cell: Cell) -> bool:
        roles = ["champion"] * cell.champion + ["peer"] * cell.peer
        return (
            _matches(self.problem, problem)
            and _matches(self.variant, cell.variant.name, *roles)
            and _matches(self.backend, cell.backend)
            and _matches(self.dataset, cell.dataset)
            and _matches(self.feed, cell.feed)
            and (not self.threads or cell.threads in self.threads)
            and cell.size >= self.min_size
            and (self.max_size is None or cell.size <= self.max_size)
        )

    def keep(self, run: Run) -> Run:
        cells = tuple(cell for cell in run.cells if self.accepts(run.problem, cell))
        return replace(run, cells=cells, filtered=len(cells) < len(run.cells))

    def apply(self, runs: Iterable[Run], source: Path) -> list[Run]:
        """The runs that have accepted cells, with only those. Raises if there is none."""
        found = [run for run in map(self.keep, runs) if run.cells]
        if not found:
            raise InputError(f"{source} has no cell{'' if self == Filter() else ' that the flags choose'}")
        return found


def _matches(patterns: Sequence[str], *names: str) -> bool:
    return not patterns or any(
        name == pattern or fnmatchcase(name, pattern) for pattern in patterns for name in names
    )
