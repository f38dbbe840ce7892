"""The cells behind a published run's headlines, and the matrix that repeats them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from tally_report import load
from tally_report.errors import InputError
from tally_report.results import Cell, Input, Measured, Run, feeds, is_ranked
from tally_report.selection import comparable, select_largest_feeds

# Divisors of the headline's size. The smaller sizes are used where it needs too much memory or time.
DIVISORS = (64, 4, 1)
# In seconds: `budget` for a cell's first six samples, and `refine` for further ones.
CHAMPION_BUDGET = {"budget": 10, "refine": 0.5}
RIVAL_BUDGET = {"budget": 4, "refine": 0.1}


@dataclass(frozen=True)
class Headline:
    run: Run
    input: Input
    sizes: tuple[int, ...]  # rising
    cells: tuple[Measured, ...]


def read(published: Path, problems: Sequence[str]) -> list[Headline]:
    """The headlines of the named problems, or of all if none is named."""
    runs = {run.problem: run for run in load.load_runs(published)}
    for problem in problems:
        if problem not in runs:
            raise InputError(f"{published} has no run of {problem}, only of: {', '.join(runs)}")
    return [_find(run) for run in runs.values() if not problems or run.problem in problems]


def _find(run: Run) -> Headline:
    """On the input that has the champions' feeds: the resident variants, and the champion's transfers."""
    champions = select_largest_feeds(replace(run, cells=tuple(cell for cell in run.cells if cell.champion)))
    alike = comparable(cell for cell in run.cells if champions and cell.input == champions[0].input)
    timed = [cell for cell in alike if is_ranked(cell) and _wanted(cell)]
    known = {cell.size for cell in timed if cell.champion}
    if not known:
        raise InputError(f"{run.path} has no timed champion, so it has no headline to reproduce")
    sizes = {
        max((size for size in known if size * part <= max(known)), default=min(known)) for part in DIVISORS
    }
    return Headline(run, timed[0].input, tuple(sorted(sizes)), tuple(c for c in timed if c.size in sizes))


def matrix(headline: Headline) -> dict[str, object]:
    """Small sizes and champions come first, in case the run is cut short.

    It picks variants by role, so that it still runs after one has been renamed.
    """
    dataset, params = headline.input
    groups: list[dict[str, object]] = []
    for size in headline.sizes:
        where: dict[str, object] = {"datasets": dataset, "params": dict(params), "sizes": size}
        used = feeds.in_order(cell.feed for cell in headline.cells if cell.size == size)
        groups.append(where | {"variants": "champion", "feeds": used} | CHAMPION_BUDGET)
        groups.append(where | {"feeds": feeds.RESIDENT} | RIVAL_BUDGET)
    return {"schema_version": 1, "problem": headline.run.problem, "groups": groups}


def _wanted(cell: Cell) -> bool:
    resident = cell.feed == feeds.RESIDENT and not cell.variant.python_peer
    return resident or (cell.champion and cell.feed in (feeds.COPY, feeds.PINNED_RING))
