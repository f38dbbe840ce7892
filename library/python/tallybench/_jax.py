"""JAX. A call is a callback on XLA's own buffers and stream, so it works inside `jax.jit`."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import jax
import jax.numpy as jnp
from jax.experimental.buffer_callback import buffer_callback

from tallybench._arrays import TYPES, Array, Axes, Framework, Outputs, times_rows


@functools.lru_cache(maxsize=256)
def compiled(kernel: Callable[..., Any], outputs: Outputs, rest: tuple[Any, ...]) -> Any:
    def on_buffers(context: Any, made: Sequence[Any], *inputs: Any) -> None:
        on_gpu = inputs[0].__dlpack_device__()[0] != 1
        arrays = [None if each is None else each.__dlpack__() for each in (*inputs, *made)]
        kernel(context.stream if on_gpu else 0, *arrays, *rest)

    def run(*inputs: Array) -> list[Array]:
        # The library's outputs have 64 bits, whether or not the caller's JAX does.
        usual = [jax.dtypes.canonicalize_dtype(kind) for _, kind in outputs]
        with jax.enable_x64(True):
            shapes = [jax.ShapeDtypeStruct(*output) for output in outputs]
            made = buffer_callback(on_buffers, shapes, vmap_method="sequential")(*inputs)
            return [each.astype(kind) for each, kind in zip(made, usual, strict=True)]

    return jax.jit(run)


class Jax(Framework):
    name = "JAX"

    def __init__(self) -> None:
        self.types = {jnp.dtype(name): name for name in TYPES}

    def call(self, kernel: Callable[..., Any], inputs: Sequence[Array], outputs: Outputs, *rest: Any) -> Any:
        if outputs:
            return compiled(kernel, tuple(outputs), rest)(*inputs)
        results = []  # from a callback too, since only there is the inputs' device current

        def keep(*arguments: Any) -> None:
            results.append(kernel(*arguments[:-1], *rest))

        jax.block_until_ready(compiled.__wrapped__(keep, (((1,), "uint8"),), ())(*inputs))
        return results[0]

    def has_64_bits(self) -> bool:
        return bool(jax.config.jax_enable_x64)

    def device_of(self, array: Array) -> None:
        """JAX moves arrays together, or says why it cannot."""

    def from_host(self, array: Array, like: Array) -> Array:
        return jnp.asarray(array, device=like.device)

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
