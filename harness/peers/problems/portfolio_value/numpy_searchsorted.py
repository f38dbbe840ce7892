"""numpy.searchsorted, then add.reduceat."""

import numpy as np

from peers.api import Array, Peer
from peers.problems.portfolio_value._table import look_up, sorted_columns

PEER = Peer("numpy", sums="float64")


def set_up(known: Array, quotes: Array) -> tuple[Array, Array, Array]:
    return sorted_columns(np, known, quotes)


def solve(names: Array, weights: Array, offsets: Array, keys: Array, known: Array, quotes: Array) -> Array:
    rows, missing = look_up(np, names, keys, known)
    held = offsets[:-1] != offsets[1:]  # reduceat gives no zero for an empty portfolio
    totals = np.zeros((3, len(held)))
    for total, terms in zip(
        totals, (weights * quotes[0][rows], weights * quotes[1][rows], missing), strict=True
    ):
        total[held] = np.add.reduceat(terms, offsets[:-1][held])
    return totals
