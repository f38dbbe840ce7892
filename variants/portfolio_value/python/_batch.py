"""Reads a batch of positions and writes its totals, with NumPy, CuPy or PyTorch."""

from collections.abc import Callable, Iterable
from types import ModuleType

from tally_variant import Array, Fields

# From names as rows, weights, and offsets into those, to the portfolios' values, changes and numbers missing.
Summer = Callable[[Array, Array, Array], Iterable[Array]]


def write_totals(xp: ModuleType, data: Fields, output: Fields, totals_of: Summer) -> None:
    """`totals_of` always gets at least one position."""
    output.resize(totals=max(len(data.offsets) - 1, 0))
    if (positions := len(data.weights)) == 0:
        output.totals[:] = 0
        return
    offsets = (data.offsets - data.first_position).clip(0, positions)  # the batch may be a slice
    value, change, missing = totals_of(data.names.reshape(positions, -1), data.weights, offsets)
    output.totals[:, 0], output.totals[:, 1] = value, change
    output.totals.view(xp.int64)[:, 2] = missing
