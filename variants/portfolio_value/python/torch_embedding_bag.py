"""torch.searchsorted, then embedding_bag to gather, weight and sum in one kernel."""

import torch

from tally_variant import Array, Fields, Resources, variant
from variants.portfolio_value.python._batch import write_totals
from variants.portfolio_value.python._table import look_up, sorted_table


@variant("portfolio_value", backend="cuda", arrays="torch", role="peer", sums="float64", reproducible=True)
class EmbeddingBag:
    def __init__(self, setup: Fields, capacity: int, resources: Resources) -> None:
        self.keys, self.known, self.quotes = (torch.tensor(one, device="cuda") for one in sorted_table(setup))

    def totals(self, names: Array, weights: Array, offsets: Array) -> Array:
        rows, missing = look_up(torch, names, self.keys, self.known)
        sums = torch.nn.functional.embedding_bag(
            rows, self.quotes, offsets, mode="sum", per_sample_weights=weights, include_last_offset=True
        )
        missed = torch.nn.functional.pad(missing.cumsum(0), (1, 0))[offsets].diff()
        return sums[:, 0], sums[:, 1], missed

    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        write_totals(torch, data, output, self.totals)
