"""A mask of word starts, summed eight bytes at a time.

A sum of bools would first copy them to 64 bits each.
"""

import torch

from tally_variant import Fields, variant
from variants.word_count.python._spaces import is_space, narrowed

ROW = 128  # 64-bit words, so that no byte of their sum carries into the next


@variant("word_count", backend="cuda", arrays="torch", role="peer", reproducible=True, uses_host=True)
class Masks:
    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        if (size := len(data.text)) == 0:
            output.words.zero_()
            return
        space = is_space(narrowed(torch, data.text))
        starts = space.new_empty(size + -size % (8 * ROW))
        starts[size - 1 :].zero_()
        torch.gt(space[:-1], space[1:], out=starts[: size - 1])
        later = starts.view(torch.int64).view(-1, ROW).sum(1).view(torch.uint8).sum()
        torch.add(later, ~space[:1], out=output.words)
