"""cupy.add.at of counts and float fractions into many copies of the bins, after one ElementwiseKernel."""

import cupy as cp

from tally_variant import Fields, Resources, variant
from variants.linear_binning.python._grid import SPLIT, combine, copies_for

split = cp.ElementwiseKernel(
    "float32 sample, int32 bins, int32 copies",
    "int32 slot, float32 fraction",
    SPLIT + "slot = (i & (copies - 1)) * (bins + 1) + int(x)",
    "split_over_copies",
)


@variant("linear_binning", backend="cuda", arrays="cupy", role="peer", sums="float32")
class AddAt:
    def __init__(self, setup: Fields, capacity: int, resources: Resources) -> None:
        self.bins, self.copies, self.one = setup.bins, copies_for(setup.bins), cp.ones((), cp.uint64)

    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        shape = self.copies, self.bins + 1
        counts, sums = cp.zeros(shape, cp.uint64), cp.zeros(shape, cp.float32)
        if len(data.samples):
            slots, fractions = split(data.samples, self.bins, self.copies)
            cp.add.at(counts.ravel(), slots, self.one)
            cp.add.at(sums.ravel(), slots, fractions)
        combine(output, counts.sum(0), sums.sum(0, cp.float64))
