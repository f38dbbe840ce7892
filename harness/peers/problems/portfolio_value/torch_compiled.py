"""The search and the products fused by torch.compile, then segment_reduce."""

import torch

from peers.api import Array, Peer
from peers.problems.portfolio_value._table import look_up, sorted_table

PEER = Peer("torch", sums="float64", compiled=True)


def set_up(known: Array, quotes: Array) -> tuple[Array, Array, Array]:
    return sorted_table(torch, known, quotes)


def terms_of(names: Array, weights: Array, keys: Array, known: Array, quotes: Array) -> tuple[Array, ...]:
    rows, missing = look_up(torch, names, keys, known)
    return weights * quotes[rows, 0], weights * quotes[rows, 1], missing.double()


fused = torch.compile(terms_of, dynamic=True, fullgraph=True)


def solve(names: Array, weights: Array, offsets: Array, keys: Array, known: Array, quotes: Array) -> Array:
    # PyTorch 2.11 cannot compile a search among no keys, which is what a table of one name leaves.
    columns = (fused if len(keys) > 1 else terms_of)(names, weights, keys, known, quotes)
    return [torch.segment_reduce(terms, "sum", offsets=offsets, unsafe=True) for terms in columns]
