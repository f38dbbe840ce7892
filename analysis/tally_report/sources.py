"""Tells whether a run was measured from the sources that are now in the tree."""

import hashlib
import os
from pathlib import Path

from tally_report.errors import InputError
from tally_report.results import Run

SUFFIXES = {".cpp", ".hpp", ".cu", ".cuh"}
KERNEL_PIECES = "harness/api/cuda"


def sources_in(folder: Path) -> list[Path]:
    files = [path for path in folder.glob("*") if path.suffix in SUFFIXES and path.is_file()]
    return sorted(files, key=os.fsencode)


def source_hash(folder: Path) -> str:
    """The hash that results.schema.json defines for `context.source_hash`."""
    listing = hashlib.sha256()
    for path in sources_in(folder) + sources_in(folder.resolve().parent.parent / KERNEL_PIECES):
        listing.update(os.fsencode(f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}\n"))
    return listing.hexdigest()


def staleness(run: Run, variants: Path) -> str | None:
    """A warning, or None if the run matches its problem's folder in `variants`."""
    folder = variants / run.problem
    try:
        if not variants.is_dir():
            raise InputError(
                f"{variants}: no such folder; --sources names the folder that holds each problem"
            )
        if not folder.is_dir():
            return f"{run.path}: cannot check context.source_hash: there is no {folder}"
        if source_hash(folder) != run.source_hash:
            return f"{run.path}: context.source_hash is stale: its sources have changed since this run"
    except OSError as error:
        raise InputError(f"{error.filename}: cannot read the sources: {error.strerror}") from error
    return None
