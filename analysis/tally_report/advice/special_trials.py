"""The trials that are not simply one variant's speed over another's."""

from itertools import product

from tally_report.advice.trials import (
    DATA,
    MIN_SIZE,
    Comparison,
    Selector,
    Trial,
    explain_missing,
    speed_trial,
)
from tally_report.analysis.speedup import Ratio
from tally_report.analysis.study import Study
from tally_report.results import Measured, Run, feeds, group, is_ranked, labels

VARIANT = "the variant"
PROBLEM = "the problem"
TRANSFERS = {feeds.COPY: "a plain copy", feeds.PINNED_RING: "the pinned ring"}
LOOPS = {"the serial loop": Selector("serial"), "the CPU champion": Selector(backend="cpu")}


def float32_errors(run: Run | None) -> list[Trial]:
    """For each variant of ours that sums in float32 and each dataset, its largest error over its limit."""
    cells = [
        cell
        for cell in (run.cells if run else ())
        if cell.sums == "float32" and not cell.peer and cell.size >= MIN_SIZE
    ]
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
    for (feed, way), (loop, cpu) in product(TRANSFERS.items(), LOOPS.items()):
        whole = Comparison(cpu, Selector(feed=feed)).once(run, {"the transfer": way, "the CPU's code": loop})
        if whole.ratio is None:
            trials.append(whole)
            continue
        on_cpu, from_host = filter(is_ranked, whole.cells)
        kernel = Selector().cells(run).get((from_host.input, from_host.size))
        if not is_ranked(kernel):
            trials.append(
                Trial(whole.case, whole.cells, None, explain_missing([("the resident kernel", kernel)]))
            )
            continue
        ends = zip(
            (from_host.time_ns, *from_host.interval_ns),
            (on_cpu.time_ns, *on_cpu.interval_ns[::-1]),
            strict=True,
        )
        value, low, high = (max(0, gpu_ns - kernel.time_ns) / cpu_ns for gpu_ns, cpu_ns in ends)
        doubt = on_cpu.doubt(from_host)
        ratio = Ratio(value, low / doubt, high * doubt)
        trials.append(Trial(whole.case, (from_host, kernel, on_cpu), ratio))
    return trials


def threading(study: Study) -> list[Trial]:
    """All threads over one, for each CPU champion, which has the best chance to saturate memory."""
    trials = []
    for run in study.runs:
        trial = Comparison(Selector(backend="cpu"), Selector(backend="cpu", threads=1)).once(
            run, {PROBLEM: labels.words(run.problem)}
        )
        if trial.ratio and len({cell.threads for cell in trial.cells}) == 1:
            trial = Trial(trial.case, trial.cells[:1], None, "the CPU champion ran on one thread only")
        trials.append(trial)
    return trials


def blocks(study: Study, subject: int, baseline: int) -> list[Trial]:
    """Each variant that ran with both block sizes on one input, at the largest size where it did."""
    trials = {}
    for run in study.runs:
        # In Triton a block counts items, not threads.
        cells = [
            c for c in run.cells if c.language == "c++" and c.feed == feeds.RESIDENT and c.size >= MIN_SIZE
        ]
        places = group(
            sorted(cells, key=lambda cell: (cell.variant.name, cell.size)),
            lambda c: (c.variant.name, c.input, c.size, tuple(t for t in c.tuning if t[0] != "block")),
        )
        for (name, *_), same in places.items():
            by_block = {dict(cell.tuning).get("block"): cell for cell in same}
            if subject in by_block and baseline in by_block:
                sides = ((f"block={block}", by_block[block]) for block in (subject, baseline))
                label = f"{name} in {labels.words(run.problem)}"
                trials[label] = speed_trial({VARIANT: label}, *sides)
    return list(trials.values()) or [Trial({}, (), None, "no variant ran with both block sizes")]
