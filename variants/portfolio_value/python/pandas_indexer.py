"""Index.get_indexer, whose hash table is kept, then a groupby on a Categorical."""

import numpy as np
import pandas as pd

from tally_variant import Array, Fields, Resources, variant
from variants.portfolio_value.python._batch import write_totals
from variants.portfolio_value.python._table import key_of, sorted_columns


@variant("portfolio_value", role="peer", sums="float64", reproducible=True)
class Indexer:
    def __init__(self, setup: Fields, capacity: int, resources: Resources) -> None:
        keys, self.known, (self.prices, self.changes) = sorted_columns(setup)
        self.index = pd.Index(keys)
        self.index.get_indexer(keys[:1])  # builds the table

    def totals(self, names: Array, weights: Array, offsets: Array) -> Array:
        rows = self.index.get_indexer(key_of(names))  # -1, the row of zeros, if unknown
        if names.shape[1] > 1 and len(self.known):  # the key is only a hash
            for column in range(names.shape[1]):
                rows[self.known[:, column][rows] != names[:, column]] = -1
        portfolios = pd.RangeIndex(len(offsets) - 1)
        numbers = np.repeat(portfolios.to_numpy(), np.diff(offsets))
        owners = pd.Categorical.from_codes(numbers, portfolios, validate=False)
        terms = {
            "value": weights * self.prices[rows],
            "change": weights * self.changes[rows],
            "missing": rows < 0,
        }
        return pd.DataFrame(terms, copy=False).groupby(owners, observed=False).sum().to_numpy(float).T

    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        write_totals(np, data, output, self.totals)
