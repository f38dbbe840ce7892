"""Masks of a few of the needle's bytes, until the candidates are few enough to compare whole."""

import torch

from peers.api import Array, Peer
from peers.problems.find_first._search import GPU_WINDOWS, are_few, first_whole, in_windows, probe_groups

PEER = Peer("torch", synchronises=True)


def load(text: Array, needle: bytes) -> tuple[Array, ...]:
    steps = torch.arange(len(needle), device=text.device)
    return text, needle, probe_groups(needle), text.new_tensor(list(needle)), steps


def solve(text: Array, needle: bytes, groups: list[list[int]], whole: Array, steps: Array) -> int | None:
    def search(window: Array, starts: int) -> int | None:
        alive = None
        for group in groups:
            for at in group:
                equal = window[at : at + starts] == needle[at]
                alive = equal if alive is None else alive.logical_and_(equal)
            candidates = torch.nonzero(alive)[:, 0]
            if len(candidates) == 0:
                return None
            if are_few(len(candidates), starts, len(needle)):
                return first_whole(torch, window, candidates, whole, steps)
        return int(candidates[0])

    return in_windows(text, len(needle), GPU_WINDOWS, search)
