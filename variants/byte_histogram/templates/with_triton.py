"""Your idea, in a line

As it stands, this is a plain and correct start: each program counts one block with `tl.histogram`, and
atomics add its counts to the output.
"""

import triton
import triton.language as tl

from tally_variant import Fields, Resources, variant


# Your idea goes here.
@triton.jit(do_not_specialize=["size"])
def count(text: tl.tensor, size: tl.int64, counts: tl.tensor, BLOCK: tl.constexpr) -> None:
    at = tl.program_id(0).to(tl.int64) * BLOCK + tl.arange(0, BLOCK)
    values = tl.load(text + at, mask=at < size, other=0).to(tl.int32)
    found = tl.histogram(values, 256, mask=at < size).to(tl.int64)
    tl.atomic_add(counts + tl.arange(0, 256), found, mask=found != 0, sem="relaxed")


@variant("byte_histogram", backend="cuda", arrays="torch", tunables={"tile": [4096, 1024]})
class Mine:
    def __init__(self, setup: Fields, capacity: int, resources: Resources) -> None:
        """Untimed: allocate and build tables here."""
        self.tile = resources.tuning("tile")

    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        """Timed: all work on the input, clearing the output included."""
        size = len(data.text)
        output.counts.zero_()
        count[(triton.cdiv(size, self.tile),)](data.text, size, output.counts, BLOCK=self.tile)
