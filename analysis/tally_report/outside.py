"""Sets the peers that ran outside the program beside the program's own cells, where that is fair."""

from collections.abc import Sequence
from dataclasses import replace

from tally_report import labels
from tally_report.results import Cell, Measured, Run
from tally_report.terminal import warn


def join(runs: Sequence[Run]) -> list[Run]:
    """One run for each problem of a folder. It keeps the program's context and ceilings."""
    own = {run.problem: run for run in runs if not run.outside}
    for peers in runs:
        if peers.outside:
            run = own.get(peers.problem)
            own[peers.problem] = peers if run is None else replace(run, cells=run.cells + _fair(run, peers))
    return [own[problem] for problem in sorted(own)]


def _fair(run: Run, peers: Run) -> tuple[Cell, ...]:
    """Those of the peers' cells that ran on the same kind of processor and the same bytes."""
    unlike = set()
    if (peers.cpu_model, peers.cpu_threads) != (run.cpu_model, run.cpu_threads):
        unlike.add("cpu")
    if peers.gpu_model is not None and (peers.gpu_model, peers.mig) != (run.gpu_model, run.mig):
        unlike.add("cuda")
    for backend in sorted(unlike & {cell.variant.backend for cell in peers.cells}):
        warn(
            f"{peers.path}: its {labels.PROCESSORS[backend]} peers are left out: they ran on "
            f"{labels.machine(peers)}, and {run.path.name} on {labels.machine(run)}"
        )

    own = {(cell.input, cell.size): cell for cell in run.cells if isinstance(cell, Measured)}

    def on_other_bytes(cell: Cell) -> bool:
        return isinstance(cell, Measured) and cell.on_other_bytes(own.get((cell.input, cell.size), cell))

    cells = [cell for cell in peers.cells if cell.variant.backend not in unlike]
    if odd := list(filter(on_other_bytes, cells)):
        warn(
            f"{peers.path}: {labels.counted(len(odd), 'cell')} left out for an input_checksum unlike "
            f"that in {run.path.name}, such as {odd[0].name}"
        )
    return tuple(cell for cell in cells if not on_other_bytes(cell))
