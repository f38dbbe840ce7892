"""A ReductionKernel over rows of the text, with no mask in memory.

A reduction of two arrays to one number would run in a single block.
"""

import cupy as cp

from tally_variant import Fields, variant
from variants.word_count.python._spaces import IS_SPACE, is_space, narrowed

ROW = 1 << 14

count_starts = cp.ReductionKernel(
    "uint8 before, uint8 here",
    "int32 starts",
    f"{IS_SPACE.format('before')} && !{IS_SPACE.format('here')}",
    "a + b",
    "starts = a",
    "0",
    "count_starts",
)


@variant("word_count", backend="cuda", arrays="cupy", role="peer", reproducible=True, uses_host=True)
class Reduction:
    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        if len(text := narrowed(cp, data.text)) == 0:
            output.words.fill(0)
            return
        whole = (len(text) - 1) // ROW * ROW
        rows = count_starts(text[:whole].reshape(-1, ROW), text[1 : whole + 1].reshape(-1, ROW), axis=1)
        output.words[:] = rows.sum() + count_starts(text[whole:-1], text[whole + 1 :]) + ~is_space(text[:1])
