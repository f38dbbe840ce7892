"""Every byte of the needle compared at every start, and the least match, fused by torch.compile."""

import torch

from tally_variant import Array, Fields, Refusal, Resources, variant
from variants.find_first.python._search import GPU_WINDOWS, in_windows
from variants.word_count.python._compiling import TYPICAL_BYTES, compiled

LONGEST = 256
# Each length of needle is compiled apart, which is not worth it for fewer starts. On a GPU, PyTorch 2.11's
# kernel can also miss a match among very few.
FEWEST_STARTS = 1_000_000


def least_match(window: Array, needle: Array) -> Array:
    starts = len(window) - len(needle) + 1
    alive = window[:starts] == needle[0]
    for at in range(1, len(needle)):
        alive &= window[at : at + starts] == needle[at]
    # In 64 bits: PyTorch 2.11 cannot compile a minimum of 32-bit offsets over a length that varies.
    return torch.where(alive, torch.arange(starts, device=window.device), starts).min()


fused = compiled(least_match)


@variant(
    "find_first",
    backend="cuda",
    arrays="torch",
    role="peer",
    reproducible=True,
    uses_host=True,
    refuses="a needle of more than 256 bytes",
)
class Compiled:
    def __init__(self, setup: Fields, capacity: int, resources: Resources) -> None:
        if len(setup.needle) > LONGEST:
            raise Refusal(f"it unrolls the comparison, so a needle may have at most {LONGEST} bytes")
        self.needle = torch.tensor(setup.needle, device="cuda")
        torch._dynamo.mark_static(self.needle)
        if len(self.needle) and capacity >= FEWEST_STARTS + len(self.needle) - 1:
            fused(self.needle.new_zeros(TYPICAL_BYTES + 1)[:-1], self.needle)  # a view, as the windows are

    def search(self, window: Array, starts: int) -> int:
        found = int((least_match if starts < FEWEST_STARTS else fused)(window, self.needle))
        return found if found < starts else -1

    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        output.offset.fill_(in_windows(data.text, len(self.needle), GPU_WINDOWS, self.search))
