"""cupy.bincount, which checks the range and then calls CUB."""

import cupy as cp

from peers.api import Array, Peer

PEER = Peer("cupy", synchronises=True)


def solve(text: Array) -> Array:
    return cp.bincount(text, minlength=256)
