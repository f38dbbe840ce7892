"""A table of prices that values portfolios."""

import functools
import os
import threading
from typing import Any, NamedTuple

import numpy as np

from tallybench import _core
from tallybench._arrays import SEQUENCES, Array, Device, Framework, is_gpu, take
from tallybench._names import is_array, joined, rows_for_lookup, rows_for_table

Names = Any  # a sequence of `str` or `bytes`, or an array
CHANGING = threading.RLock()  # so that no update is lost while a table is built again
os.register_at_fork(
    before=CHANGING.acquire, after_in_parent=CHANGING.release, after_in_child=CHANGING.release
)


class Totals(NamedTuple):
    """Each has an element for each portfolio."""

    value: Array  # the sum of weight * price
    change: Array  # the sum of weight * change
    missing: Array  # the number of positions whose name has no price


class PriceTable:
    """Distinct names of up to 32 bytes, which match exactly, each with a price and a change.

    Names are texts, or a uint8 array with a row of `name_bytes` for each. `update` and `value` also take the
    indices from `resolve`. It starts where its prices are, and moves to the GPU of any array that it gets.
    """

    _captured = False

    def __init__(
        self, names: Names, prices: Array, changes: Array | None = None, *, device: Device = None
    ) -> None:
        rows = rows_for_table(names)
        framework, prices = take_numbers("prices", prices, len(rows))
        quotes = np.zeros((len(rows), 2))
        quotes[:, 0] = framework.to_host(prices)
        if changes is not None:
            quotes[:, 1] = (taken := take_numbers("changes", changes, len(rows)))[0].to_host(taken[1])
        gpu = framework.gpu_of(prices)
        if device is not None and is_gpu(device) != (gpu >= 0):
            gpu = -1 if gpu >= 0 else _core.current_device()
        self._state = rows, _core.Table(gpu, rows, quotes)

    def __len__(self) -> int:
        return len(self._state[0])

    def __reduce__(self) -> tuple[Any, ...]:
        with CHANGING:
            return PriceTable, (self._state[0], *self._quotes().T)

    @property
    def name_bytes(self) -> int:
        return int(self._state[0].shape[1])

    def resolve(self, names: Names) -> Array:
        """Each name's index in the table, or -1 if it has no price. An index never changes."""
        framework, rows = take(names if is_array(names) else np.empty(0))
        rows, table = self._take_names(names, framework, rows)
        framework.require("names", rows, ("uint8",), (2,))
        return framework.call(_core.resolve, [rows], [((len(rows),), "int64")], table)[0]

    def update(self, names: Names | None, prices: Array, changes: Array | None = None) -> None:
        """Replaces quotes in place, and the last of equal names wins. `None` is all names, in their order.

        No `changes` are zeros. The index -1 is skipped. A new name is added, which builds the table again.
        """
        with CHANGING:
            if names is None or (is_array(names) and np.ndim(names) == 1):
                return self._write(names, prices, changes)
            indices = self.resolve(names := names if hasattr(names, "__len__") else list(names))
            if not (indices < 0).any():
                return self._write(indices, prices, changes)
            # Other threads see the new table only once it has its prices, and a failure changes nothing.
            grown = object.__new__(PriceTable)
            rows = joined(self._state[0], rows_for_table(names)[take(indices)[0].to_host(indices) < 0])
            grown._state = self._built_again(rows, self._state[1].device)
            grown._write(grown.resolve(names), prices, changes)
            self._state = grown._state

    def value(
        self,
        names: Names,
        weights: Array,
        offsets: Array | None = None,
        *,
        check: bool = True,
        out: Array | None = None,
    ) -> Totals:
        """Portfolio p has the positions from `offsets[p]` up to `offsets[p + 1]`; by default there is one.

        The check of offsets on a GPU waits for it, so a CUDA graph needs `check=False`. `out` is a float64
        array with a row of three for each portfolio.
        """
        framework, weights = take_numbers("weights", weights, None)
        names, table = self._take_names(names, framework, weights)
        if len(names) != len(weights):
            raise ValueError(f"weights must have one for each of {len(names)} names, not {len(weights)}")
        if offsets is None:
            offsets, check = framework.both_ends(weights), False
        offsets = take_beside("offsets", offsets, framework, weights, "int64")
        if framework.name == "NumPy" and len(offsets) > 1:
            check = False  # the library checks host memory itself, and faster
        if len(offsets) == 0 or (
            check and (offsets[1:] < offsets[:-1]).any() | (offsets[0] != 0) | (offsets[-1] != len(weights))
        ):
            raise ValueError(
                f"offsets must start at 0, never fall, and end at {len(weights)}, the number of weights"
            )
        shape = len(offsets) - 1, 3
        if out is None:
            (out,) = framework.call(_core.value, [weights, names, offsets], [(shape, "float64")], table)
        else:
            out = framework.output("out", out, weights, shape, "float64")
            framework.call(_core.value, [weights, names, offsets, out], (), table)
        return Totals(out[:, 0], out[:, 1], out.view(int64_of(framework))[:, 2])

    def _built_again(self, rows: Array, gpu: int) -> tuple[Array, _core.Table]:
        if self._captured:
            raise RuntimeError(
                "a CUDA graph uses this table, so it cannot take new names or move; make another"
            )
        return rows, _core.Table(gpu, rows, np.pad(self._quotes(), ((0, len(rows) - len(self)), (0, 0))))

    def _quotes(self) -> Array:
        self._state[1].get_quotes(quotes := np.empty((len(self), 2)))
        return quotes

    def _state_for(self, framework: Framework, array: Array) -> tuple[Array, _core.Table]:
        if (gpu := framework.gpu_of(array)) not in (-1, self._state[1].device):
            with CHANGING:
                self._state = self._built_again(self._state[0], gpu)
        self._captured |= gpu >= 0 and framework.is_capturing()
        return self._state

    def _take_names(self, names: Names, framework: Framework, other: Array) -> tuple[Array, _core.Table]:
        """Indices, or rows of the width of the table that is returned with them."""
        own, table = self._state_for(framework, other)
        if not is_array(names):
            return rows_for_lookup(names, own.shape[1]), table
        if np.ndim(names) == 1:
            return take_beside("indices", names, framework, other, "int64"), table
        rows = take_beside("names", names, framework, other, "uint8", 2)
        if rows.shape[1] != own.shape[1]:
            raise ValueError(f"rows of names must have the table's {own.shape[1]} bytes, not {rows.shape[1]}")
        return rows, table

    def _write(self, indices: Array | None, prices: Array, changes: Array | None) -> None:
        framework, prices = take_numbers("prices", prices, len(self if indices is None else indices))
        if changes is not None:
            own, changes = take_numbers("changes", changes, len(prices))
            if own.name != "NumPy":
                framework.beside("changes", changes, prices)
        if indices is not None:
            indices = take_beside("indices", indices, framework, prices, "int64")
        framework.call(_core.update, [prices, changes, indices], (), self._state_for(framework, prices)[1])


