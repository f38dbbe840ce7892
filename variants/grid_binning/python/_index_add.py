"""What both of PyTorch's modes run."""

import torch

from tally_variant import Fields
from variants.grid_binning.python._shares import Grid, blocks_of

BLOCK = 1 << 25  # which bounds the temporary arrays


def index_add(grid: Grid, data: Fields, output: Fields) -> None:
    output.bins.zero_()
    output.rejected.zero_()
    for block in blocks_of(data, grid.dims, BLOCK):
        places, weights, rejected = grid.locate(torch, block)
        output.rejected.add_(rejected)
        for cells, shares in grid.shares(torch, places, weights):
            output.bins.index_add_(0, cells, shares)
