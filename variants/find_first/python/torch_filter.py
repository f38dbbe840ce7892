"""Masks of a few of the needle's bytes, until the candidates are few enough to compare whole."""

import torch

from tally_variant import Array, Fields, Resources, variant
from variants.find_first.python._search import GPU_WINDOWS, are_few, first_whole, in_windows, probe_groups


@variant("find_first", backend="cuda", arrays="torch", role="peer", reproducible=True, uses_host=True)
class Filter:
    def __init__(self, setup: Fields, capacity: int, resources: Resources) -> None:
        self.needle, self.whole = setup.needle.tobytes(), torch.tensor(setup.needle, device="cuda")
        self.groups, self.steps = probe_groups(self.needle), torch.arange(len(self.needle), device="cuda")

    def search(self, window: Array, starts: int) -> int:
        alive = None
        for group in self.groups:
            for at in group:
                equal = window[at : at + starts] == self.needle[at]
                alive = equal if alive is None else alive.logical_and_(equal)
            candidates = torch.nonzero(alive)[:, 0]
            if len(candidates) == 0:
                return -1
            if are_few(len(candidates), starts, len(self.needle)):
                return first_whole(torch, window, candidates, self.whole, self.steps)
        return int(candidates[0])

    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        output.offset.fill_(in_windows(data.text, len(self.needle), GPU_WINDOWS, self.search))
