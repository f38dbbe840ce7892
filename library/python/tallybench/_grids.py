"""Linear binning of points onto a grid, and its transpose."""

import functools
import marshal
import math
import operator
from collections.abc import Sequence
from typing import Any

from tallybench import _core
from tallybench._arrays import SEQUENCES, Array, Axes, Device, Framework, take

Range = Sequence[float] | Sequence[Sequence[float] | None]
Grid = tuple[tuple[int, ...], Axes]  # its shape and axes
FLOATS = ("float32", "float64")
MOST_CELLS = 2**30


def linear_binning(
    points: Array,
    bins: int | Sequence[int] = 10,
    range: Range | None = None,
    weights: Array | None = None,
    periodic: bool = False,
    *,
    device: Device = None,
    out: Array | None = None,
    rejected: Array | None = None,
) -> Array:
    """Shares each point's weight among the grid points around it (cloud-in-cell), and returns the grid.

    `points` has the shape (n,) or (n, d), with d up to 3, or is a tuple of d columns. `bins` counts grid
    points, and `range` gives the first and the last; either may be one for all axes. An axis with no range
    takes the points' extremes. On a `periodic` grid the range's end is the first grid point again, and
    coordinates wrap. Points off the grid, and those with a number that is not finite, add nothing, and
    `rejected`, an int64 array of one element, gets their number.
    """
    y = z = None
    if type(points) in SEQUENCES and are_columns(points):
        framework, dims, (points, y, z) = take_columns(points)
    else:
        framework, points, dims = take_points(points)
    if weights is not None:
        weights = take_column("weights", framework, weights, points)
    if device is not None:
        framework = framework.on(device, points, weights, y, z)
    periodic, traced = bool(periodic), framework.is_traced(points, weights, y, z)
    shape, axes = (not traced and known_grid(dims, bins, range)) or grid_of(
        [points, y, z], dims, bins, range, periodic
    )
    if rejected is not None:
        rejected = framework.output("rejected", rejected, points, (1,), "int64")
    if out is not None:
        out = framework.output("out", out, points, shape, "float64")
    if traced:
        if out is not None or rejected is not None:
            raise ValueError("out and rejected do not work with gradients, or under a compiler")
        rows = points if y is None else framework.stacked([points, y, z][:dims])
        return framework.bin_alike(rows, weights, axes, periodic)
    if weights is not None or y is not None:
        points, weights, y, z = framework.alike(points, weights, y, z)
    if out is None:
        return framework.call(
            _core.bin, (points, weights, y, z, rejected), ((shape, "float64"),), axes, periodic
        )[0]
    framework.call(_core.bin, (points, weights, y, z, rejected, out), (), axes, periodic)
    return out


def interpolate(
    grid: Array, points: Array, range: Range, periodic: bool = False, *, device: Device = None
) -> Array:
    """The grid's multilinear interpolation at each point, or 0 off the grid: the transpose of binning."""
    if type(points) in SEQUENCES and are_columns(points):
        framework, dims, columns = take_columns(points)
        points = framework.stacked(columns[:dims])
    framework, points, dims = take_points(points)
    grid = framework.beside("grid", grid, points)
    framework.require("grid", grid, FLOATS, (dims,))
    if device is not None:
        framework = framework.on(device, points, grid)
    periodic, traced = bool(periodic), framework.is_traced(points, grid)
    _, axes = (not traced and known_grid(dims, grid.shape, range)) or grid_of(
        [], dims, grid.shape, range, periodic
    )
    if traced:
        return framework.interpolate(points, grid, axes, periodic)
    outputs = (((points.shape[0],), framework.types[grid.dtype]),)
    return framework.call(
        _core.interpolate, (points, framework.contiguous(grid), None), outputs, axes, periodic
    )[0]


def are_columns(given: Sequence[Any]) -> bool:
    return len(given) > 0 and getattr(given[0], "ndim", 0) == 1


