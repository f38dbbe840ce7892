"""Lists what a command wrote in a folder, so that the next run replaces or deletes only those files."""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from tally_report.errors import InputError
from tally_report.output import files
from tally_report.results import documents

NAME = ".tally-report"


@contextmanager
def writing(manifest: Path, planned: Iterable[Path], overwrite: bool) -> Iterator[None]:
    """Checks that the block may write the planned files, and deletes those of the last run that are not.

    While the block runs, and so after a kill, the manifest is a list of names. Afterwards it has each file's
    hash, so that a file which the user has changed since counts as the user's.
    """
    folder = manifest.parent
    files.prepare_folder(folder)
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
            files.remove(folder / name)
            with suppress(OSError):  # A folder that holds anything else stays.
                for parent in (folder / name).relative_to(folder).parents[:-1]:
                    (folder / parent).rmdir()
    files.replace(manifest, json.dumps(sorted(names), indent=0) + "\n")
    try:
        yield
    finally:
        hashes = {name: _hash(folder / name) for name in sorted(names) if (folder / name).is_file()}
        files.replace(manifest, json.dumps(hashes, indent=0) + "\n")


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
