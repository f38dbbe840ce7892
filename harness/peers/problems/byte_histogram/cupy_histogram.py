"""cupy.histogram with a given range, which calls CUB after no pass of its own."""

import cupy as cp

from peers.api import Array, Peer

PEER = Peer("cupy")


def solve(text: Array) -> Array:
    return cp.histogram(text, bins=256, range=(0, 256))[0]
