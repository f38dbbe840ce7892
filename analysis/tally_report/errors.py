"""The exceptions that commands turn into messages."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class InputError(Exception):
    """Bad usage or input. The message names the cause, and the program exits 2."""


class NothingToDrawError(Exception):
    """Valid results lack the cells that a figure needs. The message says which, and the build goes on."""


@contextmanager
def os_errors(path: Path, action: str) -> Iterator[None]:
    """Turns an OSError into "<path>: cannot <action>: <cause>"."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot {action}: {error.strerror}") from error
