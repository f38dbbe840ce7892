"""index_add_ into many copies of the bins, fused with the arithmetic by torch.compile."""

import torch

from tally_variant import Fields, Resources, variant
from variants.linear_binning.python._grid import copies_for
from variants.linear_binning.python._index_add import weights_of
from variants.word_count.python._compiling import TYPICAL_BYTES, compiled

fused = compiled(weights_of)


@variant("linear_binning", backend="cuda", arrays="torch", role="peer", sums="float64")
class Compiled:
    def __init__(self, setup: Fields, capacity: int, resources: Resources) -> None:
        self.bins, self.copies = setup.bins, copies_for(setup.bins)
        fused(torch.zeros(TYPICAL_BYTES // 4, device="cuda"), 4001, copies_for(4001))

    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        solve = fused if len(data.samples) > 1 else weights_of  # each tiny length would be compiled
        output.bins[:], output.rejected[:] = solve(data.samples, self.bins, self.copies)
