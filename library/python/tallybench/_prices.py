"""A table of prices that values portfolios."""

import math
import os
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from tallybench import _core
from tallybench._arrays import Array, Framework, take

Names = Iterable[str | bytes]
WIDTHS = (8, 16, 32)


class Totals(NamedTuple):
    """Each has an element for each portfolio."""

    value: Array  # the sum of weight * price
    change: Array  # the sum of weight * change
    missing: Array  # the number of positions whose name has no price


class PriceTable:
    """Distinct names of up to 32 bytes, which match exactly, each with a price and a change."""

    def __init__(self, names: Names, prices: Sequence[float], changes: Sequence[float] | None = None) -> None:
        self._quotes = quotes_of(names, prices, changes)
        self._built: dict[Any, _core.Table] = {}

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_built": {}}

    def update(self, names: Names, prices: Sequence[float], changes: Sequence[float] | None = None) -> None:
        """Replaces or adds these quotes. The next call of `value` builds the table again."""
        self._quotes = self._quotes | quotes_of(names, prices, changes)
        self._built = {}

    def value(self, names: Names, weights: Array, offsets: Array | None = None) -> Totals:
        """Portfolio p has the positions from `offsets[p]` up to `offsets[p + 1]`; by default there is one.

        It is computed where the weights are.
        """
        import numpy as np

        framework, weights = take(np.array(weights, float) if isinstance(weights, list | tuple) else weights)
        framework.require("weights", weights, ("float64",), (1,))
        if not math.isfinite(weights.sum().item()):
            raise ValueError("weights must be finite")
        spelled = spellings(names)
        if len(spelled) != len(weights):
            raise ValueError(f"weights must have one for each of {len(spelled)} names, not {len(weights)}")
        offsets = take_offsets(framework, [0, len(weights)] if offsets is None else offsets, weights)

        built, quotes = self._built, self._quotes
        width = min(width for width in WIDTHS if width >= max(map(len, [b"", *quotes, *spelled])))
        key = (os.getpid(), width, str(weights.device))
        if key not in built:
            rows = padded(list(quotes), width), np.array(list(quotes.values()), float)
            built[key] = framework.call(lambda _, on: _core.Table(on, *rows), [weights], [])
        inputs = [
            framework.from_host(padded(spelled, width), weights),
            framework.contiguous(weights),
            offsets,
        ]
        (totals,) = framework.call(built[key].value, inputs, [((len(offsets) - 1, 3), "float64")])
        return Totals(totals[:, 0], totals[:, 1], totals.view(offsets.dtype)[:, 2])


def spellings(names: Names) -> list[bytes]:
    if isinstance(names, str | bytes):
        raise TypeError("names must be a sequence of names, not a single one")
    spelled = [name.encode() if isinstance(name, str) else name for name in names]
    for name in spelled:
        if not isinstance(name, bytes):
            raise TypeError(f"a name must be a str or bytes, not {name!r}")
        if len(name) > WIDTHS[-1] or b"\0" in name:
            raise ValueError(f"a name must have up to {WIDTHS[-1]} bytes and no zero byte, not {name!r}")
    return spelled


def padded(spelled: list[bytes], width: int) -> Array:
    import numpy as np

    return np.array(spelled, f"S{width}").view(np.uint8).reshape(-1, width)


def quotes_of(names: Names, prices: Any, changes: Any) -> dict[bytes, tuple[float, float]]:
    spelled = spellings(names)
    columns = [prices, [0] * len(spelled) if changes is None else changes]
    if any(len(column) != len(spelled) for column in columns):
        raise ValueError(f"prices and changes must have one for each of {len(spelled)} names")
    lists = [column.tolist() if hasattr(column, "tolist") else column for column in columns]
    quotes: dict[bytes, tuple[float, float]] = {}
    for name, price, change in zip(spelled, *lists, strict=True):
        if name in quotes or not (math.isfinite(price) and math.isfinite(change)):
            raise ValueError(f"{name!r} must have one quote, which is finite")
        quotes[name] = price, change
    return quotes


def take_offsets(framework: Framework, given: Any, weights: Array) -> Array:
    """A GPU would trust them, so they are checked here."""
    if isinstance(given, list | tuple):
        given = framework.from_host(take(given)[1], weights)
    offsets = framework.beside("offsets", given, weights)
    framework.require("offsets", offsets, ("int64",), (1,))
    if (
        len(offsets) == 0
        or offsets[0] != 0
        or offsets[-1] != len(weights)
        or (offsets[1:] < offsets[:-1]).any()
    ):
        raise ValueError(
            f"offsets must start at 0, never fall, and end at {len(weights)}, the number of weights"
        )
    return framework.contiguous(offsets)
