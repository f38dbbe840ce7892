"""torch.searchsorted, then embedding_bag to gather, weight and sum in one kernel."""

import torch

from peers.api import Array, Peer
from peers.problems.portfolio_value._table import look_up, sorted_table

PEER = Peer("torch", sums="float64")


def set_up(known: Array, quotes: Array) -> tuple[Array, Array, Array]:
    return sorted_table(torch, known, quotes)


def solve(names: Array, weights: Array, offsets: Array, keys: Array, known: Array, quotes: Array) -> Array:
    rows, missing = look_up(torch, names, keys, known)
    sums = torch.nn.functional.embedding_bag(
        rows, quotes, offsets, mode="sum", per_sample_weights=weights, include_last_offset=True
    )
    missed = torch.nn.functional.pad(missing.cumsum(0), (1, 0))[offsets].diff()
    return sums[:, 0], sums[:, 1], missed
