"""How far a GPU variant's result on uniform data is from its results on the other datasets."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations

from tally_report.analysis import speedup
from tally_report.analysis.study import Study
from tally_report.paper import cells
from tally_report.results import Measured, Run, group, is_ranked, labels
from tally_report.text import prose, units

UNIFORM = ("uniform", "random", "dna")  # The datasets whose items are all equally likely.
FACTOR = 2  # A change of speed that would mislead a reader.


@dataclass(frozen=True)
class Shift:
    """A variant's correct cell on the baseline, and a cell that differs from it only in the dataset."""

    run: Run
    base: Measured
    other: Measured

    @property
    def ratio(self) -> float:
        return self.other.bytes_per_second / self.base.bytes_per_second

    @property
    def entrant(self) -> tuple[str, str]:
        return self.run.problem, self.base.variant_name


def of(study: Study) -> dict[str, str]:
    # A baseline that is not uniform has a row in the table, but says nothing about uniform data.
    found = [shift for run in study.runs for shift in _shifts(run) if shift.base.dataset in UNIFORM]
    correct = _correct(found)
    return {
        "large": units.size(cells.LARGE),
        "skew": _summary(correct),
        "skew-extremes": _extremes(correct),
        "skew-order": _order(correct),
        "skew-accuracy": _accuracy(found),
    }


def rows(study: Study) -> Iterator[list[str]]:
    for run in study.runs:
        if shifts := _correct(_shifts(run)):
            lowest, highest = _ends(shifts)
            champion = [shift.ratio for shift in shifts if shift.base.champion]
            reversed_pairs, pairs = _reversals(shifts)
            yield [
                labels.title(run),
                lowest.base.dataset,
                *(
                    f"{units.times(end.ratio)}, {end.base.variant_name} on {end.other.dataset}"
                    for end in (lowest, highest)
                ),
                prose.span(champion, units.times) if champion else "not run",
                f"{reversed_pairs} of {pairs}",
            ]


def _shifts(run: Run) -> list[Shift]:
    timed = [cell for cell in cells.resident(run, "cuda") if cell.size >= cells.LARGE]
    datasets = {cell.dataset for cell in timed}
    baseline = next((name for name in UNIFORM if name in datasets), run.default_dataset)
    return [
        Shift(run, base, other)
        for same in group(
            timed, lambda c: (c.variant, c.size, labels.unusual(c.params, run.default_params))
        ).values()
        for base in same
        if base.dataset == baseline and is_ranked(base)
        for other in same
        if other.dataset != baseline
    ]


def _correct(shifts: Iterable[Shift]) -> list[Shift]:
    return [shift for shift in shifts if is_ranked(shift.other)]


def _ends(shifts: Sequence[Shift]) -> tuple[Shift, Shift]:
    ordered = sorted(shifts, key=lambda shift: shift.ratio)
    return ordered[0], ordered[-1]


def _reversals(shifts: Sequence[Shift]) -> tuple[int, int]:
    """Of the pairs of variants in which one wins on the baseline: how many it loses elsewhere, and all."""
    decided, reversed_pairs = set(), set()
    for same in group(
        shifts, lambda shift: (shift.run.problem, shift.other.input, shift.other.size)
    ).values():
        for winner, loser in permutations(same, 2):
            if speedup.of(winner.base, loser.base).wins:
                pair = frozenset((winner.entrant, loser.entrant))
                decided.add(pair)
                if speedup.of(winner.other, loser.other).loses:
                    reversed_pairs.add(pair)
    return len(reversed_pairs), len(decided)


def _count(shifts: Iterable[Shift]) -> int:
    return len({shift.entrant for shift in shifts})


def _summary(shifts: Sequence[Shift]) -> str:
    if not shifts:
        return "No GPU variant was timed on both uniform and other data."
    slower = _count(shift for shift in shifts if shift.ratio <= 1 / FACTOR)
    lowest, _ = _ends(shifts)
    text = (
        f"Uniform data overstates the speed of {slower or 'none'} of "
        f"{labels.counted(_count(shifts), 'GPU implementation')} by {units.times(FACTOR)} or more"
    )
    return f"{text}, and at worst by {units.times(1 / lowest.ratio)}." if slower else f"{text}."


def _extremes(shifts: Sequence[Shift]) -> str:
    if not shifts:
        return ""
    faster = _count(shift for shift in shifts if shift.ratio >= FACTOR)
    text = f"It understates that of {faster or 'none'} by {units.times(FACTOR)} or more."
    if real := [shift for shift in shifts if shift.other.repeated]:
        lowest, _ = _ends(real)
        text += (
            f" On the repeated real data alone, the lowest ratio is {units.times(lowest.ratio)}, for "
            f"{lowest.base.variant_name} on {cells.place(lowest.run, lowest.other)}."
        )
    return text


def _order(shifts: Sequence[Shift]) -> str:
    reversed_pairs, pairs = _reversals(shifts)
    if not pairs:
        return ""
    return (
        f"Of {labels.counted(pairs, 'pair')} with a winner on uniform data, another dataset "
        f"reverses {reversed_pairs or 'none'}."
    )


def _accuracy(shifts: Sequence[Shift]) -> str:
    failing = [shift for shift in shifts if not is_ranked(shift.other)]
    if not failing:
        return "No variant that meets its error limit on uniform data was seen to miss it on other data."
    parts = [
        f"{prose.listing(sorted(shift.base.variant_name for shift in same))} in {labels.words(problem)}"
        for problem, same in group(failing, lambda shift: shift.run.problem).items()
    ]
    return f"The error limit is met on uniform data and missed on other data by {', and by '.join(parts)}."
