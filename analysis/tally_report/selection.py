"""Chooses the cells that can be compared: those that differ only in variant, dataset and size."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import TypeGuard, TypeVar

from tally_report.errors import NothingToDrawError
from tally_report.results import Cell, Measured, Run, Settings, Variant

Key = TypeVar("Key", bound=Hashable)
Item = TypeVar("Item", bound=Cell)


def group(cells: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    """Groups in order of first appearance."""
    groups = defaultdict(list)
    for cell in cells:
        groups[key(cell)].append(cell)
    return dict(groups)


def has_throughput(cell: Cell | None) -> TypeGuard[Measured]:
    return isinstance(cell, Measured) and cell.has_throughput


@dataclass(frozen=True)
class Selection:
    """At most one cell for each variant, dataset and size, all on one feed."""

    run: Run
    feed: str
    dataset: str  # the headline dataset
    cells: tuple[Cell, ...]

    @property
    def headline(self) -> list[Cell]:
        return [cell for cell in self.cells if cell.dataset == self.dataset]

    @property
    def largest_size(self) -> int:
        """The largest at which the headline dataset was measured."""
        return max(cell.size for cell in self.headline if isinstance(cell, Measured))

    @property
    def sizes_with_several_datasets(self) -> list[int]:
        return sorted(
            size
            for size, cells in group(self.cells, lambda cell: cell.size).items()
            if len({cell.dataset for cell in cells}) > 1 and any(isinstance(cell, Measured) for cell in cells)
        )

    def at(self, size: int) -> list[Cell]:
        return [cell for cell in self.cells if cell.size == size]

    def ranked(self) -> list[tuple[Variant, Cell | None]]:
        """Every variant with its largest headline cell: the `ok` ones by throughput, then the rest."""
        cells = {cell.variant: cell for cell in self.at(self.largest_size) if cell.dataset == self.dataset}

        def place(variant: Variant) -> tuple[int, float]:
            cell = cells.get(variant)
            if isinstance(cell, Measured):
                return (0, -cell.bytes_per_second) if cell.status == "ok" else (1, 0)
            return (2, 0) if cell else (3, 0)

        return [(variant, cells.get(variant)) for variant in sorted(self.run.variants, key=place)]


def select(run: Run) -> Selection:
    """Takes the defaults where the run measured them, and otherwise what it measured most."""
    if not any(isinstance(cell, Measured) for cell in run.cells):
        statuses = Counter(cell.status for cell in run.cells)
        counts = ", ".join(f"{count} {status}" for status, count in sorted(statuses.items()))
        raise NothingToDrawError(f"the run has no measured cell ({counts or 'it is empty'})")

    feed, on_feed = _prefer(run.cells, lambda cell: cell.feed, lambda feed: feed == "resident")

    # Params are settled for each dataset, since datasets of one problem may take different ones.
    def nearness(params: Settings) -> int:
        return -len(set(params) ^ set(run.default_params))

    with_params: list[Cell] = []
    for cells in group(on_feed, lambda cell: cell.dataset).values():
        with_params += _prefer(cells, lambda cell: cell.params, nearness)[1]

    chosen: list[Cell] = []
    for cells in group(with_params, lambda cell: cell.variant).values():
        tuned = [cell for cell in cells if cell.default_tuning]
        tuned = tuned or _prefer(cells, lambda cell: cell.tuning, lambda _: 0)[1]
        for rivals in group(tuned, lambda cell: (cell.dataset, cell.size)).values():
            chosen.append(max(rivals, key=lambda cell: cell.threads))
    if not any(isinstance(cell, Measured) for cell in chosen):
        raise NothingToDrawError("no cell was measured with default tuning and the most threads")

    dataset, _ = _prefer(chosen, lambda cell: cell.dataset, lambda name: name == run.default_dataset)
    return Selection(run, feed, dataset, tuple(chosen))


def _prefer(
    cells: Iterable[Cell], key: Callable[[Cell], Key], merit: Callable[[Key], int]
) -> tuple[Key, list[Cell]]:
    """The group that has a measurement, then the most merit, then the most measurements."""

    def score(item: tuple[Key, list[Cell]]) -> tuple[bool, int, int]:
        measured = sum(isinstance(cell, Measured) for cell in item[1])
        return measured > 0, merit(item[0]), measured

    return max(group(cells, key).items(), key=score)
