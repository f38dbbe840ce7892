"""CuPy, which also serves for any other array on a GPU."""

from collections.abc import Callable, Sequence
from typing import Any

import cupy

from tallybench._arrays import TYPES, Array, Framework, Outputs


def as_array(given: Any) -> Array:
    return given if isinstance(given, cupy.ndarray) else cupy.from_dlpack(given)


def exported(array: Array | None) -> Any:
    """With no wait, since the call is on the current stream. Rows that do not rise are copied."""
    return None if array is None else (array if array.strides[0] > 0 else array.copy()).__dlpack__(stream=-1)


class CuPy(Framework):
    name = "CuPy"

    def __init__(self) -> None:
        self.types = {cupy.dtype(name): name for name in TYPES}

    def call(self, kernel: Callable[..., Any], inputs: Sequence[Array], outputs: Outputs, *rest: Any) -> Any:
        with inputs[0].device:
            made = [cupy.empty(shape, kind) for shape, kind in outputs]
            result = kernel(cupy.cuda.get_current_stream().ptr, *map(exported, (*inputs, *made)), *rest)
        return made or result

    def converted(self, array: Array, to: str) -> Array:
        with array.device:
            return array.astype(to)

    def contiguous(self, array: Array) -> Array:
        with array.device:
            return cupy.ascontiguousarray(array)

    def from_host(self, array: Array, like: Array) -> Array:
        with like.device:
            return cupy.asarray(array)


FRAMEWORK = CuPy()
