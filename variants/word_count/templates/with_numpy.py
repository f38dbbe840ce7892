"""Your idea, in a line

As it stands, this is a plain and correct start: mark the bytes of white space, and count the unmarked
bytes that follow a marked one.
"""

import numpy as np

from tally_variant import Array, Fields, variant

# The characters of Unicode's White_Space that take more than one byte.
WIDE_SPACES = (0x85, 0xA0, 0x1680, *range(0x2000, 0x200B), 0x2028, 0x2029, 0x202F, 0x205F, 0x3000)


def white_space(text: Array) -> Array:
    marked = (text == 0x20) | ((text >= 0x09) & (text <= 0x0D))
    leads = np.flatnonzero((text >= 0xC2) & (text <= 0xE3))
    for space in (chr(point).encode() for point in WIDE_SPACES):
        starts = leads[leads + len(space) <= len(text)]
        for k, byte in enumerate(space):
            starts = starts[text[starts + k] == byte]
        marked[starts[:, None] + np.arange(len(space))] = True
    return marked


@variant("word_count")
class Mine:
    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        """Timed: all work on the input, clearing the output included. Your idea goes here."""
        space = white_space(data.text)
        output.words[0] = np.count_nonzero(~space[:1]) + np.count_nonzero(space[:-1] & ~space[1:])
