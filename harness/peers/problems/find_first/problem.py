"""A peer takes the text and the needle, which is bytes, and returns the offset or None."""

import re
from pathlib import Path

from peers.api import Data, Params, Problem, Solver


class FindFirst(Problem):
    def read(self, path: Path, params: Params, notes: str) -> Data:
        (shown,) = re.findall(r"^the needle is '(.*)'$", notes, re.MULTILINE)
        return Data(super().read(path, params, notes).columns, (unescape(shown),))

    def reference(self, path: Path, data: Data, solve: Solver) -> int | None:
        needle = path.with_name("needle")
        needle.write_bytes(data.setup[0])
        offset: int | None = solve("--needle-file", needle)["offset"]
        return offset

    def counted(self, data: Data, want: int | None) -> tuple[int, int]:
        read = len(data.columns[0]) if want is None else want + len(data.setup[0])
        return read, read


def unescape(shown: str) -> bytes:
    return re.sub(rb"\\x([0-9A-F]{2})", lambda escape: bytes([int(escape[1], 16)]), shown.encode())


PROBLEM = FindFirst()
