"""The tables of one problem: its ranking, and all its cells."""

from tally_report.analysis import answers
from tally_report.results import Cell, Measured, Run, Unmeasured, feeds, has_throughput, is_ranked, labels
from tally_report.tables import table
from tally_report.tables.table import Column, Entry, Table
from tally_report.text import units


def ranking(run: Run) -> Table:
    """Uses the input of the problem's answer."""
    answer = answers.find(run)
    cells = [cell for cell in answer.cells if cell.feed == feeds.RESIDENT]
    cells.sort(key=lambda cell: (-cell.bytes_per_second if is_ranked(cell) else 0, cell.variant.name))

    def row(place: int, cell: Cell) -> list[Entry | str]:
        ceiling = run.ceilings.get(cell.ceiling_name)
        share = 100 * cell.bytes_per_second / ceiling if ceiling and is_ranked(cell) else None
        return [
            table.number(place if is_ranked(cell) else None, str),
            Entry(cell.variant.name, strong=cell.champion),
            table.speed(cell),
            table.number(share),
            labels.role(cell.variant),
            table.number(cell.threads if cell.backend == "cpu" else None, str),
            cell.variant.summary,
        ]

    return table.make(
        f"{run.problem}-ranking",
        f"{labels.title(run)}: the variants",
        f"Medians on {answer.subject}, {feeds.RESIDENT} feed.",
        [
            Column("Rank", numeric=True, weight=0.7),
            Column("Variant", weight=2.2),
            Column("GB/s", numeric=True),
            Column("% of ceiling", numeric=True),
            Column("Role", weight=1.8),
            Column("Threads", numeric=True),
            Column("Idea", weight=4),
        ],
        (row(place, cell) for place, cell in enumerate(cells, 1)),
    )


def all_cells(run: Run) -> Table:
    def row(cell: Cell) -> list[Entry | str]:
        times = (cell.time_ns, *cell.interval_ns) if isinstance(cell, Measured) else (None,) * 3
        status = f"{cell.status}: {cell.reason}" if isinstance(cell, Unmeasured) else cell.status
        return [
            cell.variant.name,
            labels.role(cell.variant, [cell]),
            labels.settings(cell.tuning),
            " ".join(filter(None, (cell.dataset, labels.settings(cell.params)))),
            table.size(cell.size),
            cell.feed,
            table.number(cell.threads, str),
            table.number(cell.bytes_per_second / units.GIGA if has_throughput(cell) else None),
            *(table.number(None if time is None else time / 1000) for time in times),
            table.number(cell.error if isinstance(cell, Measured) else None, units.error),
            Entry(labels.shorten(status, 200), state=cell.status),
        ]

    return table.make(
        f"{run.problem}-cells",
        f"{labels.title(run)}: every cell",
        "Medians. Only ok cells are correct. Where they are given, low and high end the 95% interval.",
        [
            Column("Variant", weight=1.6),
            Column("Role", weight=0),
            Column("Tuning", weight=1.2),
            Column("Dataset", weight=1.5),
            Column("Size", numeric=True, weight=1.4),
            Column("Feed", weight=1.1),
            Column("Threads", numeric=True, weight=0.9),
            Column("GB/s", numeric=True),
            *(Column(f"{heading}, µs", numeric=True, weight=0) for heading in ("Median", "Low", "High")),
            Column("Error", numeric=True, weight=0.8),
            Column("Status", weight=1.5),
        ],
        map(row, run.cells),
    )
