"""Supplies the event timer's tick for a run that did not record it."""

from itertools import pairwise

from msgspec.structs import replace

from tally_report.results import Cell, Measured, Run

ROUNDING_NS = 1  # Samples this close are one reading, since CUDA gives milliseconds as a float.


def with_tick(run: Run) -> Run:
    """Takes the smallest step between a cell's samples, and widens the intervals as `tally bench` does."""
    if run.gpu is None or run.gpu.event_tick_ns:
        return run
    timed = {cell for cell in run.cells if isinstance(cell, Measured) and cell.clock == "events"}
    steps = (high - low for cell in timed for low, high in pairwise(sorted(cell.samples_ns)))
    tick = min((step for step in steps if step > ROUNDING_NS), default=0)

    def widened(cell: Cell) -> Cell:
        if not (isinstance(cell, Measured) and cell in timed):
            return cell
        low, high = cell.interval_ns
        # No call takes less than no time, so a time within half a tick of 0 keeps its lower end.
        return replace(cell, interval_ns=(low - tick / 2 if low > tick / 2 else low, high + tick / 2))

    return replace(run, gpu=replace(run.gpu, event_tick_ns=tick), cells=tuple(map(widened, run.cells)))
