"""Chooses the cells that can be compared: those that differ only in variant, dataset and size."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial

from tally_report.errors import NothingToDrawError
from tally_report.results import Cell, Key, Measured, Run, Settings, Variant, feeds, group, has_throughput


def shared_sizes(cells: Iterable[Cell]) -> list[int]:
    """The sizes that have a measurement, and cells on several inputs."""
    return sorted(
        size
        for size, same in group(cells, lambda cell: cell.size).items()
        if len({cell.input for cell in same}) > 1 and any(isinstance(cell, Measured) for cell in same)
    )


@dataclass(frozen=True)
class Selection:
    """At most one cell for each variant, dataset and size, all on one feed."""

    run: Run
    feed: str
    dataset: str  # the headline dataset
    cells: tuple[Cell, ...]
    # The cells that differ from `cells` only in a string param, such as a search's needle.
    alternatives: tuple[Cell, ...] = ()

    @property
    def largest_size(self) -> int:
        """The largest at which the headline dataset was measured."""
        return max(c.size for c in self.cells if c.dataset == self.dataset and isinstance(c, Measured))

    @property
    def on_feed(self) -> list[Cell]:
        """All the run's cells on this feed, whatever their params, tuning and threads."""
        return [cell for cell in self.run.cells if cell.feed == self.feed]

    def at(self, size: int) -> list[Cell]:
        return [cell for cell in self.cells if cell.size == size]

    def ranked(self) -> list[tuple[Variant, Cell | None]]:
        """The feed's variants with their largest headline cells: `ok` ones by throughput, then the rest."""
        cells = {cell.variant: cell for cell in self.at(self.largest_size) if cell.dataset == self.dataset}

        def place(variant: Variant) -> tuple[int, float]:
            cell = cells.get(variant)
            if isinstance(cell, Measured):
                return (0, -cell.bytes_per_second) if cell.status == "ok" else (1, 0)
            return (2, 0) if cell else (3, 0)

        here = {cell.variant for cell in self.on_feed}
        variants = [variant for variant in self.run.variants if variant in here]
        return [(variant, cells.get(variant)) for variant in sorted(variants, key=place)]


def select(run: Run) -> Selection:
    """Takes the defaults where the run measured them, and otherwise what it measured most."""
    if not any(isinstance(cell, Measured) for cell in run.cells):
        statuses = Counter(cell.status for cell in run.cells)
        counts = ", ".join(f"{count} {status}" for status, count in sorted(statuses.items()))
        raise NothingToDrawError(f"the run has no measured cell ({counts or 'it is empty'})")

    feed, on_feed = _best_group(run.cells, lambda cell: cell.feed, lambda feed: feed == feeds.RESIDENT)

    # Params are settled for each dataset, since datasets of one problem may take different ones.
    with_params: list[Cell] = []
    alternatives: list[Cell] = []
    for cells in group(on_feed, lambda cell: cell.dataset).values():
        params, preferred = _best_group(cells, lambda cell: cell.params, partial(_closeness_to_default, run))
        with_params += preferred
        alternatives += [cell for cell in cells if _differ_only_in_strings(cell.params, params)]

    chosen = comparable(with_params)
    if not any(isinstance(cell, Measured) for cell in chosen):
        raise NothingToDrawError("no cell was measured with default tuning and the most threads")

    dataset, _ = _best_group(chosen, lambda cell: cell.dataset, lambda name: name == run.default_dataset)
    # A variant's row has one tuning, whichever column a cell is in.
    tunings = {(cell.variant, cell.tuning) for cell in chosen}
    alternatives = [
        cell for cell in alternatives if cell.default_tuning or (cell.variant, cell.tuning) in tunings
    ]
    return Selection(run, feed, dataset, tuple(chosen), tuple(comparable(alternatives)))


def select_fullest(selection: Selection) -> Selection:
    """The dataset with the most back ends at the headline's size. Ties go to the headline dataset."""
    timed = group(filter(has_throughput, selection.at(selection.largest_size)), lambda cell: cell.dataset)

    def score(name: str) -> tuple[int, bool, int]:
        return len({cell.backend for cell in timed[name]}), name == selection.dataset, len(timed[name])

    return replace(selection, dataset=max(timed, key=score, default=selection.dataset))


def select_sweep(selection: Selection) -> Selection:
    """The input that has a throughput at the most sizes. Ties go to the headline dataset."""
    cells = _richest_input(selection.run, selection.on_feed, selection.dataset)
    return Selection(selection.run, selection.feed, cells[0].dataset, tuple(cells))


def select_feeds(run: Run) -> list[Cell]:
    """At most one cell for each variant, feed and size, on the input that has the most feed cells."""
    return _richest_input(run, run.cells, run.default_dataset)


def select_largest_feeds(run: Run) -> list[Cell]:
    """Likewise, among the inputs that were fed at the largest size or, if none was fed, timed at it."""
    timed = list(filter(has_throughput, run.cells))
    fed = [cell for cell in timed if cell.feed != feeds.RESIDENT] or timed
    largest = max((cell.size for cell in fed), default=0)
    inputs = {cell.input for cell in fed if cell.size == largest}
    return _richest_input(run, [c for c in run.cells if c.input in inputs or not fed], run.default_dataset)


def _richest_input(run: Run, among: Iterable[Cell], usual_dataset: str) -> list[Cell]:
    """The comparable cells of the input with the most feed cells, or else with the most sizes."""

    def score(cells: list[Cell]) -> tuple[int, int, bool, int]:
        timed = {(cell.feed, cell.size) for cell in cells if has_throughput(cell)}
        fed, sizes = sum(feed != feeds.RESIDENT for feed, _ in timed), len({size for _, size in timed})
        return fed, sizes, cells[0].dataset == usual_dataset, _closeness_to_default(run, cells[0].params)

    return max(map(comparable, group(among, lambda cell: cell.input).values()), key=score, default=[])


def comparable(cells: Iterable[Cell]) -> list[Cell]:
    """Keeps each variant's default tuning (or else its most measured one), on the most threads."""
    chosen: list[Cell] = []
    for own in group(cells, lambda cell: (cell.variant, cell.feed)).values():
        tuned = [cell for cell in own if cell.default_tuning]
        tuned = tuned or _best_group(own, lambda cell: cell.tuning, lambda _: 0)[1]
        for by_threads in group(tuned, lambda cell: (cell.input, cell.size)).values():
            chosen.append(max(by_threads, key=lambda cell: cell.threads))
    return chosen


def _closeness_to_default(run: Run, params: Settings) -> int:
    """0 for the default params, and lower for each difference."""
    return -len(set(params) ^ set(run.default_params))


def _differ_only_in_strings(one: Settings, other: Settings) -> bool:
    """A string picks a kind of input, while a number is a point on a sweep."""
    differences = set(one) ^ set(other)
    return bool(differences) and all(isinstance(value, str) for _, value in differences)


def _best_group(
    cells: Iterable[Cell], key: Callable[[Cell], Key], preference: Callable[[Key], int]
) -> tuple[Key, list[Cell]]:
    """Picks a group: one with a measurement, then the highest preference, then the most measurements."""

    def score(item: tuple[Key, list[Cell]]) -> tuple[bool, int, int]:
        measured = sum(isinstance(cell, Measured) for cell in item[1])
        return measured > 0, preference(item[0]), measured

    return max(group(cells, key).items(), key=score)
