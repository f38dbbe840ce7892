"""The search and the products fused by torch.compile, then segment_reduce."""

import torch

from tally_variant import Array, Fields, Resources, variant
from variants.portfolio_value.python._batch import write_totals
from variants.portfolio_value.python._table import look_up, sorted_table
from variants.word_count.python._compiling import TYPICAL_BYTES, compiled


def terms_of(names: Array, weights: Array, keys: Array, known: Array, quotes: Array) -> tuple[Array, ...]:
    rows, missing = look_up(torch, names, keys, known)
    return weights * quotes[rows, 0], weights * quotes[rows, 1], missing.double()


fused = compiled(terms_of)


@variant("portfolio_value", backend="cuda", arrays="torch", role="peer", sums="float64", reproducible=True)
class Compiled:
    def __init__(self, setup: Fields, capacity: int, resources: Resources) -> None:
        self.table = [torch.tensor(column, device="cuda") for column in sorted_table(setup)]
        # PyTorch 2.11 cannot compile a search among no keys, which is what a table of one name leaves.
        self.terms_of = fused if len(setup.quotes) > 1 else terms_of
        weights = torch.zeros(TYPICAL_BYTES // 16, dtype=torch.float64, device="cuda")
        self.terms_of(
            weights.new_zeros(len(weights), setup.name_words, dtype=torch.int64), weights, *self.table
        )

    def totals(self, names: Array, weights: Array, offsets: Array) -> Array:
        solve = self.terms_of if len(weights) > 4 else terms_of  # each tiny length would be compiled
        columns = solve(names.detach(), weights, *self.table)  # and so would a view
        return [torch.segment_reduce(terms, "sum", offsets=offsets, unsafe=True) for terms in columns]

    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        write_totals(torch, data, output, self.totals)
