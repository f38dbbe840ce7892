"""numpy.searchsorted, then add.reduceat."""

import numpy as np

from tally_variant import Array, Fields, Resources, variant
from variants.portfolio_value.python._batch import write_totals
from variants.portfolio_value.python._table import look_up, sorted_columns


@variant("portfolio_value", role="peer", sums="float64", reproducible=True)
class SearchSorted:
    def __init__(self, setup: Fields, capacity: int, resources: Resources) -> None:
        self.keys, self.known, (self.prices, self.changes) = sorted_columns(setup)

    def totals(self, names: Array, weights: Array, offsets: Array) -> Array:
        rows, missing = look_up(np, names, self.keys, self.known)
        held = offsets[:-1] != offsets[1:]  # reduceat gives no zero for an empty portfolio
        totals = np.zeros((3, len(held)))
        columns = weights * self.prices[rows], weights * self.changes[rows], missing
        for total, terms in zip(totals, columns, strict=True):
            total[held] = np.add.reduceat(terms, offsets[:-1][held])
        return totals

    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        write_totals(np, data, output, self.totals)
