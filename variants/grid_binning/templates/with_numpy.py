"""Your idea, in a line

As it stands, this is a plain and correct start: `bincount` sums each corner's shares by cell.
"""

import numpy as np

from tally_variant import Fields, Resources, variant
from variants.grid_binning.python._shares import Grid, columns_of


@variant("grid_binning", sums="float64")
class Mine:
    def __init__(self, setup: Fields, capacity: int, resources: Resources) -> None:
        """Untimed: allocate and build tables here."""
        self.grid = Grid(setup)

    @np.errstate(invalid="ignore")
    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        """Timed: all work on the input, clearing the output included. Your idea goes here."""
        places, weights, output.rejected[0] = self.grid.locate(np, columns_of(data, self.grid.dims))
        output.bins[:] = 0
        for cells, shares in self.grid.shares(np, places, weights):
            output.bins += np.bincount(cells, shares, len(output.bins))
