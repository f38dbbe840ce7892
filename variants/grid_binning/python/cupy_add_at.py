"""cupy.add.at of each corner's shares, which uses atomics."""

import cupy as cp

from tally_variant import Fields, Resources, variant
from variants.grid_binning.python._shares import Grid, blocks_of

BLOCK = 1 << 25  # which bounds the temporary arrays


@variant("grid_binning", backend="cuda", arrays="cupy", role="peer", sums="float64")
class AddAt:
    def __init__(self, setup: Fields, capacity: int, resources: Resources) -> None:
        self.grid = Grid(setup)

    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        output.bins.fill(0)
        output.rejected.fill(0)
        for block in blocks_of(data, self.grid.dims, BLOCK):
            places, weights, rejected = self.grid.locate(cp, block)
            output.rejected += rejected
            for cells, shares in self.grid.shares(cp, places, weights):
                cp.add.at(output.bins, cells, shares)
