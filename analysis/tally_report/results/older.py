"""Fills in what files of release 0.1.0 lack: the Python peers, and the event timer's tick."""

from collections.abc import Iterable
from itertools import pairwise

from msgspec.structs import replace

from tally_report.results import Cell, Measured, Run, labels
from tally_report.results.folders import PEERS
from tally_report.text.terminal import warn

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


def with_peers(files: Iterable[Run]) -> list[Run]:
    """Adds each <problem>.peers.json to the run in <problem>.json, whose context and ceilings apply."""
    runs: dict[str, Run] = {}
    for file in sorted(files, key=lambda file: (file.problem, file.path.name.endswith(PEERS))):
        run = runs.get(file.problem)
        runs[file.problem] = replace(run, cells=run.cells + _additions(run, file)) if run else file
    return list(runs.values())


def _additions(run: Run, peers: Run) -> tuple[Cell, ...]:
    """The peers' cells that the run lacks, if they ran on the same kind of processor and the same bytes."""
    taken = {cell.place for cell in run.cells}
    cells = [cell for cell in peers.cells if cell.place not in taken]

    other_hardware = {
        "cpu": peers.cpu != run.cpu,
        "cuda": peers.gpu is not None and (peers.gpu_model, peers.mig) != (run.gpu_model, run.mig),
    }
    for backend in sorted({cell.backend for cell in cells if other_hardware[cell.backend]}):
        warn(
            f"{peers.path}: its {labels.PROCESSORS[backend]} peers are left out: they ran on "
            f"{labels.machine(peers)}, and {run.path.name} on {labels.machine(run)}"
        )
    cells = [cell for cell in cells if not other_hardware[cell.backend]]

    own = {(cell.input, cell.size): cell for cell in run.cells if isinstance(cell, Measured)}

    def has_other_input(cell: Cell) -> bool:
        return isinstance(cell, Measured) and cell.has_other_input(own.get((cell.input, cell.size), cell))

    if different := list(filter(has_other_input, cells)):
        warn(
            f"{peers.path}: {labels.counted(len(different), 'cell')} left out for an input_checksum unlike "
            f"that in {run.path.name}, such as {different[0].name}"
        )
    return tuple(cell for cell in cells if not has_other_input(cell))