@functools.cache
def int64_of(framework: Framework) -> Any:
    return next(kind for kind, name in framework.types.items() if name == "int64")


def take_numbers(what: str, given: Any, count: int | None) -> tuple[Framework, Array]:
    framework, array = take(np.array(given, float) if isinstance(given, SEQUENCES) else given)
    if not framework.has_64_bits():
        raise TypeError("portfolios need jax_enable_x64")
    if getattr(array, "requires_grad", False) or not hasattr(array, "__dlpack_device__"):
        raise TypeError(f"a table has no gradients and cannot be traced, so {what} must be a plain array")
    framework.require(what, array, ("float64", "float32", "int64"), (1,))
    if count is not None and len(array) != count:
        raise ValueError(f"{what} must have one for each of {count} names, not {len(array)}")
    if framework.types[array.dtype] != "float64":
        array = framework.converted(array, "float64")
    return framework, framework.contiguous(array)


def take_beside(what: str, given: Any, framework: Framework, other: Array, kind: str, rank: int = 1) -> Array:
    """An argument that is where `other` is, or else is NumPy's, which the library copies there."""
    own, array = take(given)
    if own.name != "NumPy":
        array = framework.beside(what, array, other)
    own.require(what, array, (kind,), (rank,))
    return own.contiguous(array)
