"""The tables of one problem: its ranking, and all its cells."""

from tally_report.analysis.answers import Answer
from tally_report.results import Cell, Measured, Run, feeds, has_throughput, is_ranked, labels
from tally_report.tables.table import Column, Entry, Table, make, numbers, speeds
from tally_report.text import units


def ranking(answer: Answer) -> Table:
    run, cells = answer.run, [cell for cell in answer.cells if cell.feed == feeds.RESIDENT]
    cells.sort(key=lambda cell: (-cell.bytes_per_second if is_ranked(cell) else 0, cell.variant.name))

    def share(cell: Cell) -> float | None:
        ceiling = run.ceilings.get(cell.ceiling_name)
        return 100 * cell.bytes_per_second / ceiling if ceiling and is_ranked(cell) else None

    columns: list[Column[Cell]] = [
        numbers("Rank", 0.7, lambda cell: cells.index(cell) + 1 if is_ranked(cell) else None, str),
        Column("Variant", 2.2, lambda cell: Entry(cell.variant.name, strong=cell.champion)),
        speeds("GB/s", 1, lambda cell: cell),
        numbers("% of ceiling", 1, share),
        Column("Role", 1.8, lambda cell: labels.role(cell.variant)),
        numbers("Threads", 1, lambda cell: cell.threads if cell.backend == "cpu" else None, str),
        Column("Idea", 4, lambda cell: cell.variant.summary),
    ]
    note = f"Medians on {answer.subject}, {feeds.RESIDENT} feed."
    return make(f"{run.problem}-ranking", f"{labels.title(run)}: the variants", note, columns, cells)


def all_cells(run: Run) -> Table:
    def status(cell: Cell) -> Entry:
        text = cell.status if isinstance(cell, Measured) else f"{cell.status}: {cell.reason}"
        return Entry(labels.shorten(text, 200), state=cell.status)

    columns: list[Column[Cell]] = [
        Column("Variant", 1.6, lambda c: c.variant.name),
        Column("Role", 0, lambda c: labels.role(c.variant, [c])),
        Column("Tuning", 1.2, lambda c: labels.settings(c.tuning)),
        Column("Dataset", 1.5, lambda c: " ".join(filter(None, (c.dataset, labels.settings(c.params))))),
        numbers("Size", 1.4, lambda c: c.size, units.size),
        Column("Feed", 1.1, lambda c: c.feed),
        numbers("Threads", 0.9, lambda c: c.threads, str),
        numbers("GB/s", 1, lambda c: c.bytes_per_second / units.GIGA if has_throughput(c) else None),
        numbers("Median, µs", 0, lambda c: c.time_ns / 1000 if isinstance(c, Measured) else None),
        numbers("Low, µs", 0, lambda c: c.interval_ns[0] / 1000 if isinstance(c, Measured) else None),
        numbers("High, µs", 0, lambda c: c.interval_ns[1] / 1000 if isinstance(c, Measured) else None),
        numbers("Error", 0.8, lambda c: c.error if isinstance(c, Measured) else None, units.error),
        Column("Status", 1.5, status),
    ]
    note = "Medians. Only ok cells are correct. Where they are given, low and high end the 95% interval."
    return make(f"{run.problem}-cells", f"{labels.title(run)}: every cell", note, columns, run.cells)
