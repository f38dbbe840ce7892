"""NumPy, which also serves for bytes and for any other array in host memory."""

import mmap
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from tallybench._arrays import PLAIN_TYPES, TYPES, Array, Framework, Outputs


def as_array(given: Any) -> Array:
    if isinstance(given, np.ma.MaskedArray):
        raise TypeError("a masked array's mask would be ignored; give its `compressed()` or `filled()`")
    if isinstance(given, bytes | mmap.mmap):
        return np.frombuffer(given, np.uint8)
    is_array = isinstance(given, np.ndarray)
    return np.from_dlpack(given) if hasattr(given, "__dlpack__") and not is_array else np.asarray(given)


class NumPy(Framework):
    name = "NumPy"
    types = {np.dtype(name): name for name in TYPES}  # noqa: RUF012

    def call(self, kernel: Callable[..., Any], inputs: Sequence[Array], outputs: Outputs, *rest: Any) -> Any:
        made, arguments = [], [self.host_stream, None]  # by loops, which are quicker than comprehensions
        for each in inputs:
            # The library takes aligned rows in rising order, so any others are copied.
            fits = each is None or (
                (flags := each.flags).aligned and (flags.c_contiguous or each.strides[0] > 0)
            )
            arguments.append(each if fits else each.copy())
        for shape, kind in outputs:
            made.append(np.empty(shape, kind))
        result = kernel(*arguments, *made, *rest)
        return made or result

    def both_ends(self, array: Array) -> Array:
        return np.array((0, len(array)))

    def contiguous(self, array: Array) -> Array:
        return array if (flags := array.flags).c_contiguous and flags.aligned else array.copy()

    def gpu_of(self, array: Array) -> int:
        return -1

    def device_of(self, array: Array) -> str:
        return "cpu"

    def writable(self, what: str, array: Array) -> bool:
        return bool(array.flags.carray)


FRAMEWORK = PLAIN_TYPES[np.ndarray] = NumPy()
