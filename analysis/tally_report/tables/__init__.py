"""The tables of a results folder, and their files."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from tally_report.advice.judgement import judge
from tally_report.analysis.study import Study
from tally_report.output import files
from tally_report.tables import advice, cells, summaries
from tally_report.tables.formats import FORMATS
from tally_report.tables.table import Table


@dataclass(frozen=True)
class Tables:
    summaries: dict[str, Table]  # by name
    problems: dict[str, tuple[Table, Table]]  # each one's ranking and cells

    @property
    def all(self) -> list[Table]:
        return [*self.summaries.values(), *(each for pair in self.problems.values() for each in pair)]


def of(study: Study) -> Tables:
    judgements = judge(study)
    found = [
        summaries.headline([study]),
        advice.claims(judgements),
        advice.trials(judgements),
        *(make(study) for make in (summaries.champions, summaries.ideas, summaries.files, summaries.runs)),
    ]
    problems = {run.problem: (cells.ranking(run), cells.all_cells(run)) for run in study.runs}
    return Tables({each.name: each for each in found}, problems)


def paths(tables: Iterable[Table], folder: Path) -> list[Path]:
    return [folder / f"{table.name}.{extension}" for table in tables for extension in FORMATS]


def save(tables: Iterable[Table], folder: Path) -> None:
    for table in tables:
        for path, text in zip(paths([table], folder), FORMATS.values(), strict=True):
            files.replace(path, text(table))
