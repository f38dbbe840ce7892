"""NumPy, which also serves for bytes and for any other array in host memory."""

import mmap
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from tallybench._arrays import TYPES, Array, Framework, Outputs


def as_array(given: Any) -> Array:
    if type(given) is np.ndarray:
        return given
    if isinstance(given, np.ma.MaskedArray):
        raise TypeError("a masked array's mask would be ignored; give its `compressed()` or `filled()`")
    if isinstance(given, bytes | mmap.mmap):
        return np.frombuffer(given, np.uint8)
    is_array = isinstance(given, np.ndarray)
    return np.from_dlpack(given) if hasattr(given, "__dlpack__") and not is_array else np.asarray(given)


def readable(array: Array | None) -> Array | None:
    """The library takes aligned rows in rising order, so any others are copied."""
    return array if array is None or (array.strides[0] > 0 and array.flags.aligned) else array.copy()


class NumPy(Framework):
    name = "NumPy"

    def __init__(self) -> None:
        self.types = {np.dtype(name): name for name in TYPES}

    def call(self, kernel: Callable[..., Any], inputs: Sequence[Array], outputs: Outputs, *rest: Any) -> Any:
        made = [np.empty(shape, kind) for shape, kind in outputs]
        result = kernel(0, *map(readable, inputs), *made, *rest)
        return made or result

    def device_of(self, array: Array) -> str:
        return "cpu"

    def from_host(self, array: Array, like: Array) -> Array:
        return array


FRAMEWORK = NumPy()
