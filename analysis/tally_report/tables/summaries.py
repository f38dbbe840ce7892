"""The tables that set the problems side by side."""

from collections import Counter
from collections.abc import Iterator, Sequence

from tally_report.analysis import answers
from tally_report.analysis.answers import Answer, Way, Winner
from tally_report.analysis.study import Study
from tally_report.results import Cell, Run, feeds, group, is_ranked, labels
from tally_report.selection import comparable, select_feeds
from tally_report.tables import table
from tally_report.tables.table import Column, Entry, Table
from tally_report.text import prose, units

FILE_FEEDS = (*feeds.CACHED_FILES, feeds.COLD)


def headline(studies: Sequence[Study]) -> Table:
    several = len(studies) > 1

    def row(study: Study, answer: Answer) -> list[Entry | str]:
        winner = {Winner.GPU: answer.gpu_from_host, Winner.CPU: answer.ways[Way.CPU]}.get(answer.winner)
        speeds = [table.speed(cell, strong=cell is winner) for cell in answer.ways.values()]
        return [
            labels.title(answer.run),
            *[study.name] * several,
            answer.subject,
            *speeds,
            str(answer.winner),
        ]

    found = [(study, answers.find(run)) for study in studies for run in study.runs]
    note = (
        "Median GB/s. For data in host memory, bold marks the faster of the CPU and the GPU's best feed, "
        "before CUDA's start-up. They tie if their 95% intervals overlap."
    )
    return table.make(
        "headline",
        "The fastest correct way",
        " ".join([note, *answers.doubt_note(answer for _, answer in found)]),
        [
            Column("Problem", weight=1.5),
            *[Column("Results")] * several,
            Column("Input", weight=2.2),
            *(Column(way, numeric=True) for way in Way),
            Column("Faster from the host", numeric=True),
        ],
        (row(*each) for each in sorted(found, key=lambda each: each[1].run.problem)),
    )


def champions(study: Study) -> Table:
    def rows(run: Run) -> Iterator[list[Entry | str]]:
        cells = [cell for cell in run.cells if cell.champion and cell.feed == feeds.RESIDENT]
        cells.sort(key=lambda cell: cell.backend, reverse=True)
        for variant, own in group(cells, lambda cell: cell.variant).items():
            row: list[Entry | str] = [labels.title(run), labels.PROCESSORS[variant.backend], variant.name]
            row.append(variant.summary)
            for cell in _extremes(run, own) or own[:1] * 2:
                row += [table.speed(cell), labels.shorten(cell.dataset, 30)]
            yield row

    return table.make(
        "champions",
        "The champions",
        "Median GB/s on resident data, over the datasets at the default params, each at its largest size.",
        [
            Column("Problem", weight=1.1),
            Column("On", weight=0.62),
            Column("Variant", weight=1.95),
            Column("Idea", weight=3.1),
            Column("Slowest", numeric=True, weight=0.85),
            Column("Slowest on", weight=1.2),
            Column("Fastest", numeric=True, weight=0.85),
            Column("Fastest on", weight=1.25),
        ],
        (row for run in study.runs for row in rows(run)),
    )


def _extremes(run: Run, cells: list[Cell]) -> list[Cell]:
    """The cells of the slowest and the fastest dataset, each at its largest size."""
    usual = [cell for cell in cells if set(cell.params) <= set(run.default_params)] or cells
    threads = max(cell.threads for cell in usual)
    ranked = [cell for cell in comparable(usual) if is_ranked(cell) and cell.threads == threads]
    largest = [max(same, key=lambda c: c.size) for same in group(ranked, lambda c: c.dataset).values()]
    largest.sort(key=lambda cell: cell.bytes_per_second)
    return [largest[0], largest[-1]] if largest else []


def ideas(study: Study) -> Table:
    """The GPU ideas that several problems share, or all of them if there is one problem."""
    columns = [
        {
            cell.variant.name: cell
            for cell in answers.find(run).cells
            if (cell.backend, cell.feed, cell.peer) == ("cuda", feeds.RESIDENT, False)
        }
        for run in study.runs
    ]
    names = sorted({name for column in columns for name, c in column.items() if not c.champion})
    shared = [name for name in names if sum(name in column for column in columns) > (len(columns) > 1)]
    rows: list[list[Entry | str]] = [
        [name, *(table.speed(column[name]) if name in column else "" for column in columns)]
        for name in shared
    ]
    leaders = [next((c for c in column.values() if c.champion), None) for column in columns]
    return table.make(
        "ideas",
        "One idea in many problems",
        "Median GB/s on the GPU, on each problem's headline input. An empty place has no such variant.",
        [Column("Idea", weight=1.25), *(Column(labels.title(run), numeric=True) for run in study.runs)],
        [*rows, ["The champion", *(table.speed(cell, strong=True) for cell in leaders)]],
    )


def files(study: Study) -> Table:
    def rows(run: Run) -> Iterator[list[Entry | str]]:
        cells = [cell for cell in select_feeds(run) if cell.champion and cell.feed in FILE_FEEDS]
        timed = Counter(cell.size for cell in cells if is_ranked(cell))
        sizes = {max(timed), max(timed, key=lambda size: (timed[size], size))} if timed else set()
        for size in sorted(sizes):
            for backend, own in sorted(group(cells, lambda cell: cell.backend).items()):
                by_feed = {cell.feed: cell for cell in own if cell.size == size}
                speeds = (table.speed(by_feed.get(feed)) for feed in FILE_FEEDS)
                yield [labels.title(run), table.size(size), labels.PROCESSORS[backend], *speeds]

    return table.make(
        "files",
        "From a file to the answer",
        "The champions' median GB/s, at the largest size and at that with the most feeds. The file is "
        f"cached, except for {feeds.COLD}, which times the disk more than the processor.",
        [
            Column("Problem", weight=1.3),
            Column("Size", numeric=True, weight=0.8),
            Column("On", weight=0.5),
            *(Column(feed, numeric=True) for feed in FILE_FEEDS),
        ],
        (row for run in study.runs for row in rows(run)),
    )


def runs(study: Study) -> Table:
    ceilings = sorted({name for run in study.runs for name in run.ceilings})

    def row(run: Run) -> list[Entry | str]:
        rates = (run.ceilings[name] / units.GIGA if name in run.ceilings else None for name in ceilings)
        return [
            labels.title(run),
            (run.date or "")[:10],
            (run.commit or "")[:7],
            table.number(len(run.cells), lambda count: f"{count:,}"),
            *map(table.number, rates),
        ]

    return table.make(
        "runs",
        "The runs",
        f"Each measured its own ceilings, given in GB/s. {'; '.join(study.machines)}.",
        [
            Column("Run", weight=2),
            Column("Date"),
            Column("Commit", weight=0.8),
            Column("Cells", numeric=True, weight=0.6),
            *(Column(prose.capital(labels.words(name)), numeric=True, weight=0.8) for name in ceilings),
        ],
        map(row, study.runs),
    )
