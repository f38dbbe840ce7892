"""index_add_ of each corner's shares, which uses atomics."""

from tally_variant import Fields, Resources, variant
from variants.grid_binning.python._index_add import index_add
from variants.grid_binning.python._shares import Grid


@variant("grid_binning", backend="cuda", arrays="torch", role="peer", sums="float64")
class IndexAdd:
    def __init__(self, setup: Fields, capacity: int, resources: Resources) -> None:
        self.grid = Grid(setup)

    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        index_add(self.grid, data, output)
