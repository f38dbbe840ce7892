"""cupy.bincount of the intervals, and again weighted by their fractions, after one ElementwiseKernel."""

import cupy as cp

from tally_variant import Fields, variant
from variants.linear_binning.python._grid import SPLIT, combine

split = cp.ElementwiseKernel(
    "float32 sample, int32 bins",
    "int32 below, float32 fraction",
    SPLIT + "below = x",
    "split",
)


@variant("linear_binning", backend="cuda", arrays="cupy", role="peer", sums="float64", uses_host=True)
class Bincount:
    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        bins = len(output.bins)
        if len(data.samples) == 0:
            combine(output, cp.zeros(bins + 1, cp.int64), cp.zeros(bins + 1))
            return
        below, fractions = split(data.samples, bins)
        combine(
            output, cp.bincount(below, minlength=bins + 1), cp.bincount(below, fractions, minlength=bins + 1)
        )
