"""index_add_ of both weights into many copies of the bins."""

import torch

from peers.api import Array, Peer
from peers.problems.linear_binning._grid import copies_for, on_grid

PEER = Peer("torch", sums="float64", reproducible=False)


def set_up(bins: int) -> tuple[int, int]:
    return bins, copies_for(bins)


def solve(samples: Array, bins: int, copies: int) -> tuple[Array, Array]:
    samples = on_grid(torch, samples, bins)
    width = bins + 2
    copy = torch.arange(len(samples), device=samples.device) & (copies - 1)
    slots = copy * width + samples.long()
    fractions = samples.frac().double()
    sums = fractions.new_zeros(copies * width)
    sums.index_add_(0, slots, 1 - fractions).index_add_(0, slots + 1, fractions)
    weights = sums.view(copies, width).sum(0)
    return weights[:bins], weights[bins]
