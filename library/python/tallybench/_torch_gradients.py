"""Binning and interpolation for autograd and `torch.compile`. Each gives the other's gradient."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from tallybench._arrays import Axes, Framework, times_rows
from tallybench._torch import FRAMEWORK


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
) -> Tensor:
    """The values, or else their slopes."""
    axes = tuple(zip(shape, low, high, strict=True))
    return FRAMEWORK.values_and_slopes(points, grid, axes, periodic, slopes)[slopes]


@bin_operator.register_fake
def fake_grid(points: Tensor, weights: Tensor | None, shape: list[int], *_: Any) -> Tensor:
    return points.new_empty(shape, dtype=torch.float64)


@interpolate_operator.register_fake
def fake_values(points: Tensor, grid: Tensor, *rest: Any) -> Tensor:
    return grid.new_empty(points.shape if rest[-1] else points.shape[:1])


def flattened(axes: Axes) -> tuple[list[int], list[float], list[float]]:
    return [axis[0] for axis in axes], [axis[1] for axis in axes], [axis[2] for axis in axes]


class OnAGrid(torch.autograd.Function):
    """Takes the points, a tensor, the axes, and whether they are periodic."""

    generate_vmap_rule = True

    @staticmethod
    def setup_context(ctx: Any, inputs: Sequence[Any], output: Tensor) -> None:
        ctx.save_for_backward(*inputs[:2])
        ctx.axes, ctx.periodic = inputs[2:]


class Bin(OnAGrid):
    @staticmethod
    def forward(points: Tensor, weights: Tensor | None, axes: Axes, periodic: bool) -> Tensor:
        return bin_operator(points, weights, *flattened(axes), periodic)

    @staticmethod
    def backward(ctx: Any, by_cell: Tensor) -> tuple[Tensor | None, ...]:
        points, weights = ctx.saved_tensors
        by_points = by_weights = None
        if ctx.needs_input_grad[0]:
            by_points = Slopes.apply(points, by_cell, ctx.axes, ctx.periodic)
            if weights is not None:
                by_points = times_rows(by_points, weights.where(weights.isfinite(), 0))
        if weights is not None and ctx.needs_input_grad[1]:
            by_weights = Interpolate.apply(points, by_cell, ctx.axes, ctx.periodic).where(
                weights.isfinite(), 0
            )
        return by_points, by_weights, None, None


class Interpolate(OnAGrid):
    @staticmethod
    def forward(points: Tensor, grid: Tensor, axes: Axes, periodic: bool) -> Tensor:
        return interpolate_operator(points, grid, *flattened(axes), periodic, False)

    @staticmethod
    def backward(ctx: Any, by_value: Tensor) -> tuple[Tensor | None, ...]:
        points, grid = ctx.saved_tensors
        by_points = by_grid = None
        if ctx.needs_input_grad[0]:
            by_points = times_rows(Slopes.apply(points, grid, ctx.axes, ctx.periodic), by_value)
        if ctx.needs_input_grad[1]:
            by_grid = FRAMEWORK.bin_alike(points, by_value, ctx.axes, ctx.periodic)
        return by_points, by_grid, None, None


class Slopes(OnAGrid):
    @staticmethod
    def forward(points: Tensor, grid: Tensor, axes: Axes, periodic: bool) -> Tensor:
        return interpolate_operator(points, grid, *flattened(axes), periodic, True)

    @staticmethod
    def backward(ctx: Any, by_slope: Tensor) -> tuple[Tensor | None, ...]:
        raise NotImplementedError("a gradient for the points cannot be differentiated again")
