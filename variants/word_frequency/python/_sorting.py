"""Counts words exactly by sorting them as rows of integers, the short ones apart from the longer."""

from collections.abc import Callable
from types import ModuleType

from tally_variant import Array, Fields
from variants.word_frequency.python._listing import write_list

SPACES = 0x2020202020202020  # no word has one, so they pad without doubt
Table = tuple[Array, Array]  # distinct words as padded rows, and their counts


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


def deciding(keys: Array) -> Array:
    """`keys` has a word in each column. A row costs a sort, so long words skip those in which all agree."""
    if len(keys) <= 4:
        return keys
    differs = (keys != keys[:, :1]).any(1)
    differs[:1] = True
    return keys[differs]


def count_rows(xp: ModuleType, keys: Array) -> Table:
    """With NumPy or CuPy. `keys` has a word in each column, and is used up."""
    if len(keys) == 1:
        keys[0].sort()
    else:
        keys = keys[:, xp.lexsort(deciding(keys))]
    edges = xp.ones(keys.shape[1] + 1, bool)
    edges[1:-1] = keys[0, 1:] != keys[0, :-1] if len(keys) == 1 else (keys[:, 1:] != keys[:, :-1]).any(0)
    firsts = xp.flatnonzero(edges)
    return xp.ascontiguousarray(keys[:, firsts[:-1]].T), firsts[1:] - firsts[:-1]


def write_tables(xp: ModuleType, output: Fields, tables: list[Table]) -> None:
    if not tables:
        output.resize(entries=0, letters=0)
        return
    padded = [rows.reshape(-1).view(xp.uint8) for rows, _ in tables]
    lengths = [
        (one != 32).reshape(len(rows), -1).sum(1) for one, (rows, _) in zip(padded, tables, strict=True)
    ]
    letters = xp.concatenate(padded)
    counts = xp.concatenate([counts for _, counts in tables])
    write_list(output, counts, xp.concatenate(lengths), letters[letters != 32])
