"""Creates, replaces and removes files, with errors that name the path."""

import os
import shutil
import tempfile
from pathlib import Path

from tally_report.errors import os_errors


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
