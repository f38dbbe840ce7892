"""Reads runs from a results file or folder."""

from collections.abc import Iterable
from pathlib import Path

from tally_report.results import Run, documents, folders, older
from tally_report.text.terminal import warn

load_run = documents.read


def load_runs(path: Path) -> list[Run]:
    """Reads a folder or one file, and gives one run for each problem."""
    return older.with_peers(load_files(path))


def load_files(path: Path) -> list[Run]:
    """A file that is given on its own may have been renamed."""
    return list(map(load_run, folders.finished(path))) if path.is_dir() else [load_run(path, any_name=True)]


def load_started(folder: Path) -> list[Run]:
    """Includes unfinished runs, except those that were stopped before their journal's first line."""
    return [
        load_run(path)
        for path in folders.started(folder)
        if not path.name.endswith(folders.JOURNAL) or b"\n" in documents.read_bytes(path)
    ]


def warn_of_partial(runs: Iterable[Run], consequence: str = "") -> None:
    for run in runs:
        if run.partial:
            warn(f"{run.path} is {run.partial}{consequence}")
