"""Counts words exactly by sorting them as rows of integers, the short ones apart from the longer."""

from collections.abc import Callable
from types import ModuleType

from peers.api import Array

SPACES = 0x2020202020202020  # no word has one, so they pad without doubt
Table = tuple[Array, Array]


def by_width(starts: Array, lengths: Array, count: Callable[[Array, Array, int], Table]) -> list[Table]:
    """`count` gets words that need no more than a number of columns, nor fit in half as many."""
    tables, columns = [], 1
    while len(starts):
        fits = lengths <= 8 * columns
        longer = ~fits
        if len(chosen := starts[fits]):
            tables.append(count(chosen, lengths[fits], columns))
        starts, lengths, columns = starts[longer], lengths[longer], 2 * columns
    return tables


def count_rows(xp: ModuleType, keys: Array) -> Table:
    """With NumPy or CuPy. `keys` has a word in each column, and is used up."""
    if len(keys) == 1:
        keys[0].sort()
    else:
        keys = keys[:, xp.lexsort(keys)]
    edges = xp.ones(keys.shape[1] + 1, bool)
    edges[1:-1] = keys[0, 1:] != keys[0, :-1] if len(keys) == 1 else (keys[:, 1:] != keys[:, :-1]).any(0)
    firsts = xp.flatnonzero(edges)
    return xp.ascontiguousarray(keys[:, firsts[:-1]].T), firsts[1:] - firsts[:-1]
