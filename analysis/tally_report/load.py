"""Reads runs from a results file or folder."""

from collections.abc import Iterable
from pathlib import Path

from tally_report.results import Run, documents, folders, peers_file
from tally_report.results.documents import Document
from tally_report.text.terminal import warn


def load_run(path: Path) -> Run:
    return documents.read(path).run


def load_runs(path: Path) -> list[Run]:
    """Reads a folder or one file, and gives one run for each problem."""
    return peers_file.fold(document.run for document in load_documents(path))


def load_documents(path: Path) -> list[Document]:
    """A file that is given on its own may have been renamed."""
    if path.is_dir():
        return [documents.read(file) for file in folders.finished(path)]
    return [documents.read(path, any_name=True)]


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
