"""numpy.bincount of the intervals, and again weighted by their fractions, on blocks that stay in cache."""

import numpy as np

from tally_variant import Fields, variant
from variants.linear_binning.python._grid import blocks_on_grid, combine

BLOCK = 1 << 16


@variant("linear_binning", role="peer", sums="float64", reproducible=True)
class Bincount:
    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        bins = len(output.bins)
        counts, fractions = np.zeros(bins + 1, np.int64), np.zeros(bins + 1)
        for block in blocks_on_grid(data.samples, bins, max(BLOCK, 4 * bins)):
            floor = np.floor(block)
            below = floor.astype(np.intp)
            counts += np.bincount(below, minlength=bins + 1)
            fractions += np.bincount(below, block - floor, minlength=bins + 1)
        combine(output, counts, fractions)
