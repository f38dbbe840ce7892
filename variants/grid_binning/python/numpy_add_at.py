"""numpy.add.at of each corner's shares, on blocks that stay in cache."""

import numpy as np

from tally_variant import Fields, Resources, variant
from variants.grid_binning.python._shares import Grid, blocks_of

BLOCK = 1 << 14


@variant("grid_binning", role="peer", sums="float64", reproducible=True)
class AddAt:
    def __init__(self, setup: Fields, capacity: int, resources: Resources) -> None:
        self.grid = Grid(setup)

    @np.errstate(invalid="ignore")
    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        output.bins[:], output.rejected[:] = 0, 0
        for block in blocks_of(data, self.grid.dims, BLOCK):
            places, weights, rejected = self.grid.locate(np, block)
            output.rejected += rejected
            for cells, shares in self.grid.shares(np, places, weights):
                np.add.at(output.bins, cells, shares)
