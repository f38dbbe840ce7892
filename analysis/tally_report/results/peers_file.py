"""Release 0.1.0 kept its Python peers in <problem>.peers.json. This folds them into the problem's run."""

from collections.abc import Iterable

from msgspec.structs import replace

from tally_report.results import Cell, Measured, Run, labels
from tally_report.results.folders import PEERS
from tally_report.text.terminal import warn


def fold(files: Iterable[Run]) -> list[Run]:
    """One run for each problem of a folder, with the context and ceilings of <problem>.json, if any."""
    runs: dict[str, Run] = {}
    for file in sorted(files, key=lambda file: (file.problem, file.path.name.endswith(PEERS))):
        run = runs.get(file.problem)
        runs[file.problem] = replace(run, cells=run.cells + _additions(run, file)) if run else file
    return list(runs.values())


def _additions(run: Run, peers: Run) -> tuple[Cell, ...]:
    """The peers' cells that the run lacks, if they ran on the same kind of processor and the same bytes."""
    taken = set(map(_place, run.cells))
    cells = [cell for cell in peers.cells if _place(cell) not in taken]

    other_hardware = set()
    if (peers.cpu.model, peers.cpu.threads) != (run.cpu.model, run.cpu.threads):
        other_hardware.add("cpu")
    if peers.gpu_model is not None and (peers.gpu_model, peers.mig) != (run.gpu_model, run.mig):
        other_hardware.add("cuda")
    for backend in sorted(other_hardware & {cell.backend for cell in cells}):
        warn(
            f"{peers.path}: its {labels.PROCESSORS[backend]} peers are left out: they ran on "
            f"{labels.machine(peers)}, and {run.path.name} on {labels.machine(run)}"
        )
    cells = [cell for cell in cells if cell.backend not in other_hardware]

    own = {(cell.input, cell.size): cell for cell in run.cells if isinstance(cell, Measured)}

    def has_other_input(cell: Cell) -> bool:
        return isinstance(cell, Measured) and cell.has_other_input(own.get((cell.input, cell.size), cell))

    if different := list(filter(has_other_input, cells)):
        warn(
            f"{peers.path}: {labels.counted(len(different), 'cell')} left out for an input_checksum unlike "
            f"that in {run.path.name}, such as {different[0].name}"
        )
    return tuple(cell for cell in cells if not has_other_input(cell))


def _place(cell: Cell) -> object:
    return cell.variant_name, cell.input, cell.size, cell.feed
