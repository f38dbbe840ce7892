"""cupy.searchsorted, then the portfolios as rows of a sparse matrix, times the prices."""

import cupy as cp
from cupyx.scipy.sparse import csr_matrix

from tally_variant import Array, Fields, Resources, variant
from variants.portfolio_value.python._batch import write_totals
from variants.portfolio_value.python._table import look_up, sorted_columns


@variant("portfolio_value", backend="cuda", arrays="cupy", role="peer", sums="float64", uses_host=True)
class SparseProduct:
    def __init__(self, setup: Fields, capacity: int, resources: Resources) -> None:
        self.keys, self.known, self.quotes = map(cp.asarray, sorted_columns(setup))

    def totals(self, names: Array, weights: Array, offsets: Array) -> Array:
        rows, missing = look_up(cp, names, self.keys, self.known)
        index = cp.int32 if len(weights) < 2**31 else cp.int64
        portfolios, quotes = len(offsets) - 1, self.quotes
        # A name may repeat in a row, and cuSPARSE refuses a matrix with more entries than places.
        if (lacking := len(weights) // portfolios + 1 - quotes.shape[1]) > 0:
            quotes = cp.concatenate([quotes, cp.zeros((len(quotes), lacking))], axis=1)
        shape = portfolios, quotes.shape[1]
        holdings = csr_matrix((weights, rows.astype(index), offsets.astype(index)), shape=shape)
        holdings.has_canonical_format = True  # a product needs no sorted rows, but CuPy would sort them
        missed = cp.searchsorted(cp.flatnonzero(missing), offsets)
        return holdings @ quotes[0], holdings @ quotes[1], missed[1:] - missed[:-1]

    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        write_totals(cp, data, output, self.totals)
