"""Sentences on what a results folder lacks, and on what makes it less reliable."""

import math
from collections import Counter
from collections.abc import Callable, Iterable

from tally_report.analysis import speedup
from tally_report.analysis.study import Study
from tally_report.results import FAILED_STATUSES, Measured, Run, Unmeasured, feeds, group, is_ranked, labels
from tally_report.text import prose, units

MAX_REASONS = 4
UNCACHED_BYTES = 2**28  # From this size a cell is limited by memory, which is what a ceiling measures.


def sentences(study: Study) -> list[str]:
    return [
        *_missing_runs(study),
        *_failures(study),
        *_skips(study),
        *_low_ceilings(study),
        *_throttling(study),
    ]


def _missing_runs(study: Study) -> list[str]:
    def where(runs: Iterable[Run], lacks: Callable[[Run], bool], what: str) -> list[str]:
        problems = {run.problem for run in runs if lacks(run)}
        if not problems:
            return []
        everywhere = len(problems) == len(study.runs) > 1
        named = "every problem" if everywhere else prose.listing(map(labels.words, sorted(problems)))
        return [f"{what}: {named}."]

    found = [f"{run.path.name} is {run.partial}." for run in study.runs if run.partial]
    found += where(study.runs, lambda run: run.gpu_model is None, "Run without a GPU")
    found += where(study.runs, lambda run: run.matrix != "full", "Not a run of the full matrix")
    found += where(study.runs, _has_idle_threads, "No CPU cell ran on all threads")
    found += where(
        study.runs,
        lambda run: not any(cell.variant.python_peer and is_ranked(cell) for cell in run.cells),
        "No Python peer was timed",
    )
    found += where(
        study.runs,
        lambda run: any(is_ranked(cell) and cell.lacks_rounds for cell in run.cells),
        "Wall-clock cells that were not sampled in rounds",
    )
    found += where(study.stale, lambda _: True, "Measured from other sources than the present ones")
    if len(study.machines) > 1:
        found.append(f"The problems ran on {len(study.machines)} kinds of machine.")
    return found


def _has_idle_threads(run: Run) -> bool:
    threads = [cell.threads for cell in run.cells if cell.backend == "cpu" and is_ranked(cell)]
    return 0 < max(threads, default=0) < run.cpu.threads


def _failures(study: Study) -> list[str]:
    return [
        f"{labels.title(run)} has {labels.counted(len(cells), f'{status} cell')}: {labels.names(cells)}."
        for run in study.runs
        for status, cells in group(run.cells, lambda cell: cell.status).items()
        if status in FAILED_STATUSES
    ]


def _skips(study: Study) -> list[str]:
    cells = study.cells
    reasons = Counter(
        labels.shorten(cell.cause, 80)
        for cell in cells
        if isinstance(cell, Unmeasured) and cell.status == "skipped"
    )
    if not reasons:
        return []
    parts = [f"{reason} ({count:,})" for reason, count in reasons.most_common(MAX_REASONS)]
    if others := sum(count for _, count in reasons.most_common()[MAX_REASONS:]):
        parts.append(f"other reasons ({others:,})")
    return [f"Skipped, {reasons.total():,} of {labels.counted(len(cells), 'cell')}: {'; '.join(parts)}."]


def _low_ceilings(study: Study) -> list[str]:
    """A variant on `own` may send less than its input, so it proves nothing of a ceiling."""
    found = []
    for run in study.runs:
        cells = (c for c in run.cells if is_ranked(c) and c.feed != feeds.OWN and c.size >= UNCACHED_BYTES)
        for name, same in group(cells, lambda c: c.ceiling_name).items():
            share = max(cell.bytes_per_second for cell in same) / run.ceilings.get(name, math.inf)
            if share > 1 + speedup.MARGIN:
                found.append(
                    f"In {labels.words(run.problem)}, a cell reaches {units.percent(share)} of the ceiling "
                    f"{name}, so shares of it may be too high."
                )
    return found


def _throttling(study: Study) -> list[str]:
    count = sum(isinstance(cell, Measured) and cell.throttled for cell in study.cells)
    return [f"The GPU was throttled in {labels.counted(count, 'cell')}."] if count else []
