"""Your idea, in a line

As it stands, this is a plain and correct start: in each piece of the text, every byte of the needle in
turn rules out some of the offsets that are left.
"""

import numpy as np

from tally_variant import Array, Fields, Resources, variant

PIECE = 1 << 16  # offsets that are tried together


def find(text: Array, needle: Array) -> int:
    starts = len(text) - len(needle) + 1
    for first in range(0, starts, PIECE):
        left = np.arange(first, min(first + PIECE, starts))
        for k, byte in enumerate(needle):
            left = left[text[left + k] == byte]
            if len(left) == 0:
                break
        else:
            return int(left[0])
    return -1


@variant("find_first")
class Mine:
    def __init__(self, setup: Fields, capacity: int, resources: Resources) -> None:
        """Untimed: allocate and build tables here."""
        self.needle = setup.needle

    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        """Timed: all work on the input, clearing the output included. Your idea goes here."""
        output.offset[0] = find(data.text, self.needle)
