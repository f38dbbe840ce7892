"""The rule of binning, for any array library `xp` with NumPy's names."""

from collections.abc import Iterator
from itertools import product
from types import ModuleType

from tally_variant import Array, Fields


def columns_of(data: Fields, dims: int) -> list[Array]:
    """The coordinates, and then the weights if there are any, as strided views."""
    names = [*"xyz"[:dims], *["weights"] * data.weighted]
    return [getattr(data, name)[:: getattr(data, f"{name}_stride")] for name in names]


def blocks_of(data: Fields, dims: int, length: int) -> Iterator[list[Array]]:
    columns = columns_of(data, dims)
    for first in range(0, data.points, length):
        yield [column[first : first + length] for column in columns]


class Grid:
    def __init__(self, setup: Fields) -> None:
        self.shape, self.axes, self.periodic = setup.shape.tolist(), setup.axes.tolist(), setup.periodic
        self.dims = len(self.shape)

    def locate(self, xp: ModuleType, columns: list[Array]) -> tuple[list[Array], Array, Array]:
        """The places along each axis, the weights, and the number rejected. Those get no weight."""
        columns = [xp.asarray(column, dtype=xp.float64) for column in columns]
        weights = columns[-1] if len(columns) > self.dims else xp.ones_like(columns[0])
        valid, places = xp.isfinite(weights), []
        for x, (low, last, width, scale, top) in zip(columns, self.axes, strict=False):
            inside, offset = (x >= low) & (x <= last), x - low
            if self.periodic:
                offset = xp.where(inside, offset, xp.remainder(offset, width))
                inside = xp.isfinite(x)
            valid = valid & inside
            places.append(xp.clip(xp.where(inside, offset * scale, 0), 0, top))
        return places, xp.where(valid, weights, 0), (~valid).sum()

    def shares(self, xp: ModuleType, places: list[Array], weights: Array) -> Iterator[tuple[Array, Array]]:
        """The cells and the shares of each corner."""
        sides = []
        for place, size in zip(places, self.shape, strict=True):
            floor = xp.floor(place)
            below, fraction = xp.asarray(floor, dtype=xp.int64), place - floor
            sides.append([(below, 1 - fraction), ((below + 1) % size, fraction)])
        for (cells, part), *others in product(*sides):
            shares = weights * part
            for (index, part), size in zip(others, self.shape[1:], strict=True):
                cells, shares = cells * size + index, shares * part
            yield cells, shares
