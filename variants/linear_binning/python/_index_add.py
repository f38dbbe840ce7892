"""What torch_index_add runs as it is, and torch_compiled compiles."""

import torch

from tally_variant import Array
from variants.linear_binning.python._grid import on_grid


def weights_of(samples: Array, bins: int, copies: int) -> tuple[Array, Array]:
    """The bins, and the number rejected as a double."""
    samples = on_grid(torch, samples, bins)
    width = bins + 2
    copy = torch.arange(len(samples), device=samples.device) & (copies - 1)
    slots = copy * width + samples.long()
    fractions = samples.frac().double()
    sums = fractions.new_zeros(copies * width)
    sums.index_add_(0, slots, 1 - fractions).index_add_(0, slots + 1, fractions)
    weights = sums.view(copies, width).sum(0)
    return weights[:bins], weights[bins]
