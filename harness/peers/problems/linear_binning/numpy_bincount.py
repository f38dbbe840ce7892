"""numpy.bincount of the intervals, and again weighted by their fractions, on blocks that stay in cache."""

import numpy as np

from peers.api import Array, Peer
from peers.problems.linear_binning._grid import combine, on_grid

PEER = Peer("numpy", sums="float64")
BLOCK = 1 << 16


def solve(samples: Array, bins: int) -> tuple[Array, Array]:
    counts, fractions = np.zeros(bins + 1, np.int64), np.zeros(bins + 1)
    step = max(BLOCK, 4 * bins)
    for first in range(0, len(samples), step):
        block = samples[first : first + step]
        if not (block.min() >= 0 and block.max() <= bins - 1):
            block = on_grid(np, block, bins)
        floor = np.floor(block)
        below = floor.astype(np.intp)
        counts += np.bincount(below, minlength=bins + 1)
        fractions += np.bincount(below, block - floor, minlength=bins + 1)
    return combine(counts, fractions)
