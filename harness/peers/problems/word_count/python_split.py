"""len(bytes.split()), a block at a time."""

from peers.api import Peer
from peers.problems._text import blocks

PEER = Peer("python")


def solve(text: bytes) -> int:
    return sum(len(block.split()) for block in blocks(text))
