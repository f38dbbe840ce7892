"""Writes files without losing any that the user made. Errors name the path."""

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from tally_report.errors import InputError, os_errors
from tally_report.results import documents

# Lists what a command wrote in a folder, so that the next run replaces or deletes only those files.
MANIFEST = ".tally-report"


def prepare_folder(folder: Path) -> None:
    with os_errors(folder, "write the output folder"):
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()


def remove(path: Path) -> None:
    with os_errors(path, "remove the outdated file"):
        path.unlink(missing_ok=True)


def replace(path: Path, text: str) -> None:
    """Writes the file atomically."""
    with os_errors(path, "write the file"):
        if path.exists() and not path.is_file():  # A pipe or a device is written to, never replaced.
            path.write_text(text, encoding="utf-8", newline="")
            return
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        partial = target.with_name(f".{target.name}.partial")
        try:
            with partial.open("w", encoding="utf-8", newline="") as file:
                _keep_permissions(target, partial)
                file.write(text)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)


def _keep_permissions(old: Path, new: Path) -> None:
    """Call it before writing. If the old group cannot be kept, the new group gets no rights."""
    if not old.exists():
        return
    shutil.copystat(old, new)  # which includes any access list
    status = old.stat()
    try:
        os.chown(new, status.st_uid if os.geteuid() == 0 else -1, status.st_gid)
    except OSError:
        new.chmod(status.st_mode & 0o707)


@contextmanager
def writing(manifest: Path, planned: Iterable[Path], overwrite: bool) -> Iterator[None]:
    """Checks that the block may write the planned files, and deletes those of the last run that are not.

    While the block runs, and so after a kill, the manifest is a list of names. Afterwards it has each file's
    hash, so that a file which the user has changed since counts as the user's.
    """
    folder = manifest.parent
    prepare_folder(folder)
    names = {str(path.relative_to(folder)) for path in planned}
    ours = _unchanged(manifest)
    taken = [name for name in sorted(names - ours) if os.path.lexists(folder / name)]
    if taken and not overwrite:
        more = f" and {len(taken) - 1} more" if len(taken) > 1 else ""
        raise InputError(
            f"{folder / taken[0]}{more} would be replaced, and this command did not write what is there; "
            "choose another --out, or add --overwrite"
        )
    for name in sorted(ours - names):
        if folder.resolve() in (folder / name).resolve().parents:
            remove(folder / name)
            with suppress(OSError):  # A folder that holds anything else stays.
                for parent in (folder / name).relative_to(folder).parents[:-1]:
                    (folder / parent).rmdir()
    replace(manifest, json.dumps(sorted(names), indent=0) + "\n")
    try:
        yield
    finally:
        hashes = {name: _hash(folder / name) for name in sorted(names) if (folder / name).is_file()}
        replace(manifest, json.dumps(hashes, indent=0) + "\n")


def _hash(path: Path) -> str:
    return hashlib.sha256(documents.read_bytes(path)).hexdigest()


def _unchanged(manifest: Path) -> set[str]:
    """The listed files that are as they were written. A missing or damaged manifest lists none."""
    try:
        listed = documents.parse(documents.read_bytes(manifest), manifest)
        if isinstance(listed, list):
            return set(msgspec.convert(listed, list[str]))
        hashes = msgspec.convert(listed, dict[str, str])
        present = (name for name in hashes if (manifest.parent / name).is_file())
        return {name for name in present if _hash(manifest.parent / name) == hashes[name]}
    except (InputError, msgspec.ValidationError):
        return set()
