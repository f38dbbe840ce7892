"""Masks of a few of the needle's bytes on blocks that stay in cache, then the candidates compared whole."""

import numpy as np

from tally_variant import Array, Fields, Resources, variant
from variants.find_first.python._search import are_few, first_whole, in_windows, probe_groups

BLOCK = 1 << 18


@variant("find_first", role="peer", reproducible=True)
class Filter:
    def __init__(self, setup: Fields, capacity: int, resources: Resources) -> None:
        self.needle, self.steps = setup.needle, np.arange(len(setup.needle))
        self.groups = probe_groups(setup.needle.tobytes())

    def search(self, window: Array, starts: int) -> int:
        alive = np.ones(starts, bool)
        for group in self.groups:
            for at in group:
                alive &= window[at : at + starts] == self.needle[at]
            if (count := int(np.count_nonzero(alive))) == 0:
                return -1
            if are_few(count, starts, len(self.needle)):
                return first_whole(np, window, np.flatnonzero(alive), self.needle, self.steps)
        return int(alive.argmax())

    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        output.offset[0] = in_windows(data.text, len(self.needle), (BLOCK,), self.search)
