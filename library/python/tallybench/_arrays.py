"""Finds an array's framework, whose adapter is imported on first use."""

import sys
from collections.abc import Callable, Sequence
from typing import Any, Literal

from tallybench import _core

Array = Any
Axes = tuple[tuple[int, float, float], ...]  # each one's number of grid points, and its range
Outputs = Sequence[tuple[tuple[int, ...], str]]  # each one's shape and type
Device = Literal["cpu", "cuda"] | None
TYPES = ("float32", "float64", "uint8", "int64")
SEQUENCES = (tuple, list)
LEGACY_STREAM = 1  # CUDA's handle for it
PLAIN_TYPES: dict[type, "Framework"] = {}  # of arrays that need no conversion


class Framework:
    """All that differs between frameworks. Those with gradients replace `bin` and `interpolate`."""

    name: str
    types: dict[Any, str]  # the framework's own for each of TYPES

    def __init__(self, host_stream: int = 0) -> None:
        self.host_stream = host_stream  # with one, arrays in host memory are worked on by the GPU

    def call(self, kernel: Callable[..., Any], inputs: Sequence[Array], outputs: Outputs, *rest: Any) -> Any:
        """Calls a function of `_core` where the first input is. Returns new outputs, or else its result."""
        raise NotImplementedError

    def ask(self, kernel: Callable[..., Any], inputs: Sequence[Array], *rest: Any) -> Any:
        """The result of a function that waits for it."""
        return self.call(kernel, inputs, (), *rest)

    def is_traced(self, *arrays: Array | None) -> bool:
        """Whether a call on these must go through `bin` or `interpolate`."""
        return False

    def is_capturing(self) -> bool:
        """Whether the current stream is being captured into a CUDA graph."""
        return False

    def both_ends(self, array: Array) -> Array:
        """Its first index and its length, where a graph can read them."""
        return [0, len(array)]

    def has_64_bits(self) -> bool:
        return True

    def device_of(self, array: Array) -> Any:
        return array.device

    def gpu_of(self, array: Array) -> int:
        """Its index, or -1 in host memory."""
        kind, index = array.__dlpack_device__()
        return int(index) if kind in (2, 13) else -1  # CUDA, or managed

    def to_host(self, array: Array) -> Array:
        return array.__array__()

    def converted(self, array: Array, to: str) -> Array:
        return array.astype(to, copy=False)

    def contiguous(self, array: Array) -> Array:
        return array if array.flags.c_contiguous else array.copy()

    def stacked(self, columns: Sequence[Array]) -> Array:
        import numpy

        return numpy.stack(columns, 1)  # which hands CuPy's arrays to CuPy

    def writable(self, what: str, array: Array) -> bool:
        return bool(array.flags.c_contiguous)

    def bin(self, points: Array, weights: Array | None, axes: Axes, periodic: bool) -> Array:
        shape = tuple([axis[0] for axis in axes])
        return self.call(
            _core.bin, (points, weights, None, None, None), [(shape, "float64")], axes, periodic
        )[0]

    def interpolate(self, points: Array, grid: Array, axes: Axes, periodic: bool) -> Array:
        return self.values_and_slopes(points, grid, axes, periodic, False)[0]

    def values_and_slopes(self, points: Array, grid: Array, axes: Axes, periodic: bool, slopes: bool) -> Any:
        """The values, and if asked their derivatives by the coordinates."""
        kind = self.types[grid.dtype]
        inputs, values = (points, self.contiguous(grid)), ((len(points),), kind)
        if slopes:
            return self.call(
                _core.interpolate, inputs, [(tuple(points.shape), kind), values], axes, periodic
            )[::-1]
        return self.call(_core.interpolate, (*inputs, None), [values], axes, periodic)

    def alike(self, *arrays: Array) -> Sequence[Array]:
        """As they are, or as float64 if their types differ."""
        for each in arrays:
            if each is not None and each.dtype != arrays[0].dtype:
                return [None if array is None else self.converted(array, "float64") for array in arrays]
        return arrays

    def bin_alike(self, points: Array, weights: Array | None, axes: Axes, periodic: bool) -> Array:
        """As `bin`, for weights of either precision."""
        points, weights = self.alike(points, weights)
        return self.bin(points, weights, axes, periodic)

    def require(self, what: str, array: Array, types: Sequence[str], ranks: Sequence[int]) -> None:
        if self.types.get(array.dtype) not in types:
            raise TypeError(f"{what} must be {' or '.join(types)}, not {array.dtype}")
        if array.ndim not in ranks:
            wanted = " or ".join([str(rank) for rank in ranks])
            raise ValueError(f"{what} must have {wanted} dimensions, not the shape {tuple(array.shape)}")

    def beside(self, what: str, given: Any, other: Array) -> Array:
        """An argument that must be of the same framework and device as `other`."""
        framework, array = (self, given) if type(given) is type(other) else take(given)
        if framework.name != self.name:
            raise TypeError(f"{what} must be a {self.name} array too, not a {framework.name} one")
        if (here := self.device_of(array)) != (there := self.device_of(other)):
            raise ValueError(f"{what} must be on {there} too, not on {here}")
        return array

    def output(self, what: str, given: Any, other: Array, shape: tuple[int, ...], kind: str) -> Array:
        """An array of the caller's that a call will write."""
        array = self.beside(what, given, other)
        self.require(what, array, (kind,), (len(shape),))
        if not self.writable(what, array) or array is not given or tuple(array.shape) != shape:
            raise ValueError(f"{what} must be a contiguous, writable array of the shape {shape}")
        return array

    def on(self, device: Device, *arrays: Array | None) -> "Framework":
        """The adapter that works on these arrays there."""
        if (self.gpu_of(arrays[0]) >= 0) == is_gpu(device):
            return self
        if device == "cpu" or self.is_traced(*arrays):
            raise ValueError(f"this array must be moved to {device} first, by {self.name}")
        return type(self)(LEGACY_STREAM)


def is_gpu(device: Device) -> bool:
    if device not in ("cpu", "cuda"):
        raise ValueError(f"device must be None, 'cpu' or 'cuda', not {device!r}")
    return device == "cuda"


def times_rows(rows: Array, factors: Array) -> Array:
    return rows * (factors if rows.ndim == 1 else factors[:, None])


def take(given: Any) -> tuple[Framework, Array]:
    """An argument as an array of a framework. What belongs to none goes to NumPy, or on a GPU to CuPy."""
    # Tensors come first, since torch.compile cannot guard a look-up by their type.
    if "torch" in sys.modules and isinstance(given, sys.modules["torch"].Tensor):
        import tallybench._torch

        return tallybench._torch.FRAMEWORK, given
    if (known := PLAIN_TYPES.get(type(given))) is not None:
        return known, given
    if "jax" in sys.modules and isinstance(given, sys.modules["jax"].Array):
        import tallybench._jax

        return tallybench._jax.FRAMEWORK, given
    if hasattr(given, "__dlpack_device__") and given.__dlpack_device__()[0] in (2, 13):
        import tallybench._cupy

        return tallybench._cupy.FRAMEWORK, tallybench._cupy.as_array(given)
    import tallybench._numpy

    return tallybench._numpy.FRAMEWORK, tallybench._numpy.as_array(given)
