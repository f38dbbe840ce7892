"""tally solve, on the CPU."""

import os
import tempfile

from tally_variant import Fields, Resources, variant
from variants.word_count.python._commands import solve


@variant("find_first", arrays="file", library="tally", role="peer", reproducible=True, own_threads=True)
class Solve:
    def __init__(self, setup: Fields, capacity: int, resources: Resources) -> None:
        self.needle = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115 - it lives as long as the variant
        self.needle.write(setup.needle.tobytes())

    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        needle = f"/proc/{os.getpid()}/fd/{self.needle.fileno()}"
        offset = solve(data, "find_first", "--needle-file", needle)["offset"]
        output.offset[0] = -1 if offset is None else offset
