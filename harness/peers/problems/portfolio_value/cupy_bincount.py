"""cupy.searchsorted, then a weighted bincount of the portfolios' numbers.

CuPy's reduceat takes differences of one long running sum, which is not accurate enough.
"""

import cupy as cp

from peers.api import Array, Peer
from peers.problems.portfolio_value._table import look_up, sorted_columns

PEER = Peer("cupy", sums="float64", synchronises=True, reproducible=False)


def set_up(known: Array, quotes: Array) -> tuple[Array, Array, Array]:
    return sorted_columns(cp, known, quotes)


def solve(names: Array, weights: Array, offsets: Array, keys: Array, known: Array, quotes: Array) -> Array:
    rows, missing = look_up(cp, names, keys, known)
    count = len(offsets) - 1
    ends = cp.zeros(len(weights) + 1, cp.int32)
    cp.add.at(ends, offsets[1:], 1)
    owners = ends[:-1].cumsum(dtype=cp.int32)
    value, change = (cp.bincount(owners, weights * column[rows], minlength=count) for column in quotes)
    missed = cp.searchsorted(cp.flatnonzero(missing), offsets)
    return value, change, missed[1:] - missed[:-1]
