"""index_add_ under torch.use_deterministic_algorithms, which sorts each corner's shares by cell."""

import torch

from tally_variant import Fields, Resources, variant
from variants.grid_binning.python._index_add import index_add
from variants.grid_binning.python._shares import Grid


@variant(
    "grid_binning",
    backend="cuda",
    arrays="torch",
    role="peer",
    sums="float64",
    reproducible=True,
    uses_host=True,
)
class Deterministic:
    def __init__(self, setup: Fields, capacity: int, resources: Resources) -> None:
        self.grid = Grid(setup)
        torch.utils.deterministic.fill_uninitialized_memory = False  # as its manual advises, for speed

    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        torch.use_deterministic_algorithms(True)
        try:
            index_add(self.grid, data, output)
        finally:
            torch.use_deterministic_algorithms(False)  # other variants share the process
