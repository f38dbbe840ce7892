"""Your idea, in a line

As it stands, this is a plain and correct start: each program compares the needle with the text at one
block of offsets, and an atomic keeps the lowest match.
"""

import torch
import triton
import triton.language as tl

from tally_variant import Fields, Resources, variant


# Your idea goes here.
@triton.jit(do_not_specialize=["starts", "length"])
def search(
    text: tl.tensor,
    starts: tl.int64,
    needle: tl.tensor,
    length: tl.int32,
    offset: tl.tensor,
    BLOCK: tl.constexpr,
) -> None:
    at = tl.program_id(0).to(tl.int64) * BLOCK + tl.arange(0, BLOCK)
    matches = at < starts
    k = 0
    while k < length and tl.max(matches.to(tl.int32)) != 0:
        matches &= tl.load(text + at + k, mask=matches, other=0) == tl.load(needle + k)
        k += 1
    lowest = tl.min(tl.where(matches, at, starts))
    tl.atomic_min(offset, lowest.to(tl.uint64), mask=lowest < starts, sem="relaxed")


@variant("find_first", backend="cuda", arrays="torch", tunables={"tile": [1024, 256]})
class Mine:
    def __init__(self, setup: Fields, capacity: int, resources: Resources) -> None:
        """Untimed: allocate and build tables here."""
        self.needle = torch.tensor(setup.needle, device="cuda")
        self.tile = resources.tuning("tile")

    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        """Timed: all work on the input, clearing the output included."""
        length = len(self.needle)
        starts = max(len(data.text) - length + 1, 0)
        offset = output.offset.fill_(-1).view(torch.uint64)  # so that -1, for none, is the highest
        search[(triton.cdiv(starts, self.tile),)](
            data.text, starts, self.needle, length, offset, BLOCK=self.tile
        )
