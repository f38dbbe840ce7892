"""The tables that set the problems side by side."""

from collections import Counter
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from tally_report.analysis import answers, extremes, trips
from tally_report.analysis.answers import Answer, Way
from tally_report.analysis.extremes import Extremes
from tally_report.analysis.study import Study
from tally_report.results import Cell, Run, feeds, group, is_ranked, labels
from tally_report.selection import select_feeds
from tally_report.tables.table import Column, Entry, Table, make, numbers, speed, speeds
from tally_report.text import prose, units

FILE_FEEDS = (*feeds.CACHED_FILES, feeds.COLD)


def headline(studies: Sequence[Study]) -> Table:
    folders = {id(answer): study.name for study in studies for answer in study.answers}
    found = sorted((answer for study in studies for answer in study.answers), key=lambda a: a.run.problem)

    def column(way: Way) -> Column[Answer]:
        return speeds(way, 1, lambda answer: answer.ways[way])

    columns: list[Column[Answer]] = [
        Column("Problem", 1.7, lambda answer: labels.title(answer.run)),
        Column("Input", 2.6, lambda answer: answer.subject),
        *map(column, Way),
        Column("Faster from the host, over all inputs", 2.2, lambda answer: trips.verdict(answer.run).name),
    ]
    if len(studies) > 1:
        columns.insert(1, Column("Results", 1, lambda answer: folders[id(answer)]))
    note = (
        "Median GB/s on the input named. The last column also takes the problem's other inputs, and sets the "
        f"GPU's best feed against the CPU. {trips.NOTE}"
    )
    return make("headline", "The fastest correct way", note, columns, found)


def champions(study: Study) -> Table:
    columns: list[Column[Extremes]] = [
        Column("Problem", 1.1, lambda row: labels.title(row.run)),
        Column("On", 0.62, lambda row: labels.PROCESSORS[row.best.backend]),
        Column("Variant", 1.95, lambda row: row.best.variant.name),
        Column("Idea", 2.5, lambda row: row.best.variant.summary),
        speeds("Slowest", 0.85, lambda row: row.worst),
        Column("Slowest on", 1.6, lambda row: labels.case(row.worst, row.run.default_params)),
        speeds("Fastest", 0.85, lambda row: row.best),
        Column("Fastest on", 1.45, lambda row: labels.case(row.best, row.run.default_params)),
    ]
    rows = [row for run in study.runs for row in extremes.find(run)]
    return make("champions", "The champions", extremes.NOTE, columns, rows)


def inputs(study: Study) -> Table:
    columns: list[Column[Answer]] = [
        Column("Problem", 1.3, lambda row: labels.title(row.run)),
        Column("Input", 3, lambda row: row.subject),
        speeds("GPU, from the host", 1, lambda row: row.gpu_from_host),
        speeds("CPU", 1, lambda row: row.ways[Way.CPU]),
        Column("Faster", 1, lambda row: str(row.winner), numeric=True),
    ]
    note = (
        "Median GB/s for data in host memory, on each input that both sides ran, at its largest size. "
        "They tie if their 95% intervals overlap."
    )
    rows = [row for run in study.runs for row in trips.find(run)]
    note = " ".join([note, *answers.doubt_note(rows)])
    return make("inputs", "CPU or GPU, input by input", note, columns, rows)


def ideas(study: Study) -> Table:
    """The GPU ideas that several problems share, or all if there is one. None is the champions' row."""
    ours = [
        [c for c in answer.cells if (c.backend, c.feed, c.peer) == ("cuda", feeds.RESIDENT, False)]
        for answer in study.answers
    ]

    def column(run: Run, cells: list[Cell]) -> Column[str | None]:
        entries: dict[str | None, Entry] = {cell.variant.name: speed(cell) for cell in cells}
        entries[None] = speed(next((cell for cell in cells if cell.champion), None), strong=True)
        return Column(labels.title(run), 1, lambda name: entries.get(name, ""), numeric=True)

    by_name = group((cell for cells in ours for cell in cells), lambda cell: cell.variant.name)
    rivals = sorted(name for name, cells in by_name.items() if not all(cell.champion for cell in cells))
    shared = [name for name in rivals if len(by_name[name]) > 1 or len(ours) == 1]
    columns: list[Column[str | None]] = [Column("Idea", 1.25, lambda name: name or "The champion")]
    columns += map(column, study.runs, ours)
    note = "Median GB/s on the GPU, on each problem's headline input. An empty place has no such variant."
    return make("ideas", "One idea in many problems", note, columns, [*shared, None])


class _FileRow(NamedTuple):
    run: Run
    size: int
    backend: str
    by_feed: dict[str, Cell]


def files(study: Study) -> Table:
    rows = []
    for run in study.runs:
        cells = [cell for cell in select_feeds(run) if cell.champion and cell.feed in FILE_FEEDS]
        timed = Counter(cell.size for cell in cells if is_ranked(cell))
        sizes = {max(timed), max(timed, key=lambda size: (timed[size], size))} if timed else set()
        for size, backend in product(sorted(sizes), sorted({cell.backend for cell in cells})):
            by_feed = {cell.feed: cell for cell in cells if (cell.size, cell.backend) == (size, backend)}
            rows.append(_FileRow(run, size, backend, by_feed))

    def column(feed: str) -> Column[_FileRow]:
        return speeds(feed, 1, lambda row: row.by_feed.get(feed))

    columns: list[Column[_FileRow]] = [
        Column("Problem", 1.3, lambda row: labels.title(row.run)),
        numbers("Size", 0.8, lambda row: row.size, units.size),
        Column("On", 0.5, lambda row: labels.PROCESSORS[row.backend]),
        *map(column, FILE_FEEDS),
    ]
    note = (
        "The champions' median GB/s, at the largest size and at that with the most feeds. The file is "
        f"cached, except for {feeds.COLD}, which times the disk more than the processor."
    )
    return make("files", "From a file to the answer", note, columns, rows)


def runs(study: Study) -> Table:
    def column(name: str) -> Column[Run]:
        heading = prose.capital(labels.words(name))
        return numbers(heading, 0.8, lambda run: (rate := run.ceilings.get(name)) and rate / units.GIGA)

    columns: list[Column[Run]] = [
        Column("Run", 2, labels.title),
        Column("Date", 1, lambda run: (run.date or "")[:10]),
        Column("Commit", 0.8, lambda run: (run.commit or "")[:7]),
        numbers("Cells", 0.6, lambda run: len(run.cells), "{:,}".format),
        *map(column, sorted({name for run in study.runs for name in run.ceilings})),
    ]
    note = f"Each measured its own ceilings, given in GB/s. {'; '.join(study.machines)}."
    return make("runs", "The runs", note, columns, study.runs)
