"""Short descriptions of variants, cells and machines."""

from collections.abc import Iterable, Sequence

from tally_report.results import Cell, Measured, Run, Settings, Variant, feeds, group, has_throughput
from tally_report.text import prose, units

PROCESSORS = {"cpu": "CPU", "cuda": "GPU"}
REPEATED = " (repeated)"


def shorten(text: str, limit: int) -> str:
    """Cuts the middle, since file names tend to differ at their ends."""
    if len(text) <= limit:
        return text
    return f"{text[: limit // 2]}…{text[len(text) - (limit - 1) // 2 :]}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def words(name: str) -> str:
    """A problem's or a ceiling's name as it reads inside a sentence."""
    return name.replace("_", " ")


def title(run: Run) -> str:
    return prose.capital(words(run.problem))


def settings(values: Settings) -> str:
    return ", ".join(f"{name}={value}" for name, value in values)


def unusual(params: Settings, usual: Settings) -> str:
    """The params that differ from the usual ones, or nothing."""
    return settings(tuple(param for param in params if param not in usual))


def role(subject: Variant, cells: Sequence[Cell] = ()) -> str:
    processor = PROCESSORS[subject.backend]
    if any(cell.feed == feeds.COMMAND for cell in cells):
        return f"{processor}, whole command"
    if subject.language == "python":
        return f"{processor} Python peer" if subject.peer else f"{processor}, Python"
    return processor + (" champion" if subject.champion else " library peer" if subject.peer else "")


def variant(subject: Variant, cells: Sequence[Cell]) -> str:
    """The name, processor and role, with the cells' threads and any tuning that is not the default."""
    details = [role(subject, cells)]
    threads = sorted({cell.threads for cell in cells})
    if len(threads) > 1:
        details.append(f"{threads[0]} to {threads[-1]} threads")
    elif threads and (subject.backend == "cpu" or threads[0] > 1):
        details.append(counted(threads[0], "thread"))
    if any(cell.feed == feeds.OWN for cell in cells):
        details.append(f"{feeds.OWN} feed")
    details += sorted({settings(cell.tuning) for cell in cells if not cell.default_tuning})
    return f"{shorten(subject.name, 32)} ({', '.join(details)})"


def data(cells: Sequence[Cell], swept: str | None = None) -> str:
    """The datasets of some cells, each with its params other than the swept one."""
    parts = []
    for params, sharing in group(cells, lambda c: tuple(p for p in c.params if p[0] != swept)).items():
        names = [dataset(same) for same in group(sharing, lambda cell: cell.dataset).values()]
        noun = "dataset" if len(names) == 1 else "datasets"
        parts.append(f"{noun} {', '.join(names)}" + (f" with {settings(params)}" if params else ""))
    return "; ".join(parts)


def dataset(cells: Sequence[Cell]) -> str:
    """The name that the cells share, marked if it is real data repeated to reach their size."""
    repeated = any(isinstance(cell, Measured) and cell.repeated for cell in cells)
    return shorten(cells[0].dataset, 60) + (REPEATED if repeated else "")


def case(cell: Cell, usual: Settings = ()) -> str:
    """The size and the dataset, with the params that are not the usual ones."""
    params = unusual(cell.params, usual)
    return f"{units.size(cell.size)} of {dataset([cell])}" + (f", {params}" if params else "")


def input_of(cell: Cell, run: Run) -> str:
    """Such as "uniform with side=24", to go inside a sentence."""
    params = unusual(cell.params, run.default_params)
    return shorten(cell.dataset, 60) + (params and f" with {params}")


def short_status(cell: Cell | None) -> str:
    """Why a cell is not ranked, in a word or two."""
    if cell is None:
        return "not run"
    return "no throughput" if cell.status == "ok" else cell.status


def long_status(cell: Cell | None) -> str:
    """Why a cell is not ranked, with the reason that the run gave."""
    if cell is None:
        return "not run"
    if isinstance(cell, Measured):
        return cell.status if has_throughput(cell) else f"{cell.status}: no throughput"
    if cell.projected_ns is None:
        return f"{cell.status}: {cell.reason}"
    return f"{cell.status}, projected {units.duration(cell.projected_ns)} a call: {cell.cause}"


def ceiling(run: Run, name: str) -> str:
    return f"{words(name)} {units.throughput(run.ceilings[name])}"


def sizes(values: Sequence[int]) -> str:
    """A range of sizes, given in rising order."""
    first, last = units.size(values[0]), units.size(values[-1])
    return f"at {first}" if len(values) == 1 else f"from {first} to {last}"


def names(cells: Iterable[Cell]) -> str:
    return ", ".join(sorted({cell.variant.name for cell in cells}))


def link(run: Run) -> str:
    """Such as "PCIe 5 x16", as far as the run recorded it."""
    generation, width = (run.gpu.pcie_generation, run.gpu.pcie_width) if run.gpu else (None, None)
    known = (f" {generation}" if generation else "") + (f" x{width}" if width else "")
    return known and f"PCIe{known}"


def machine(run: Run) -> str:
    gpu = "no GPU" if run.gpu_model is None else f"GPU: {run.gpu_model}{' (MIG)' if run.mig else ''}"
    return f"CPU: {run.cpu.model}, {counted(run.cpu.threads, 'thread')} · {gpu}" + (
        link(run) and f", {link(run)}"
    )
