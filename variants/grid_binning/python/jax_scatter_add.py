"""Array.at[].add of each corner's shares, fused with the arithmetic by jit."""

import math

import jax
import jax.numpy as jnp

from tally_variant import Array, Fields, Resources, variant
from variants.byte_histogram.python._buckets import bucketed
from variants.grid_binning.python._shares import Grid, columns_of


@variant("grid_binning", backend="cuda", arrays="jax", role="peer", sums="float64")
class ScatterAdd:
    def __init__(self, setup: Fields, capacity: int, resources: Resources) -> None:
        self.grid = grid = Grid(setup)

        def bins_of(columns: list[Array], padding: int) -> tuple[Array, Array]:
            places, weights, rejected = grid.locate(jnp, columns)
            bins = jnp.zeros(math.prod(grid.shape))
            for cells, shares in grid.shares(jnp, places, weights):
                bins = bins.at[cells].add(shares, mode="promise_in_bounds")
            return bins, rejected - padding

        self.fused = jax.jit(bins_of)

    def __call__(self, data: Fields, output: Fields, stream: int) -> Array:
        columns = [bucketed(column, math.nan) for column in columns_of(data, self.grid.dims)]
        return self.fused(columns, len(columns[0]) - data.points)
