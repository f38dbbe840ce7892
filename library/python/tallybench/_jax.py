"""JAX. A call is a callback on XLA's own buffers and stream, so it works inside `jax.jit`."""

import functools
import math
import weakref
from collections.abc import Callable, Sequence
from typing import Any

import jax
import jax.numpy as jnp
from jax.experimental.buffer_callback import buffer_callback

from tallybench import _core
from tallybench._arrays import TYPES, Array, Axes, Framework, Outputs, times_rows


def scratch_bytes(kernel: Callable[..., Any], points: Array, outputs: Outputs) -> int:
    """XLA needs it in advance. Only binning takes much: for the cells, and to sort up to 1 GiB of points."""
    if jax.default_backend() == "cpu":
        return 1  # a placeholder; if the arrays are on a GPU after all, the library's pool is used
    if kernel is not _core.bin:
        return 2**20
    cells, size = math.prod(outputs[0][0]), points.dtype.itemsize
    return int(cells * (3 * size - 4) + (min(4 * size * len(points), 2**30) if cells > 1024 else 0) + 2**20)


def allocator_in(scratch: Any) -> Callable[[int], tuple[None, int]]:
    address = scratch.__cuda_array_interface__["data"][0]
    end = address + scratch.shape[0]

    def allocate(size: int) -> tuple[None, int]:
        nonlocal address
        first = address + -address % 256
        if (address := first + size) > end:
            raise MemoryError("a call needs more scratch memory than was asked of XLA")
        return None, first

    return allocate


@functools.lru_cache(maxsize=256)
def compiled(kernel: Callable[..., Any], outputs: Outputs, rest: tuple[Any, ...]) -> Any:
    """A table in `rest` is a weak reference, so that this cache does not keep it."""

    def on_buffers(context: Any, made: Sequence[Any], *inputs: Any) -> None:
        on_gpu = inputs[0].__dlpack_device__()[0] != 1
        *made, scratch = made
        arrays = [None if each is None else each.__dlpack__() for each in (*inputs, *made)]
        allocate = allocator_in(scratch) if on_gpu and scratch.shape[0] > 1 else None
        others = [each() if isinstance(each, weakref.ref) else each for each in rest]
        kernel(context.stream if on_gpu else 0, allocate, *arrays, *others)

    def run(*inputs: Array) -> list[Array]:
        # The library's outputs have 64 bits, whether or not the caller's JAX does.
        usual = [jax.dtypes.canonicalize_dtype(kind) for _, kind in outputs]
        with jax.enable_x64(True):
            shapes = [jax.ShapeDtypeStruct(*output) for output in outputs]
            shapes.append(jax.ShapeDtypeStruct((scratch_bytes(kernel, inputs[0], outputs),), "uint8"))
            *made, scratch = buffer_callback(on_buffers, shapes, vmap_method="sequential")(*inputs)
            return [each.astype(kind) for each, kind in zip(made, usual, strict=True)] or [scratch]

    return jax.jit(run)


class Jax(Framework):
    name = "JAX"
    types = {jnp.dtype(name): name for name in TYPES}  # noqa: RUF012

    def call(self, kernel: Callable[..., Any], inputs: Sequence[Array], outputs: Outputs, *rest: Any) -> Any:
        if rest and isinstance(rest[0], _core.Table):  # it changes, so the call must not be put off
            return jax.block_until_ready(compiled(kernel, tuple(outputs), (weakref.ref(rest[0]),))(*inputs))
        return compiled(kernel, tuple(outputs), rest)(*inputs)

    def ask(self, kernel: Callable[..., Any], inputs: Sequence[Array], *rest: Any) -> Any:
        """JAX's allocator does not know the library's stream, so every block is kept until the end."""
        blocks = []

        def allocate(size: int) -> tuple[None, int]:
            mebibytes = 1 << ((size - 1) >> 20).bit_length()  # few sizes, since each is compiled
            blocks.append(jnp.zeros((mebibytes, 1 << 20), "uint8", device=inputs[0].device))
            return None, blocks[-1].block_until_ready().unsafe_buffer_pointer()

        return kernel(0, allocate, *jax.block_until_ready(inputs), *rest)

    def is_traced(self, *arrays: Array | None) -> bool:
        return True

    def stacked(self, columns: Sequence[Array]) -> Array:
        return jnp.stack(columns, 1)

    def writable(self, what: str, array: Array) -> bool:
        raise TypeError(f"{what} cannot be used with JAX, whose arrays never change")

    def has_64_bits(self) -> bool:
        return bool(jax.config.jax_enable_x64)

    def device_of(self, array: Array) -> None:
        """JAX moves arrays together, or says why it cannot."""

    def contiguous(self, array: Array) -> Array:
        return array

    def bin(self, points: Array, weights: Array | None, axes: Axes, periodic: bool) -> Array:
        return binned(points, weights, axes, periodic)

    def interpolate(self, points: Array, grid: Array, axes: Axes, periodic: bool) -> Array:
        return interpolated(points, grid, axes, periodic)


FRAMEWORK = Jax()


@functools.partial(jax.custom_vjp, nondiff_argnums=(2, 3))
def binned(points: Array, weights: Array | None, axes: Axes, periodic: bool) -> Array:
    return Framework.bin(FRAMEWORK, points, weights, axes, periodic)


def bin_forward(points: Array, weights: Array | None, axes: Axes, periodic: bool) -> Any:
    return binned(points, weights, axes, periodic), (points, weights)


def bin_backward(axes: Axes, periodic: bool, kept: Any, by_cell: Array) -> Any:
    points, weights = kept
    values, slopes = FRAMEWORK.values_and_slopes(points, by_cell, axes, periodic, True)
    if weights is None:
        return slopes.astype(points.dtype), None
    counted = jnp.isfinite(weights)
    by_points = times_rows(slopes, jnp.where(counted, weights, 0))
    return by_points.astype(points.dtype), jnp.where(counted, values, 0).astype(weights.dtype)


@functools.partial(jax.custom_vjp, nondiff_argnums=(2, 3))
def interpolated(points: Array, grid: Array, axes: Axes, periodic: bool) -> Array:
    return Framework.interpolate(FRAMEWORK, points, grid, axes, periodic)


def interpolate_forward(points: Array, grid: Array, axes: Axes, periodic: bool) -> Any:
    values, slopes = FRAMEWORK.values_and_slopes(points, grid, axes, periodic, True)
    return values, (points, slopes)


def interpolate_backward(axes: Axes, periodic: bool, kept: Any, by_value: Array) -> Any:
    points, slopes = kept
    by_grid = FRAMEWORK.bin_alike(points, by_value, axes, periodic)
    return times_rows(slopes, by_value).astype(points.dtype), by_grid.astype(slopes.dtype)


binned.defvjp(bin_forward, bin_backward)
interpolated.defvjp(interpolate_forward, interpolate_backward)
