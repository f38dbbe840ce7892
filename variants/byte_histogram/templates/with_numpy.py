"""Your idea, in a line

As it stands, this is a plain and correct start: `bincount` counts the text, a piece at a time.
"""

import numpy as np

from tally_variant import Fields, variant

PIECE = 1 << 16  # bincount first widens every byte to 64 bits, and that copy should stay in the cache


@variant("byte_histogram")
class Mine:
    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        """Timed: all work on the input, clearing the output included. Your idea goes here."""
        output.counts[:] = 0
        for first in range(0, len(data.text), PIECE):
            output.counts[:] += np.bincount(data.text[first : first + PIECE], minlength=256)
