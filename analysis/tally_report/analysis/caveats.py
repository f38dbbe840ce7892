"""Sentences on what a results folder lacks, and on what makes it less reliable."""

import math
from collections import Counter
from collections.abc import Callable, Iterator

from tally_report.analysis import speedup
from tally_report.analysis.study import Study
from tally_report.results import Measured, Run, feeds, group, is_ranked, labels
from tally_report.text import prose, units

MAX_REASONS = 4
UNCACHED_BYTES = 2**28  # From this size a cell is limited by memory, which is what a ceiling measures.


def sentences(study: Study) -> list[str]:
    found = [f"{run.path.name} is {run.partial}." for run in study.runs if run.partial]
    found += _separate_runner(study)
    found += _lacks(study)
    if len(study.machines) > 1:
        found.append(f"The problems ran on {len(study.machines)} kinds of machine.")
    found += [
        f"{labels.title(run)} has {labels.counted(len(cells), f'{status} cell')}: {labels.names(cells)}."
        for run in study.runs
        for status, cells in group((c for c in run.cells if c.failed), lambda cell: cell.status).items()
    ]
    found += _skips(study)
    found += [sentence for run in study.runs for sentence in _low_ceilings(run)]
    if count := sum(isinstance(cell, Measured) and cell.throttled for cell in study.cells):
        found.append(f"The GPU was throttled in {labels.counted(count, 'cell')}.")
    return found


def _separate_runner(study: Study) -> Iterator[str]:
    timed = [cell for cell in study.cells if isinstance(cell, Measured)]
    if count := sum(cell.separate_runner for cell in timed):
        yield (
            f"A separate runner for Python peers and whole commands took {count:,} of "
            f"{labels.counted(len(timed), 'timed cell')}. It checked every answer, but unlike the harness it "
            "repeated one input, left host caches warm, let a peer keep its output in its own form, and "
            "did not sample in rounds. It may also have run on another host, so its CPU figures compare "
            "only roughly."
        )


def _lacks(study: Study) -> Iterator[str]:
    tests: dict[str, Callable[[Run, list[Measured]], bool]] = {  # of a run and its ranked cells
        "Run without a GPU": lambda run, _: run.gpu is None,
        "Not a run of the full matrix": lambda run, _: run.matrix != "full",
        "No CPU cell ran on all threads": lambda run, ok: (
            0 < max((cell.threads for cell in ok if cell.backend == "cpu"), default=0) < run.cpu.threads
        ),
        "No Python peer was timed": lambda _, ok: not any(cell.variant.python_peer for cell in ok),
        "Wall-clock cells that were not sampled in rounds": lambda _, ok: any(
            cell.lacks_rounds and not cell.separate_runner for cell in ok
        ),
        "Measured from other sources than the present ones": lambda run, _: run in study.stale,
    }
    for what, test in tests.items():
        if problems := [run.problem for run in study.runs if test(run, list(filter(is_ranked, run.cells)))]:
            everywhere = len(problems) == len(study.runs) > 1
            yield f"{what}: {'every problem' if everywhere else prose.listing(map(labels.words, problems))}."


def _skips(study: Study) -> Iterator[str]:
    reasons = Counter(labels.shorten(cell.cause, 80) for cell in study.cells if cell.status == "skipped")
    parts = [f"{reason} ({count:,})" for reason, count in reasons.most_common(MAX_REASONS)]
    if others := sum(count for _, count in reasons.most_common()[MAX_REASONS:]):
        parts.append(f"other reasons ({others:,})")
    if parts:
        total = labels.counted(len(study.cells), "cell")
        yield f"Skipped, {reasons.total():,} of {total}: {'; '.join(parts)}."


def _low_ceilings(run: Run) -> Iterator[str]:
    """A variant on `own` may send less than its input, so it proves nothing of a ceiling."""
    cells = (c for c in run.cells if is_ranked(c) and c.feed != feeds.OWN and c.size >= UNCACHED_BYTES)
    for name, same in group(cells, lambda c: c.ceiling_name).items():
        share = max(cell.bytes_per_second for cell in same) / run.ceilings.get(name, math.inf)
        if share > 1 + speedup.MARGIN:
            yield (
                f"In {labels.words(run.problem)}, a cell reaches {units.percent(share)} of the ceiling "
                f"{name}, so shares of it may be too high."
            )
