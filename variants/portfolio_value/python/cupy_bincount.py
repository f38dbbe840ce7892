"""cupy.searchsorted, then a weighted bincount of the portfolios' numbers.

CuPy's reduceat takes differences of one long running sum, which is not accurate enough.
"""

import cupy as cp

from tally_variant import Array, Fields, Resources, variant
from variants.portfolio_value.python._batch import write_totals
from variants.portfolio_value.python._table import look_up, sorted_columns


@variant("portfolio_value", backend="cuda", arrays="cupy", role="peer", sums="float64", uses_host=True)
class Bincount:
    def __init__(self, setup: Fields, capacity: int, resources: Resources) -> None:
        self.keys, self.known, self.quotes = map(cp.asarray, sorted_columns(setup))

    def totals(self, names: Array, weights: Array, offsets: Array) -> Array:
        rows, missing = look_up(cp, names, self.keys, self.known)
        count = len(offsets) - 1
        ends = cp.zeros(len(weights) + 1, cp.int32)
        cp.add.at(ends, offsets[1:], 1)
        owners = ends[:-1].cumsum(dtype=cp.int32)
        value, change = (cp.bincount(owners, weights * one[rows], minlength=count) for one in self.quotes)
        missed = cp.searchsorted(cp.flatnonzero(missing), offsets)
        return value, change, missed[1:] - missed[:-1]

    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        write_totals(cp, data, output, self.totals)
