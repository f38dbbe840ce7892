"""PyTorch. Binning and interpolation are custom operators, each of which gives the other's gradient."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor

from tallybench._arrays import TYPES, Array, Axes, Framework, Outputs

TYPE_NAMED = {name: getattr(torch, name) for name in TYPES}


def exported(tensor: Tensor | None) -> Any:
    """Rows that repeat, as those of an expanded tensor do, are copied."""
    if tensor is None:
        return None
    plain = tensor.contiguous() if tensor.stride(0) == 0 else tensor
    return torch.utils.dlpack.to_dlpack(plain.resolve_neg())


def needs_operator(*tensors: Tensor | None) -> bool:
    """An operator's dispatch takes longer than a small call, so plain tensors go around it."""
    if torch.compiler.is_compiling() or torch._C._are_functorch_transforms_active():
        return True
    return any(each is not None and (each.requires_grad or type(each) is not Tensor) for each in tensors)


def flattened(axes: Axes) -> tuple[list[int], list[float], list[float]]:
    return [axis[0] for axis in axes], [axis[1] for axis in axes], [axis[2] for axis in axes]


class PyTorch(Framework):
    name = "PyTorch"

    def __init__(self) -> None:
        self.types = {kind: name for name, kind in TYPE_NAMED.items()}

    def call(self, kernel: Callable[..., Any], inputs: Sequence[Array], outputs: Outputs, *rest: Any) -> Any:
        first = inputs[0]
        if not first.is_cuda and not first.is_cpu:
            raise ValueError(f"a tensor must be on the CPU or a CUDA device, not on {first.device}")
        index = first.get_device()
        made = [first.new_empty(shape, dtype=TYPE_NAMED[kind]) for shape, kind in outputs]
        with torch.cuda.device(index):  # which does nothing for the CPU's -1
            stream = torch._C._cuda_getCurrentRawStream(index) if first.is_cuda else 0
            result = kernel(stream, *map(exported, (*inputs, *made)), *rest)
        return made or result

    def from_host(self, array: Array, like: Array) -> Array:
        return torch.tensor(array, device=like.device)

    def converted(self, array: Array, to: str) -> Array:
        return array.to(TYPE_NAMED[to])

    def contiguous(self, array: Array) -> Array:
        return array.contiguous()

    def bin(self, points: Array, weights: Array | None, axes: Axes, periodic: bool) -> Array:
        if needs_operator(points, weights):
            return bin_operator(points, weights, *flattened(axes), periodic)
        return super().bin(points, weights, axes, periodic)

    def interpolate(self, points: Array, grid: Array, axes: Axes, periodic: bool, slopes: bool) -> Any:
        if needs_operator(points, grid):
            slopes = slopes or (points.requires_grad and torch.is_grad_enabled())
            return interpolate_operator(points, grid, *flattened(axes), periodic, slopes)
        return super().interpolate(points, grid, axes, periodic, slopes)


FRAMEWORK = PyTorch()


@torch.library.custom_op("tallybench::bin", mutates_args=())
def bin_operator(
    points: Tensor,
    weights: Tensor | None,
    shape: list[int],
    low: list[float],
    high: list[float],
    periodic: bool,
) -> Tensor:
    return Framework.bin(FRAMEWORK, points, weights, tuple(zip(shape, low, high, strict=True)), periodic)


@torch.library.custom_op("tallybench::interpolate", mutates_args=())
def interpolate_operator(
    points: Tensor,
    grid: Tensor,
    shape: list[int],
    low: list[float],
    high: list[float],
    periodic: bool,
    slopes: bool,
) -> tuple[Tensor, Tensor]:
    axes = tuple(zip(shape, low, high, strict=True))
    return tuple(Framework.interpolate(FRAMEWORK, points, grid, axes, periodic, slopes))


@bin_operator.register_fake
def fake_grid(points: Tensor, weights: Tensor | None, shape: list[int], *_: Any) -> Tensor:
    return points.new_empty(shape, dtype=torch.float64)


@interpolate_operator.register_fake
def fake_values(points: Tensor, grid: Tensor, *rest: Any) -> tuple[Tensor, Tensor]:
    return grid.new_empty(points.shape[:1]), grid.new_empty(points.shape if rest[-1] else (0,))


def times_rows(rows: Tensor, factors: Tensor) -> Tensor:
    return rows * (factors if rows.ndim == 1 else factors[:, None])


def keep_for_bin(ctx: Any, inputs: Sequence[Any], output: Tensor) -> None:
    ctx.save_for_backward(*inputs[:2])
    ctx.grid = inputs[2:]


@torch.autograd.function.once_differentiable
def bin_backward(ctx: Any, by_cell: Tensor) -> tuple[Tensor | None, ...]:
    points, weights = ctx.saved_tensors
    values, slopes = interpolate_operator(points, by_cell, *ctx.grid, ctx.needs_input_grad[0])
    by_points = slopes if ctx.needs_input_grad[0] else None
    if weights is None:
        return by_points, *[None] * 5
    counted = weights.isfinite()
    if by_points is not None:
        by_points = times_rows(by_points, weights.where(counted, 0))
    return by_points, values.where(counted, 0), *[None] * 4


def keep_for_interpolate(ctx: Any, inputs: Sequence[Any], output: Sequence[Tensor]) -> None:
    ctx.save_for_backward(inputs[0], output[1])
    ctx.mark_non_differentiable(output[1])
    ctx.axes, ctx.periodic = tuple(zip(*inputs[2:5], strict=True)), inputs[5]


@torch.autograd.function.once_differentiable
def interpolate_backward(ctx: Any, by_value: Tensor, _: Tensor) -> tuple[Tensor | None, ...]:
    points, slopes = ctx.saved_tensors
    by_points = times_rows(slopes, by_value) if ctx.needs_input_grad[0] else None
    by_grid = (
        FRAMEWORK.bin_alike(points, by_value, ctx.axes, ctx.periodic) if ctx.needs_input_grad[1] else None
    )
    return by_points, by_grid, *[None] * 5


bin_operator.register_autograd(bin_backward, setup_context=keep_for_bin)
interpolate_operator.register_autograd(interpolate_backward, setup_context=keep_for_interpolate)
