"""Where a peer on the host finds its input, and how its calls are timed there."""

import contextlib
import importlib
import platform
import re
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from peers.api import Array
from peers.commands import File

Call = Callable[[], Any]


class Place:
    """NumPy arrays in host memory, and the wall clock."""

    def __init__(self, library: str) -> None:
        self.library = library

    def versions(self) -> dict[str, str]:
        module = importlib.import_module(self.library)
        version = getattr(module, "sqlite_version", None) or getattr(module, "__version__", "unknown")
        return {self.library: str(version)}

    def put(self, array: Array) -> Array:
        copy = np.array(array)  # not the mapping, whose pages are small
        copy.flags.writeable = False
        return copy

    def hold(self, columns: tuple[Array, ...], file: File) -> None:
        self.columns: tuple[Any, ...] = tuple(map(self.put, columns))

    def release(self) -> None:
        self.columns = ()

    def is_intact(self) -> bool:
        return True  # it is read-only

    def get(self, output: Any) -> Any:
        """The output on the host."""
        return output

    def begin_cell(self) -> None:
        with contextlib.suppress(OSError):
            Path("/proc/self/clear_refs").write_text("5")  # resets the peak
        self.base_bytes = _status_bytes("VmHWM")

    def scratch_bytes(self) -> int:
        return max(0, _status_bytes("VmHWM") - self.base_bytes)

    def clock(self, synchronises: bool) -> str:
        return "wall"

    def time(self, call: Call, clock: str) -> tuple[float, Any]:
        """The call's nanoseconds and its output."""
        start = time.perf_counter_ns()
        output = call()
        return time.perf_counter_ns() - start, output

    def state(self) -> tuple[int | None, bool]:
        """The SM clock in MHz, and whether it is throttled."""
        return None, False


class Python(Place):
    """Texts are bytes."""

    def versions(self) -> dict[str, str]:
        return {"python": platform.python_version()}

    def put(self, array: Array) -> Any:
        return array.tobytes() if array.dtype == np.uint8 else super().put(array)


class Shell(Place):
    """The input stays in its file."""

    def versions(self) -> dict[str, str]:
        if self.library == "tally":
            return {}
        said = subprocess.run([self.library, "--version"], capture_output=True, text=True, check=False).stdout
        return {self.library: said.partition("\n")[0] or "unknown"}

    def hold(self, columns: tuple[Array, ...], file: File) -> None:
        self.columns = (file,)

    def scratch_bytes(self) -> int:
        return 0


def _status_bytes(key: str) -> int:
    found = re.search(rf"{key}:\s*(\d+)", Path("/proc/self/status").read_text())
    return int(found[1]) << 10 if found else 0
