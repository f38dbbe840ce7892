"""torch.bincount of the intervals, and again weighted by their fractions as floats."""

import torch

from peers.api import Array, Peer
from peers.problems.linear_binning._grid import combine, on_grid

PEER = Peer("torch", sums="float32", synchronises=True, reproducible=False)


def solve(samples: Array, bins: int) -> tuple[Array, Array]:
    samples = on_grid(torch, samples, bins)
    below = samples.int()
    fractions = torch.bincount(below, samples.frac_(), minlength=bins + 1)
    return combine(torch.bincount(below, minlength=bins + 1), fractions.double())
