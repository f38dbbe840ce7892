"""The sum of word starts, fused into one reduction by torch.compile."""

import torch

from peers.api import Array, Peer
from peers.problems._text import is_space

PEER = Peer("torch", compiled=True)


def count(text: Array) -> Array:
    return (is_space(text[:-1]) & ~is_space(text[1:])).sum() + ~is_space(text[0])


solve = torch.compile(count, dynamic=True, fullgraph=True)
