"""Index.get_indexer, whose hash table is kept, then a groupby on a Categorical."""

import numpy as np
import pandas as pd

from peers.api import Array, Peer
from peers.problems.portfolio_value._table import key_of, sorted_columns

PEER = Peer("pandas", sums="float64")


def set_up(known: Array, quotes: Array) -> tuple[pd.Index, Array, Array]:
    keys, known, quotes = sorted_columns(np, known, quotes)
    index = pd.Index(keys)
    index.get_indexer(keys[:1])  # builds the table
    return index, known, quotes


def solve(
    names: Array, weights: Array, offsets: Array, index: pd.Index, known: Array, quotes: Array
) -> Array:
    rows = index.get_indexer(key_of(names))  # -1, the row of zeros, if unknown
    if names.shape[1] > 1:  # the key is only a hash
        for column in range(names.shape[1]):
            rows[known[:, column][rows] != names[:, column]] = -1
    portfolios = pd.RangeIndex(len(offsets) - 1)
    owners = pd.Categorical.from_codes(
        np.repeat(portfolios.to_numpy(), np.diff(offsets)), portfolios, validate=False
    )
    terms = {"value": weights * quotes[0][rows], "change": weights * quotes[1][rows], "missing": rows < 0}
    return pd.DataFrame(terms, copy=False).groupby(owners, observed=False).sum().to_numpy(float).T
