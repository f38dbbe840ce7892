"""Your idea, in a line

As it stands, this is a plain and correct start: each program counts the words that start in one block,
and an atomic adds them to the output.
"""

import triton
import triton.language as tl

from tally_variant import Fields, Resources, variant
from variants.word_count.python._triton_spaces import in_space


# Your idea goes here.
@triton.jit(do_not_specialize=["size"])
def count(text: tl.tensor, size: tl.int64, words: tl.tensor, BLOCK: tl.constexpr) -> None:
    at = tl.program_id(0).to(tl.int64) * BLOCK + tl.arange(0, BLOCK)
    starts = in_space(text, size, at - 1) & ~in_space(text, size, at)  # outside the text, all is spaces
    tl.atomic_add(words, tl.sum(starts.to(tl.int64)), sem="relaxed")


@variant("word_count", backend="cuda", arrays="torch", tunables={"tile": [512, 256]})
class Mine:
    def __init__(self, setup: Fields, capacity: int, resources: Resources) -> None:
        """Untimed: allocate and build tables here."""
        self.tile = resources.tuning("tile")

    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        """Timed: all work on the input, clearing the output included."""
        size = len(data.text)
        output.words.zero_()
        count[(triton.cdiv(size, self.tile),)](data.text, size, output.words, BLOCK=self.tile)
