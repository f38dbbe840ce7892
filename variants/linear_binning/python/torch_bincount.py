"""torch.bincount of the intervals, and again weighted by their fractions as doubles."""

import torch

from tally_variant import Fields, variant
from variants.linear_binning.python._grid import combine, on_grid


@variant("linear_binning", backend="cuda", arrays="torch", role="peer", sums="float64", uses_host=True)
class Bincount:
    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        bins = len(output.bins)
        samples = on_grid(torch, data.samples, bins)
        below = samples.int()
        fractions = torch.bincount(below, samples.frac_().double(), minlength=bins + 1)
        combine(output, torch.bincount(below, minlength=bins + 1), fractions)
