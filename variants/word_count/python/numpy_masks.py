"""A mask of word starts and count_nonzero, a block at a time so that the masks stay in cache."""

import numpy as np

from tally_variant import Fields, variant
from variants.word_count.python._spaces import is_space, narrowed

BLOCK = 1 << 17


@variant("word_count", role="peer", reproducible=True)
class Masks:
    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        text = narrowed(np, data.text)
        words = np.count_nonzero(~is_space(text[:1]))
        for first in range(0, len(text), BLOCK):
            space = is_space(text[first : first + BLOCK + 1])
            words += np.count_nonzero(space[:-1] > space[1:])
        output.words[0] = words
