"""numpy.bincount on pairs of bytes, a block at a time.

It widens its input to 64 bits, so pairs halve the work and blocks keep the copy in cache.
"""

import numpy as np

from peers.api import Array, Peer

PEER = Peer("numpy")
BLOCK = 1 << 18


def solve(text: Array) -> Array:
    even = len(text) & ~1
    pairs = text[:even].view(np.uint16)
    counts = np.zeros(1 << 16, np.int64)
    for first in range(0, len(pairs), BLOCK):
        counts += np.bincount(pairs[first : first + BLOCK], minlength=1 << 16)
    square = counts.reshape(256, 256)
    return square.sum(0) + square.sum(1) + np.bincount(text[even:], minlength=256)
