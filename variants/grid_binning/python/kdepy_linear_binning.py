"""KDEpy's linear_binning, a loop in Cython.

It divides the weights by their sum. One more point, on a spare grid point, makes that a power of two, which
can be undone exactly.
"""

import numpy as np
from KDEpy.binning import linear_binning
from KDEpy.utils import cartesian

from tally_variant import Fields, Refusal, Resources, variant
from variants.grid_binning.python._shares import Grid, columns_of


@variant("grid_binning", role="peer", sums="float64", reproducible=True)
class LinearBinning:
    def __init__(self, setup: Fields, capacity: int, resources: Resources) -> None:
        self.grid = Grid(setup)
        # After an axis come a periodic grid's first point again, and the spare one.
        self.padded = [size + 2 for size in self.grid.shape]
        self.grid_points = cartesian([np.arange(float(size)) for size in self.padded])

    @np.errstate(invalid="ignore")
    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        places, weights, output.rejected[0] = self.grid.locate(np, columns_of(data, self.grid.dims))
        total = np.ldexp(2.0, np.frexp(np.abs(weights).sum())[1])
        if np.abs(weights).min(initial=total, where=weights != 0) / total < 1e-290:
            raise Refusal("dividing the weights by their sum would lose the lightest")
        weights = np.append(weights, total - weights.sum())
        points = np.vstack([np.column_stack(places), np.subtract(self.padded, 1)])
        bins = linear_binning(points, self.grid_points, weights).reshape(self.padded) * total
        for size in self.grid.shape:
            bins[0] += bins[size]
            bins = np.moveaxis(bins[:size], 0, -1)
        output.bins[:] = bins.ravel()
