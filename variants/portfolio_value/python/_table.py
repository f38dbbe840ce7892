"""What the peers on arrays share: a table sorted by an integer key, with a last row for unknown names."""

from types import ModuleType

import numpy as np

from tally_variant import Array, Fields, Refusal

ODD = 0x1E3779B97F4A7C15


def key_of(names: Array) -> Array:
    """A name of eight bytes itself, and a hash of a longer one."""
    key = names[:, 0]
    for column in range(1, names.shape[1]):
        key = (key ^ (key >> 29)) * ODD + names[:, column]
    return key


def sorted_table(setup: Fields) -> tuple[Array, Array, Array]:
    """Keys, names and quotes, on the host."""
    names = setup.names.reshape(-1, setup.name_words)
    keys = key_of(names)
    order = keys.argsort()
    keys = keys[order]
    if (keys[1:] == keys[:-1]).any():
        raise Refusal("two of the table's long names have one hash")
    return keys, names[order], np.concatenate([setup.quotes[order], np.zeros((1, 2))])


def sorted_columns(setup: Fields) -> tuple[Array, Array, Array]:
    """The same with the prices and the changes each in a row of their own."""
    keys, names, quotes = sorted_table(setup)
    return keys, names, np.ascontiguousarray(quotes.T)


def look_up(xp: ModuleType, names: Array, keys: Array, known: Array) -> tuple[Array, Array]:
    """Each position's row of the quotes, and whether it is missing."""
    if len(keys) == 0:
        rows = xp.zeros_like(names[:, 0])
        return rows, rows == 0
    rows = xp.searchsorted(keys[:-1], key_of(names))
    missing = known[:, 0][rows] != names[:, 0]
    for column in range(1, names.shape[1]):
        missing |= known[:, column][rows] != names[:, column]
    return xp.where(missing, len(keys), rows), missing
