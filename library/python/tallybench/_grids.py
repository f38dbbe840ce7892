"""Linear binning of points onto a grid, and its transpose."""

import math
import operator
from collections.abc import Sequence
from typing import Any

from tallybench._arrays import Array, Axes, Framework, take

Range = Sequence[float] | Sequence[Sequence[float] | None]
FLOATS = ("float32", "float64")
MOST_CELLS = 2**30


def linear_binning(
    points: Array,
    bins: int | Sequence[int] = 10,
    range: Range | None = None,
    weights: Array | None = None,
    periodic: bool = False,
) -> Array:
    """Shares each point's weight among the grid points around it (cloud-in-cell), and returns the grid.

    `points` has the shape (n,) or (n, d), with d up to 3. `bins` counts grid points, and `range` gives the
    first and the last; either may be one for all axes. An axis with no range takes the points' extremes.
    On a `periodic` grid the range's end is the first grid point again, and coordinates wrap. Points off the
    grid, and those with a number that is not finite, add nothing.
    """
    framework, points, dims = take_points(points)
    if weights is not None:
        weights = framework.beside("weights", weights, points)
        framework.require("weights", weights, FLOATS, (1,))
        if len(weights) != len(points):
            raise ValueError(f"weights must have one for each of {len(points)} points, not {len(weights)}")
    shape = bins if is_sequence(bins) else [bins] * dims
    return framework.bin_alike(points, weights, axes_of(points, dims, shape, range, periodic), bool(periodic))


def interpolate(grid: Array, points: Array, range: Range, periodic: bool = False) -> Array:
    """The grid's multilinear interpolation at each point, or 0 off the grid: the transpose of binning."""
    framework, points, dims = take_points(points)
    grid = framework.beside("grid", grid, points)
    framework.require("grid", grid, FLOATS, (dims,))
    axes = axes_of(None, dims, grid.shape, range, periodic)
    return framework.interpolate(points, grid, axes, bool(periodic))


def take_points(given: Any) -> tuple[Framework, Array, int]:
    framework, points = take(given)
    framework.require("points", points, FLOATS, (1, 2))
    dims = 1 if points.ndim == 1 else points.shape[1]
    if not 1 <= dims <= 3:
        raise ValueError(
            f"points must have a row for each point and 1 to 3 columns, not {tuple(points.shape)}"
        )
    return framework, points, dims


def axes_of(points: Array | None, dims: int, shape: Any, ranges: Any, periodic: bool) -> Axes:
    if not is_sequence(ranges) or (len(ranges) == 2 and ranges[0] is not None and not is_sequence(ranges[0])):
        ranges = [ranges] * dims
    if len(shape) != dims or len(ranges) != dims:
        raise ValueError(f"bins and range must be a count and a pair, for all axes or for each of {dims}")
    axes = []
    cells = 1
    for axis, pair in enumerate(ranges):
        if pair is None and (periodic or points is None):
            raise ValueError("a periodic grid, and interpolation, need a range for every axis")
        if pair is not None and not (is_sequence(pair) and len(pair) == 2 and pair[1] is not None):
            raise ValueError(f"a range must be a pair of numbers, not {pair!r}")
        low, high = extremes(points, axis) if pair is None else (float(pair[0]), float(pair[1]))
        size = operator.index(shape[axis])
        cells *= size
        if size < 2 or cells > MOST_CELLS:
            raise ValueError(
                f"a grid must have 2 or more points on each axis and up to 2^30 in all, not {shape}"
            )
        if not 1e-290 <= high - low <= 1e290:
            raise ValueError(f"a range must be finite and rise, not ({low}, {high})")
        axes.append((size, low, high))
    return tuple(axes)


def is_sequence(given: Any) -> bool:
    return isinstance(given, (tuple, list)) or getattr(given, "ndim", 0) > 0


def extremes(points: Array, axis: int) -> tuple[float, float]:
    """As `numpy.histogramdd` takes them."""
    if len(points) == 0:
        return 0.0, 1.0
    column = points if points.ndim == 1 else points[:, axis]
    low, high = column.min().item(), column.max().item()
    if not math.isfinite(high - low):
        raise ValueError(f"the points' range on axis {axis} is ({low}, {high}); give a finite range")
    return (low, high) if low < high else (low - 0.5, high + 0.5)
