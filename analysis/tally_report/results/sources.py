"""Tells whether a run was measured from the sources that are now in the tree."""

import hashlib
import subprocess
from collections.abc import Iterable
from importlib import resources
from pathlib import Path

from tally_report.errors import InputError
from tally_report.results import Run
from tally_report.text.terminal import warn


def source_hash(folder: Path) -> str:
    """Of a problem's folder, from the script that the build runs too."""
    script = resources.files("tally_report") / "source-hash.sh"
    command = ["bash", str(script), folder.name, str(folder.absolute().parent)]
    finished = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if finished.returncode != 0:
        raise InputError(f"{folder}: cannot read the sources: {finished.stderr.strip()}")
    return finished.stdout.strip()


def python_hash(folder: Path) -> str:
    """Of a problem's Python variants and every problem's helpers, as `tally bench` takes it."""
    files = {*folder.glob("python/[!.]*.py"), *folder.parent.glob("*/python/_*.py")}
    return hashlib.sha256(b"\0".join(sorted(map(Path.read_bytes, files)))).hexdigest()


def warn_of_stale(runs: Iterable[Run], variants: Path | None) -> None:
    for run in runs:
        if variants is not None and (warning := staleness(run, variants)):
            warn(warning)


def staleness(run: Run, variants: Path) -> str | None:
    """A warning, or None if the run matches its sources. `variants` holds a folder for each problem."""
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
        if run.python_hash and python_hash(folder) != run.python_hash:
            return f"{run.path}: context.python_hash is stale: this run had other Python files"
    except OSError as error:
        raise InputError(f"{error.filename}: cannot read the sources: {error.strerror}") from error
    return None
