"""Whether the trip from host memory to the GPU pays, on every input that can tell."""

from typing import NamedTuple

from tally_report.analysis import answers
from tally_report.analysis.answers import Answer, Winner
from tally_report.results import Run, feeds, group, is_ranked, labels
from tally_report.selection import comparable
from tally_report.text import prose, units

MIN_SIZE = 2**24  # On less, the GPU's fixed costs decide.
NOTE = (
    "A verdict needs two inputs or more that agree. A tie is a gap within the noise. "
    "The times leave out CUDA's start-up."
)


class Verdict(NamedTuple):
    name: str
    evidence: str = ""  # the inputs behind it, with the GPU's speed over the CPU's


def find(run: Run) -> list[Answer]:
    """One for each input, at the largest size where both sides ran at their best."""
    found = []
    for cells in group((c for c in run.cells if c.size >= MIN_SIZE), lambda cell: cell.input).values():
        found += list(filter(_is_fair, answers.by_size(run, comparable(cells))))[:1]
    return found


def _is_fair(answer: Answer) -> bool:
    ring = any(cell.champion and cell.feed == feeds.PINNED_RING and is_ranked(cell) for cell in answer.cells)
    return ring and answer.cpu_on_all_threads


def verdict(run: Run) -> Verdict:
    """Which processor is faster for the problem. The README, the report and the paper all give this."""
    if not (found := find(run)):
        unfair = f"no input of {units.size(MIN_SIZE)} or more ran through the pinned ring and on all threads"
        return Verdict("Not settled", unfair) if answers.find(run).contest else Verdict("Not measured")
    sides = group(found, lambda each: each.winner)
    if len(found) > 1 and len(sides) == 1:
        return Verdict(prose.capital(found[0].winner), f"{_gains(found)} on {len(found)} inputs")
    evidence = "; ".join(
        f"{side} on {prose.listing(labels.input_of(each.cells[0], run) for each in same)} ({_gains(same)})"
        for side in Winner
        if (same := sides.get(side))
    )
    if len(found) == 1:
        return Verdict("Not settled", f"{evidence}, the only input")
    return Verdict("Depends on the input", evidence)


def _gains(found: list[Answer]) -> str:
    return prose.span((each.gpu_speedup.value for each in found if each.gpu_speedup), units.times)
