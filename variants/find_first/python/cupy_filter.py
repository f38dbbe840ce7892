"""A mask of four of the needle's bytes a pass, until the candidates are few enough to compare whole."""

import cupy as cp
import numpy as np

from tally_variant import Array, Fields, Resources, variant
from variants.find_first.python._search import GPU_WINDOWS, are_few, first_whole, in_windows, probe_groups

narrow = cp.ElementwiseKernel(
    "bool before, uint8 a, uint8 b, uint8 c, uint8 d, uint8 p, uint8 q, uint8 r, uint8 s",
    "bool alive",
    "alive = before & (a == p) & (b == q) & (c == r) & (d == s)",
    "narrow",
)


@variant("find_first", backend="cuda", arrays="cupy", role="peer", reproducible=True, uses_host=True)
class Filter:
    def __init__(self, setup: Fields, capacity: int, resources: Resources) -> None:
        self.needle, self.groups = setup.needle, probe_groups(setup.needle.tobytes())
        self.whole, self.steps = cp.array(setup.needle.copy()), cp.arange(len(setup.needle))

    def search(self, window: Array, starts: int) -> int:
        alive = np.True_
        for group in self.groups:
            alive = narrow(alive, *(window[at : at + starts] for at in group), *self.needle[group])
            if (count := int(cp.count_nonzero(alive))) == 0:
                return -1
            if are_few(count, starts, len(self.needle)):
                return first_whole(cp, window, cp.flatnonzero(alive), self.whole, self.steps)
        return int(alive.argmax())

    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        output.offset.fill(in_windows(data.text, len(self.needle), GPU_WINDOWS, self.search))
