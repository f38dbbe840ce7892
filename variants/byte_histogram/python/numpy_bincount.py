"""numpy.bincount on pairs of bytes, a block at a time.

It widens its input to 64 bits, so pairs halve the work and blocks keep the copy in cache.
"""

import numpy as np

from tally_variant import Fields, variant

BLOCK = 1 << 18


@variant("byte_histogram", role="peer", reproducible=True)
class Bincount:
    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        even = len(data.text) & ~1
        pairs = data.text[:even].view(np.uint16)
        counts = np.zeros(1 << 16, np.int64)
        for first in range(0, len(pairs), BLOCK):
            counts += np.bincount(pairs[first : first + BLOCK], minlength=1 << 16)
        square = counts.reshape(256, 256)
        output.counts[:] = square.sum(0) + square.sum(1) + np.bincount(data.text[even:], minlength=256)
