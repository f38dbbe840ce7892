"""bytes.find."""

from peers.api import Peer

PEER = Peer("python")


def solve(text: bytes, needle: bytes) -> int | None:
    offset = text.find(needle)
    return None if offset < 0 else offset
