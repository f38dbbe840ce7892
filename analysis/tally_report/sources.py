"""Tells whether a run was measured from the sources that are now in the tree."""

import hashlib
import os
from collections.abc import Container, Iterable
from pathlib import Path

from tally_report.errors import InputError
from tally_report.results import Run
from tally_report.terminal import warn

SUFFIXES = {".cpp", ".hpp", ".cu", ".cuh"}
KERNEL_PIECES = "harness/api/cuda"
PEERS = "harness/peers/problems"


def sources_in(folder: Path, suffixes: Container[str] = SUFFIXES) -> list[Path]:
    files = [path for path in folder.glob("*") if path.suffix in suffixes and path.is_file()]
    return sorted(files, key=os.fsencode)


def source_hash(folder: Path) -> str:
    """The hash that results.schema.json defines for `context.source_hash`."""
    return _hash(sources_in(folder) + sources_in(folder.resolve().parent.parent / KERNEL_PIECES))


def peers_hash(folder: Path) -> str:
    """The same for a run of peers, which no change to a variant makes stale."""
    return _hash(sources_in(folder, {".py"}) + sources_in(folder.parent, {".py"}))


def _hash(paths: Iterable[Path]) -> str:
    listing = hashlib.sha256()
    for path in paths:
        listing.update(os.fsencode(f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}\n"))
    return listing.hexdigest()


def warn_of_stale(runs: Iterable[Run], variants: Path | None) -> None:
    for run in runs:
        if variants is not None and (warning := staleness(run, variants)):
            warn(warning)


def staleness(run: Run, variants: Path) -> str | None:
    """A warning, or None if the run matches its sources. `variants` holds a folder for each problem."""
    folder = (variants.resolve().parent / PEERS if run.outside else variants) / run.problem
    try:
        if not variants.is_dir():
            raise InputError(
                f"{variants}: no such folder; --sources names the folder that holds each problem"
            )
        if not folder.is_dir():
            return f"{run.path}: cannot check context.source_hash: there is no {folder}"
        if (peers_hash if run.outside else source_hash)(folder) != run.source_hash:
            return f"{run.path}: context.source_hash is stale: its sources have changed since this run"
    except OSError as error:
        raise InputError(f"{error.filename}: cannot read the sources: {error.strerror}") from error
    return None
