"""KDEpy's linear_binning, a loop in Cython, on blocks that stay in cache.

It divides the weights by the number of samples. That is kept a power of two, so it can be undone exactly.
"""

import numpy as np
from KDEpy.binning import linear_binning

from tally_variant import Fields, variant
from variants.linear_binning.python._grid import blocks_on_grid

BLOCK = 1 << 17


@variant("linear_binning", role="peer", sums="float64", reproducible=True)
class LinearBinning:
    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        bins = len(output.bins)
        grid, weights = np.arange(bins + 1.0), np.zeros(bins + 1)
        for block in blocks_on_grid(data.samples, bins, max(BLOCK, 8 << bins.bit_length())):
            if padding := (1 << (len(block) - 1).bit_length()) - len(block):
                block = np.pad(block, (0, padding), constant_values=bins)
            weights += linear_binning(block, grid) * len(block)
            weights[bins] -= padding
        output.bins[:], output.rejected[0] = weights[:bins], weights[bins]
