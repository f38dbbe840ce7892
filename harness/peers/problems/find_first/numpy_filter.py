"""Masks of a few of the needle's bytes on blocks that stay in cache, then the candidates compared whole."""

import numpy as np

from peers.api import Array, Peer
from peers.problems.find_first._search import are_few, first_whole, in_windows, probe_groups

PEER = Peer("numpy")
BLOCK = 1 << 18


def set_up(needle: bytes) -> tuple[Array, ...]:
    return np.frombuffer(needle, np.uint8), probe_groups(needle), np.arange(len(needle))


def solve(text: Array, needle: Array, groups: list[list[int]], steps: Array) -> int | None:
    def search(window: Array, starts: int) -> int | None:
        alive = np.ones(starts, bool)
        for group in groups:
            for at in group:
                alive &= window[at : at + starts] == needle[at]
            if (count := int(np.count_nonzero(alive))) == 0:
                return None
            if are_few(count, starts, len(needle)):
                return first_whole(np, window, np.flatnonzero(alive), needle, steps)
        return int(alive.argmax())

    return in_windows(text, len(needle), (BLOCK,), search)
