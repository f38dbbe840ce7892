"""cupy.searchsorted, then the portfolios as rows of a sparse matrix, times the prices."""

import cupy as cp
from cupyx.scipy.sparse import csr_matrix

from peers.api import Array, Peer
from peers.problems.portfolio_value._table import look_up, sorted_columns

PEER = Peer("cupy", sums="float64", synchronises=True, reproducible=False)


def set_up(known: Array, quotes: Array) -> tuple[Array, Array, Array]:
    return sorted_columns(cp, known, quotes)


def solve(names: Array, weights: Array, offsets: Array, keys: Array, known: Array, quotes: Array) -> Array:
    rows, missing = look_up(cp, names, keys, known)
    index = cp.int32 if len(weights) < 2**31 else cp.int64
    portfolios = len(offsets) - 1
    # A name may repeat in a row, and cuSPARSE refuses a matrix with more entries than places.
    if (lacking := len(weights) // max(portfolios, 1) + 1 - quotes.shape[1]) > 0:
        quotes = cp.concatenate([quotes, cp.zeros((len(quotes), lacking))], axis=1)
    shape = portfolios, quotes.shape[1]
    holdings = csr_matrix((weights, rows.astype(index), offsets.astype(index)), shape=shape)
    holdings.has_canonical_format = True  # a product needs no sorted rows, but CuPy would sort them
    missed = cp.searchsorted(cp.flatnonzero(missing), offsets)
    return holdings @ quotes[0], holdings @ quotes[1], missed[1:] - missed[:-1]
