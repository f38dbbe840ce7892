"""collections.Counter of bytes.split(), a block at a time."""

from collections import Counter

from peers.api import Peer
from peers.problems._text import blocks

PEER = Peer("python")


def solve(text: bytes) -> Counter[bytes]:
    counts: Counter[bytes] = Counter()
    for block in blocks(text):
        counts.update(block.split())
    return counts
