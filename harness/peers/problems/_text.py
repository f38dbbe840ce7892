"""What the peers of the word problems share."""

import re
from collections.abc import Iterator

from peers.api import Array

SPACE = re.compile(rb"\s")
BLOCK = 1 << 16  # its words stay in cache, and their memory is used again

# For CuPy's kernels, of a byte that is named in place of {0}.
IS_SPACE = "({0} == 32 || ({0} >= 9 && {0} <= 13))"


def is_space(text: Array) -> Array:
    return (text == 32) | (text - 9 < 5)  # bytes below 9 wrap round


def blocks(text: bytes) -> Iterator[bytes]:
    """Pieces that end between words."""
    first = 0
    while first < len(text):
        space = SPACE.search(text, first + BLOCK)
        last = space.end() if space else len(text)
        yield text[first:last]
        first = last
