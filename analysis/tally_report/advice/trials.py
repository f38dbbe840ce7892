"""A trial is one comparison of cells that tests a claim. This finds the trials in a run."""

from dataclasses import dataclass, field, replace
from itertools import product

from tally_report.analysis import answers, speedup
from tally_report.analysis.speedup import Ratio
from tally_report.analysis.study import Study
from tally_report.results import Cell, Input, Measured, Run, feeds, group, is_ranked, labels
from tally_report.selection import comparable
from tally_report.text import units

# What distinguishes a trial from the others of its claim, such as {"the data": "zipf"}.
Case = dict[str, str]
DATA, VARIANT, PROBLEM = "the data", "the variant", "the problem"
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
        found = [
            c
            for c in (run.cells if run else ())
            if c.feed == self.feed and c.default_tuning and c.size >= MIN_SIZE
            if (c.variant.name == self.name if self.name else c.champion and c.backend == self.backend)
        ]
        threads = self.threads or max((cell.threads for cell in found), default=0)
        return {(c.input, c.size): c for c in comparable(c for c in found if c.threads == threads)}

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
        usual = {cell.input for cell in answers.find(run).cells} if run else set()
        trials = self._by_input(run)
        ordered = sorted(trials, key=lambda key: (trials[key].ratio is None, key not in usual))
        trial = trials[ordered[0]] if ordered else self._trial(None, None)
        return replace(trial, case=case or {})

    def by_dataset(self, run: Run | None) -> list[Trial]:
        """One trial per dataset, at the default params or else at whichever the run has."""
        trials = self._by_input(run)
        usual = [key for key in trials if run and set(key[1]) <= set(run.default_params)] or list(trials)
        return self._cases(run, trials, {key: {DATA: key[0]} for key in usual})

    def by_param(self, run: Run | None, param: str, axis: str) -> list[Trial]:
        """One trial per value of the param, on the default dataset."""
        trials = self._by_input(run)
        values = {key: dict(key[1]).get(param) for key in trials if run and key[0] == run.default_dataset}
        swept = sorted((value, key) for key, value in values.items() if isinstance(value, int | float))
        return self._cases(run, trials, {key: {axis: f"{units.trimmed(v)} {param}"} for v, key in swept})

    def _cases(self, run: Run | None, trials: dict[Input, Trial], cases: dict[Input, Case]) -> list[Trial]:
        """Skips any input for which the matrix lacks one of the two compared variants."""
        found = [replace(trials[k], case=case) for k, case in cases.items() if len(trials[k].cells) == 2]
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
    missing = (f"{name}: {labels.short_status(c)}" for name, c in (subject, baseline) if not is_ranked(c))
    return Trial(case, cells, None, ", ".join(dict.fromkeys(missing)))


def float32_errors(run: Run | None) -> list[Trial]:
    """For each variant of ours that sums in float32 and each dataset, its largest error over its limit."""
    ours = (cell for cell in (run.cells if run else ()) if not cell.peer)
    cells = [cell for cell in ours if cell.sums == "float32" and cell.size >= MIN_SIZE]
    trials = []
    for (name, dataset), same in sorted(group(cells, lambda cell: (cell.variant.name, cell.dataset)).items()):
        case = {VARIANT: name, DATA: dataset}
        checked = [cell for cell in same if isinstance(cell, Measured) and cell.error_limit > 0]
        if wrong := [cell for cell in same if cell.status == "wrong"]:
            trials.append(Trial(case, (wrong[0],), None, f"{name}: wrong", refutes=True))
        elif checked:
            worst = max(checked, key=lambda cell: (cell.error, cell.size))
            share = worst.error / worst.error_limit
            trials.append(Trial(case, (worst,), Ratio(share, share, share)))
    return trials or [Trial({}, (), None, "no float32 variant was timed")]


def transfers(run: Run | None) -> list[Trial]:
    """The time from host memory less the kernel's, over the time of the whole job on the CPU."""
    trials = []
    ways = {feeds.COPY: "a plain copy", feeds.PINNED_RING: "the pinned ring"}
    loops = {"the serial loop": Selector("serial"), "the CPU champion": Selector(backend="cpu")}
    for (feed, way), (loop, cpu) in product(ways.items(), loops.items()):
        whole = Comparison(cpu, Selector(feed=feed)).once(run, {"the transfer": way, "the CPU's code": loop})
        trials.append(_less_the_kernel(whole, run) if whole.ratio else whole)
    return trials


def _less_the_kernel(whole: Trial, run: Run | None) -> Trial:
    on_cpu, from_host = filter(is_ranked, whole.cells)
    kernel = Selector().cells(run).get((from_host.input, from_host.size))
    if not is_ranked(kernel):
        return Trial(whole.case, whole.cells, None, f"the resident kernel: {labels.short_status(kernel)}")
    value, low, high = (max(0, ns - kernel.time_ns) for ns in (from_host.time_ns, *from_host.interval_ns))
    (cpu_low, cpu_high), doubt = on_cpu.interval_ns, on_cpu.doubt(from_host)
    ratio = Ratio(value / on_cpu.time_ns, low / cpu_high / doubt, high / cpu_low * doubt)
    return Trial(whole.case, (from_host, kernel, on_cpu), ratio)


def threading(study: Study) -> list[Trial]:
    """All threads over one, for each CPU champion, which has the best chance to saturate memory."""
    comparison, trials = Comparison(Selector(backend="cpu"), Selector(backend="cpu", threads=1)), []
    for run in study.runs:
        trial = comparison.once(run, {PROBLEM: labels.words(run.problem)})
        if trial.ratio and len({cell.threads for cell in trial.cells}) == 1:
            trial = Trial(trial.case, trial.cells[:1], None, "the CPU champion ran on one thread only")
        trials.append(trial)
    return trials


def blocks(study: Study, subject: int, baseline: int) -> list[Trial]:
    """Each variant that ran with both block sizes on one input, at the largest size where it did."""
    trials = {}
    for run in study.runs:
        # In Triton a block counts items, not threads.
        resident = (c for c in run.cells if c.feed == feeds.RESIDENT and c.size >= MIN_SIZE)
        cells = sorted((c for c in resident if c.language == "c++"), key=lambda c: (c.variant.name, c.size))
        places = group(cells, lambda c: (*c.place, tuple(t for t in c.tuning if t[0] != "block")))
        for (name, *_), same in places.items():
            by_block = {dict(cell.tuning).get("block"): cell for cell in same}
            if subject in by_block and baseline in by_block:
                sides = ((f"block={block}", by_block[block]) for block in (subject, baseline))
                label = f"{name} in {labels.words(run.problem)}"
                trials[label] = speed_trial({VARIANT: label}, *sides)
    return list(trials.values()) or [Trial({}, (), None, "no variant ran with both block sizes")]
