"""cupy.add.at of counts and float fractions into many copies of the bins, after one ElementwiseKernel."""

import cupy as cp

from peers.api import Array, Peer
from peers.problems.linear_binning._grid import combine, copies_for

PEER = Peer("cupy", sums="float32", reproducible=False)

split = cp.ElementwiseKernel(
    "float32 sample, int32 bins, int32 copies",
    "int32 slot, float32 fraction",
    """float x = sample >= 0 && sample <= bins - 1 ? sample : bins;
    slot = (i & (copies - 1)) * (bins + 1) + int(x);
    fraction = x - int(x)""",
    "split_over_copies",
)


def solve(samples: Array, bins: int) -> tuple[Array, Array]:
    copies = copies_for(bins)
    slots, fractions = split(samples, bins, copies)
    counts, sums = cp.zeros(copies * (bins + 1), cp.uint64), cp.zeros(copies * (bins + 1), cp.float32)
    cp.add.at(counts, slots, 1)
    cp.add.at(sums, slots, fractions)
    return combine(counts.reshape(copies, -1).sum(0), sums.reshape(copies, -1).sum(0, cp.float64))
