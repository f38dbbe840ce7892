"""A mask of four of the needle's bytes a pass, until the candidates are few enough to compare whole."""

import cupy as cp
import numpy as np

from peers.api import Array, Peer
from peers.problems.find_first._search import GPU_WINDOWS, are_few, first_whole, in_windows, probe_groups

PEER = Peer("cupy", synchronises=True)

narrow = cp.ElementwiseKernel(
    "bool before, uint8 a, uint8 b, uint8 c, uint8 d, uint8 p, uint8 q, uint8 r, uint8 s",
    "bool alive",
    "alive = before & (a == p) & (b == q) & (c == r) & (d == s)",
    "narrow",
)


def set_up(needle: bytes) -> tuple[Array, ...]:
    values = np.frombuffer(needle, np.uint8)
    return values, probe_groups(needle), cp.asarray(values), cp.arange(len(needle))


def solve(text: Array, needle: Array, groups: list[list[int]], whole: Array, steps: Array) -> int | None:
    def search(window: Array, starts: int) -> int | None:
        alive = np.True_
        for group in groups:
            alive = narrow(alive, *(window[at : at + starts] for at in group), *needle[group])
            if (count := int(cp.count_nonzero(alive))) == 0:
                return None
            if are_few(count, starts, len(needle)):
                return first_whole(cp, window, cp.flatnonzero(alive), whole, steps)
        return int(alive.argmax())

    return in_windows(text, len(needle), GPU_WINDOWS, search)
