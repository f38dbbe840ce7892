"""Adds the peers that ran outside the program to the program's own run, where they are comparable."""

from collections.abc import Sequence

from msgspec.structs import replace

from tally_report.results import Cell, Measured, Run, labels
from tally_report.text.terminal import warn


def join(runs: Sequence[Run]) -> list[Run]:
    """One run for each problem of a folder. It keeps the program's context and ceilings."""
    own = {run.problem: run for run in runs if not run.outside}
    for peers in runs:
        if peers.outside:
            run = own.get(peers.problem)
            own[peers.problem] = (
                peers if run is None else replace(run, cells=run.cells + _comparable(run, peers))
            )
    return [own[problem] for problem in sorted(own)]


def _comparable(run: Run, peers: Run) -> tuple[Cell, ...]:
    """Those of the peers' cells that ran on the same kind of processor and the same bytes."""
    other_hardware = set()
    if (peers.cpu.model, peers.cpu.threads) != (run.cpu.model, run.cpu.threads):
        other_hardware.add("cpu")
    if peers.gpu_model is not None and (peers.gpu_model, peers.mig) != (run.gpu_model, run.mig):
        other_hardware.add("cuda")
    for backend in sorted(other_hardware & {cell.backend for cell in peers.cells}):
        warn(
            f"{peers.path}: its {labels.PROCESSORS[backend]} peers are left out: they ran on "
            f"{labels.machine(peers)}, and {run.path.name} on {labels.machine(run)}"
        )

    own = {(cell.input, cell.size): cell for cell in run.cells if isinstance(cell, Measured)}

    def has_other_input(cell: Cell) -> bool:
        return isinstance(cell, Measured) and cell.has_other_input(own.get((cell.input, cell.size), cell))

    cells = [cell for cell in peers.cells if cell.backend not in other_hardware]
    if different := list(filter(has_other_input, cells)):
        warn(
            f"{peers.path}: {labels.counted(len(different), 'cell')} left out for an input_checksum unlike "
            f"that in {run.path.name}, such as {different[0].name}"
        )
    return tuple(cell for cell in cells if not has_other_input(cell))
