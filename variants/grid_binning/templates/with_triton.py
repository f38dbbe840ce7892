"""Your idea, in a line

As it stands, this is a plain and correct start: PyTorch finds each corner's shares, and atomics add them to
the output.
"""

import torch
import triton
import triton.language as tl

from tally_variant import Fields, Resources, variant
from variants.grid_binning.python._shares import Grid, columns_of


# Your idea goes here.
@triton.jit(do_not_specialize=["size"])
def scatter(
    cells: tl.tensor, shares: tl.tensor, size: tl.int64, bins: tl.tensor, BLOCK: tl.constexpr
) -> None:
    at = tl.program_id(0).to(tl.int64) * BLOCK + tl.arange(0, BLOCK)
    cell = tl.load(cells + at, mask=at < size, other=0)
    share = tl.load(shares + at, mask=at < size, other=0)
    tl.atomic_add(bins + cell, share, mask=share != 0, sem="relaxed")


@variant("grid_binning", backend="cuda", arrays="torch", sums="float64", tunables={"tile": [1024, 256]})
class Mine:
    def __init__(self, setup: Fields, capacity: int, resources: Resources) -> None:
        """Untimed: allocate and build tables here."""
        self.grid = Grid(setup)
        self.tile = resources.tuning("tile")

    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        """Timed: all work on the input, clearing the output included."""
        places, weights, rejected = self.grid.locate(torch, columns_of(data, self.grid.dims))
        output.bins.zero_()
        output.rejected.copy_(rejected)
        blocks = (triton.cdiv(data.points, self.tile),)
        for cells, shares in self.grid.shares(torch, places, weights):
            scatter[blocks](cells, shares, data.points, output.bins, BLOCK=self.tile)
