"""A mask of word starts from one ElementwiseKernel, and count_nonzero."""

import cupy as cp

from tally_variant import Fields, variant
from variants.word_count.python._spaces import IS_SPACE, is_space, narrowed

mark_starts = cp.ElementwiseKernel(
    "uint8 before, uint8 here",
    "bool start",
    f"start = {IS_SPACE.format('before')} && !{IS_SPACE.format('here')}",
    "mark_starts",
)


@variant("word_count", backend="cuda", arrays="cupy", role="peer", reproducible=True, uses_host=True)
class Masks:
    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        if len(text := narrowed(cp, data.text)) == 0:
            output.words.fill(0)
        else:
            output.words[:] = cp.count_nonzero(mark_starts(text[:-1], text[1:])) + ~is_space(text[:1])
