"""A trial is one comparison of cells that tests a claim. This finds the trials in a run."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from tally_report.analysis import speedup
from tally_report.analysis.answers import find as find_answer
from tally_report.analysis.speedup import Ratio
from tally_report.results import Cell, Input, Run, feeds, group, is_ranked, labels
from tally_report.selection import comparable
from tally_report.text import units

# What distinguishes a trial from the others of its claim, such as {"the data": "zipf"}.
Case = dict[str, str]
DATA = "the data"
MIN_SIZE = 2**20  # A smaller input mostly times a launch, which no claim is about.
SIZE_SLACK = 4  # An input may be this many times smaller than the size that a claim names.


@dataclass(frozen=True)
class Trial:
    case: Case
    cells: tuple[Cell, ...]  # those that the run has
    ratio: Ratio | None  # None unless all the cells that it needs are ranked
    why_missing: str = ""  # why there is no ratio
    refutes: bool = False  # whether that reason itself counts against the claim


@dataclass(frozen=True)
class Selector:
    """A variant by name, or a back end's champion, at its default tuning."""

    name: str | None = None
    backend: str = field(default="cuda", kw_only=True)  # used only without a name
    feed: str = field(default=feeds.RESIDENT, kw_only=True)
    threads: int | None = field(default=None, kw_only=True)  # None for the most that it ran with

    def cells(self, run: Run | None) -> dict[tuple[Input, int], Cell]:
        """By input and size."""
        found = [cell for cell in (run.cells if run else ()) if self._accepts(cell) and cell.size >= MIN_SIZE]
        threads = self.threads or max((cell.threads for cell in found), default=0)
        return {(c.input, c.size): c for c in comparable(c for c in found if c.threads == threads)}

    def _accepts(self, cell: Cell) -> bool:
        named = (
            cell.variant.name == self.name if self.name else cell.champion and cell.backend == self.backend
        )
        return named and cell.feed == self.feed and cell.default_tuning

    def __str__(self) -> str:
        return self.name or f"the {labels.PROCESSORS[self.backend]} champion"


@dataclass(frozen=True)
class Comparison:
    """The subject's speed over the baseline's: at `size` if both are ranked there, else at their largest."""

    subject: Selector
    baseline: Selector
    size: int | None = None

    def once(self, run: Run | None, case: Case | None = None) -> Trial:
        """One trial: on the input of the problem's answer if that gives a ratio, else on any."""
        usual = {cell.input for cell in find_answer(run).cells} if run else set()
        trials = self._by_input(run)
        ordered = sorted(trials, key=lambda key: (trials[key].ratio is None, key not in usual))
        trial = trials[ordered[0]] if ordered else self._trial(None, None)
        return replace(trial, case=case or {})

    def by_dataset(self, run: Run | None) -> list[Trial]:
        """One trial per dataset, at the default params or else at whichever the run has."""
        trials = self._by_input(run)
        usual = [key for key in trials if run and set(key[1]) <= set(run.default_params)] or list(trials)
        cases = {key: {DATA: key[0]} for key in usual}
        return self._cases(run, trials, cases)

    def by_param(self, run: Run | None, param: str, axis: str) -> list[Trial]:
        """One trial per value of the param, on the default dataset."""
        trials = self._by_input(run)
        values = {key: dict(key[1]).get(param) for key in trials if run and key[0] == run.default_dataset}
        swept = sorted((value, key) for key, value in values.items() if isinstance(value, int | float))
        return self._cases(run, trials, {key: {axis: f"{units.trimmed(v)} {param}"} for v, key in swept})

    def _cases(self, run: Run | None, trials: dict[Input, Trial], cases: dict[Input, Case]) -> list[Trial]:
        """Skips any input for which the matrix lacks one of the two compared variants."""
        found = [
            replace(trials[key], case=case) for key, case in cases.items() if len(trials[key].cells) == 2
        ]
        return found or [self.once(run)]

    def _by_input(self, run: Run | None) -> dict[Input, Trial]:
        subjects, baselines = (
            {key: cell for key, cell in side.cells(run).items() if cell.size * SIZE_SLACK >= (self.size or 0)}
            for side in (self.subject, self.baseline)
        )
        found = {}
        for key, cells in group([*subjects.values(), *baselines.values()], lambda cell: cell.input).items():
            sizes = sorted({cell.size for cell in cells}, key=lambda size: (size != self.size, -size))
            trials = [self._trial(subjects.get((key, size)), baselines.get((key, size))) for size in sizes]
            found[key] = min(trials, key=lambda trial: (trial.ratio is None, -len(trial.cells)))
        return found

    def _trial(self, subject: Cell | None, baseline: Cell | None) -> Trial:
        return speed_trial({}, (str(self.subject), subject), (str(self.baseline), baseline))


def speed_trial(case: Case, subject: tuple[str, Cell | None], baseline: tuple[str, Cell | None]) -> Trial:
    """Each side is a cell, with the words that name it if it is missing."""
    one, other = subject[1], baseline[1]
    cells = tuple(cell for cell in (one, other) if cell)
    if is_ranked(one) and is_ranked(other):
        return Trial(case, cells, speedup.of(one, other))
    return Trial(case, cells, None, explain_missing([subject, baseline]))


def explain_missing(sides: Iterable[tuple[str, Cell | None]]) -> str:
    return ", ".join(
        dict.fromkeys(f"{name}: {labels.short_status(cell)}" for name, cell in sides if not is_ranked(cell))
    )