def take_columns(given: Sequence[Any]) -> tuple[Framework, int, list[Array | None]]:
    """Their number, and all three, with None for those that are absent."""
    framework, first, _ = take_points(given[0])
    if len(given) > 3:
        raise ValueError(f"a tuple of points must have 1 to 3 columns, not {len(given)}")
    others = [take_column("a column", framework, column, first) for column in given[1:]]
    return framework, len(given), [first, *others, None, None][:3]


def take_column(what: str, framework: Framework, given: Any, points: Array) -> Array:
    column = framework.beside(what, given, points)
    framework.require(what, column, FLOATS, (1,))
    if column.shape[0] != points.shape[0]:
        raise ValueError(f"{what} must have a number for each of {len(points)} points, not {len(column)}")
    return column


def take_points(given: Any) -> tuple[Framework, Array, int]:
    framework, points = take(given)
    framework.require("points", points, FLOATS, (1, 2))
    dims = 1 if points.ndim == 1 else operator.index(points.shape[1])  # never symbolic
    if not 1 <= dims <= 3:
        raise ValueError(
            f"points must have a row for each point and 1 to 3 columns, not {tuple(points.shape)}"
        )
    return framework, points, dims


def known_grid(dims: int, bins: Any, ranges: Any) -> Grid | None:
    """Spares a small call the checks, if its grid is given by numbers and tuples, and needs no points."""
    try:
        return cached_grid(dims, bins, ranges)
    except (TypeError, ValueError):
        return None


@functools.lru_cache(maxsize=256, typed=True)
def cached_grid(dims: int, bins: Any, ranges: Any) -> Grid:
    marshal.dumps(
        (bins if isinstance(bins, int) else tuple(bins), ranges)
    )  # refuses a tensor, which could change
    return grid_of([], dims, bins, ranges, False)


def grid_of(points: list[Array], dims: int, bins: Any, ranges: Any, periodic: bool) -> Grid:
    shape = bins if is_sequence(bins) else [bins] * dims
    if not is_sequence(ranges) or (len(ranges) == 2 and ranges[0] is not None and not is_sequence(ranges[0])):
        ranges = [ranges] * dims
    if len(shape) != dims or len(ranges) != dims:
        raise ValueError(f"bins and range must be a count and a pair, for all axes or for each of {dims}")
    axes = []
    cells = 1
    for axis, pair in enumerate(ranges):
        if pair is None and (periodic or not points):
            raise ValueError("a periodic grid, and interpolation, need a range for every axis")
        if pair is not None and not (is_sequence(pair) and len(pair) == 2 and pair[1] is not None):
            raise ValueError(f"a range must be a pair of numbers, not {pair!r}")
        low, high = extremes(points, axis) if pair is None else (float(pair[0]), float(pair[1]))
        if is_sequence(shape[axis]):
            raise TypeError("bins counts grid points, and cannot list edges; give their ends as the range")
        size = operator.index(shape[axis])
        cells *= size
        if size < 2 or cells > MOST_CELLS:
            raise ValueError(
                f"a grid must have 2 or more points on each axis and up to 2^30 in all, not {shape}"
            )
        if not 1e-290 <= high - low <= 1e290:
            raise ValueError(f"a range must be finite and rise, not ({low}, {high})")
        axes.append((size, low, high))
    return tuple([axis[0] for axis in axes]), tuple(axes)


def is_sequence(given: Any) -> bool:
    if isinstance(given, (int, float)):  # torch.compile cannot ask a symbolic number for an attribute
        return False
    return isinstance(given, SEQUENCES) or getattr(given, "ndim", 0) > 0


def extremes(points: list[Array], axis: int) -> tuple[float, float]:
    """As `numpy.histogramdd` takes them."""
    column = points[axis] if points[0].ndim == 1 else points[0][:, axis]
    if len(column) == 0:
        return 0.0, 1.0
    low, high = column.min().item(), column.max().item()
    if not math.isfinite(high - low):
        raise ValueError(f"the points' range on axis {axis} is ({low}, {high}); give a finite range")
    return (low, high) if low < high else (low - 0.5, high + 0.5)
