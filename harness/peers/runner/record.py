"""Writes <problem>.peers.json in the results format."""

import contextlib
import fcntl
import itertools
import json
import os
import platform
import shutil
import tempfile
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np

from peers.runner.catalogue import source_hash
from peers.runner.errors import InputError, Outcome
from peers.runner.plan import Cell

Row = dict[str, Any]


def results_path(folder: Path, problem: str) -> Path:
    return folder / f"{problem}.peers.json"


def new_folder() -> Path:
    """One that no other run has. Making it is the test, since two runs that look may both find it free."""
    stem = f"results/local/peers-{datetime.now():%Y%m%d-%H%M%S}"
    folder, again = Path(stem), itertools.count(2)
    folder.parent.mkdir(parents=True, exist_ok=True)
    while True:
        try:
            folder.mkdir()
        except FileExistsError:
            folder = Path(f"{stem}-{next(again)}")
        else:
            return folder


@contextlib.contextmanager
def claim(folder: Path, problems: list[str], overwrite: bool) -> Iterator[None]:
    """Takes the lock that `tally bench` takes, once sure that the results can be written."""
    with contextlib.ExitStack() as stack:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryFile(dir=folder, buffering=0) as probe:
                probe.write(b"\n")
            lock = os.open(folder, os.O_RDONLY)
        except OSError as error:
            raise InputError(f"cannot write to the folder {folder}: {error.strerror}") from error
        stack.callback(os.close, lock)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as error:
            raise InputError(f"another run is writing to {folder}") from error
        except OSError:
            pass  # some network file systems have no locks
        for path in (results_path(folder, problem) for problem in problems):
            if path.is_dir():
                raise InputError(f"{path} is a folder")
            if path.exists() and not overwrite:
                raise InputError(
                    f"{path} holds a run; add --overwrite to replace it, or choose another --out"
                )
        yield


def make_context(program: dict[str, Any], matrix: str, arguments: list[str]) -> dict[str, Any]:
    """From the context of a run of the program that makes the inputs."""

    def without_folders(word: str) -> str:
        flag, equals, value = word.partition("=") if word.startswith("--") else ("", "", word)
        return flag + equals + Path(value).name

    return program | {
        "date": datetime.now().astimezone().isoformat(timespec="seconds"),
        "executable": "peers",
        "peers": True,
        "matrix": matrix,
        "command": ["peers", *map(without_folders, arguments)],
        "source_hash": source_hash(program["problem"]),
        "libraries": {"python": platform.python_version(), "numpy": np.__version__},
        "ceilings": {},
    }


def make_row(cell: Cell, all_threads: int, outcome: Outcome) -> Row:
    peer_file, recipe = cell.peer_file, cell.recipe
    return {
        "name": cell.name(all_threads),
        "run_name": cell.name(all_threads),
        "problem": recipe.problem,
        "variant": peer_file.name,
        "library": peer_file.peer.library,
        "backend": peer_file.backend,
        "peer": not peer_file.peer.ours,
        "champion": False,
        "summary": peer_file.summary,
        "sums": peer_file.peer.sums,
        "threaded": peer_file.peer.threaded,
        "tuning": {},
        "default_tuning": True,
        "dataset": recipe.dataset,
        "params": dict(recipe.params),
        "size": recipe.size,
        "feed": peer_file.feed,
        "threads": all_threads if peer_file.peer.threaded else 1,
        "status": outcome["status"],
    } | outcome


def keep_permissions(old: Path, new: Path) -> None:
    """Call it before writing. The group's rights must not pass to another group."""
    if not old.exists():
        return
    shutil.copystat(old, new)  # which includes any access list
    status = old.stat()
    try:
        os.chown(new, status.st_uid if os.geteuid() == 0 else -1, status.st_gid)
    except OSError:
        new.chmod(status.st_mode & 0o707)


def write_results(path: Path, context: dict[str, Any], rows: list[Row]) -> None:
    """Whole or not at all, with a row to a line."""

    def lines(measured: bool) -> str:
        chosen = (row for row in rows if ("samples_ns" in row) == measured)
        return ",".join("\n" + json.dumps(row, separators=(",", ":"), allow_nan=False) for row in chosen)

    draft = path.with_name(f".{path.name}.draft")
    try:
        with draft.open("w") as file:
            keep_permissions(path, draft)
            file.write(f'{{\n"context": {json.dumps(context, indent=2)},\n')
            file.write(f'"benchmarks": [{lines(True)}\n],\n"unmeasured": [{lines(False)}\n]\n}}\n')
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error
    finally:
        draft.unlink(missing_ok=True)
