"""torch.bincount on the bytes as they are."""

import torch

from peers.api import Array, Peer

PEER = Peer("torch", synchronises=True)


def solve(text: Array) -> Array:
    return torch.bincount(text, minlength=256)
