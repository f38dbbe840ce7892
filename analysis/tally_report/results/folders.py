"""Finds the results files and the journals of a folder."""

from pathlib import Path

from tally_report.errors import InputError, os_errors
from tally_report.text.terminal import warn

PEERS = ".peers.json"
JOURNAL = ".journal.jsonl"


def entries(folder: Path) -> list[Path]:
    with os_errors(folder, "read the results folder"):
        return sorted(folder.iterdir())


def is_results_file(path: Path) -> bool:
    return path.suffix == ".json" and not path.name.startswith(".") and not path.is_dir()


def finished(folder: Path) -> list[Path]:
    """The results files. Warns of unfinished runs, and raises if no run is finished."""
    unfinished = journals(folder)
    if files := list(filter(is_results_file, entries(folder))):
        for journal, file in unfinished.items():
            instead = f"; {file.name} is the run before it" if file in files else ""
            warn(f"{journal} is an unfinished run, and is left out{instead}")
        return files
    if unfinished:
        raise InputError(f"{folder}: holds only an unfinished run; finish it with `tally bench --resume`")
    raise InputError(f"{folder}: holds no <problem>.json; name a folder that `tally bench --out` wrote")


def journals(folder: Path) -> dict[Path, Path]:
    """Maps each journal to the results file that will replace it."""
    paths = [path for path in entries(folder) if path.name.endswith(JOURNAL)]
    return {path: path.with_name(f"{path.name.removesuffix(JOURNAL)}.json") for path in paths}


def peers_files(folder: Path) -> list[Path]:
    return [path for path in entries(folder) if is_results_file(path) and path.name.endswith(PEERS)]


def started(folder: Path) -> list[Path]:
    """Each problem's newest file from `tally bench`. As for --resume, a journal is newer than results."""
    newest = {path: path for path in entries(folder) if is_results_file(path)}
    newest |= {file: journal for journal, file in journals(folder).items()}
    return [path for file, path in newest.items() if not file.name.endswith(PEERS)]
