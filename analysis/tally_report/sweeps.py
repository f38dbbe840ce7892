"""Finds the numeric param that a run swept, such as a number of bins or a table's size."""

from collections import defaultdict
from dataclasses import dataclass

from tally_report.errors import NothingToDrawError
from tally_report.results import Cell, Settings, has_throughput
from tally_report.selection import Selection


@dataclass(frozen=True)
class Sweep:
    """The cells of one dataset whose params differ only in one number: all feeds, sizes and threads."""

    param: str
    dataset: str
    fixed: Settings  # the other params
    cells: tuple[Cell, ...]

    def value(self, cell: Cell) -> float:
        return float(dict(cell.params)[self.param])


def find(selection: Selection) -> Sweep:
    """The sweep with a throughput at the most values on the selection's feed. Ties go to the headline.

    A value of 0 or less is left out, since a logarithmic axis has no place for it.
    """
    found: dict[tuple[str, str, Settings], list[Cell]] = defaultdict(list)
    for cell in selection.run.cells:
        for name, value in cell.params:
            if not isinstance(value, str) and value > 0:
                fixed = tuple(param for param in cell.params if param[0] != name)
                found[name, cell.dataset, fixed].append(cell)

    def score(sweep: Sweep) -> tuple[int, bool]:
        timed = (cell for cell in sweep.cells if cell.feed == selection.feed and has_throughput(cell))
        return len(set(map(sweep.value, timed))), sweep.dataset == selection.dataset

    best = max((Sweep(*key, tuple(cells)) for key, cells in found.items()), key=score, default=None)
    if best is None or score(best)[0] < 2:
        raise NothingToDrawError("it needs a throughput at two values or more of a numeric param")
    return best
