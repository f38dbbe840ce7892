"""cupy.bincount of the intervals, and again weighted by their fractions, after one ElementwiseKernel."""

import cupy as cp

from peers.api import Array, Peer
from peers.problems.linear_binning._grid import combine

PEER = Peer("cupy", sums="float64", synchronises=True, reproducible=False)

split = cp.ElementwiseKernel(
    "float32 sample, int32 bins",
    "int32 below, float32 fraction",
    "float x = sample >= 0 && sample <= bins - 1 ? sample : bins; below = x; fraction = x - below",
    "split",
)


def solve(samples: Array, bins: int) -> tuple[Array, Array]:
    below, fractions = split(samples, bins)
    return combine(cp.bincount(below, minlength=bins + 1), cp.bincount(below, fractions, minlength=bins + 1))
