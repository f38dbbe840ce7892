"""White space, for the peers of the word problems.

Most of them turn Unicode's spaces of several bytes into ASCII's, which costs a text without them one look.
"""

import functools
import operator
import re
from collections.abc import Iterator
from types import ModuleType

from tally_variant import Array

WIDE_SPACES = [
    chr(code).encode()
    for code in (0x85, 0xA0, 0x1680, *range(0x2000, 0x200B), 0x2028, 0x2029, 0x202F, 0x205F, 0x3000)
]
WIDE_SPACE = re.compile(b"|".join(WIDE_SPACES))
LEAST_LEAD = 0xC2  # of a wide space's first byte
SPACE = re.compile(rb"\s")
BLOCK = 1 << 16  # its words stay in cache, and their memory is used again

# For CuPy's kernels, of a byte that is named in place of {0}.
IS_SPACE = "({0} == 32 || ({0} >= 9 && {0} <= 13))"


def is_space(text: Array) -> Array:
    return (text == 32) | (text - 9 < 5)  # bytes below 9 wrap round


def is_wide_space(codes: Array, length: int) -> Array:
    """`codes` are runs of 2 or 3 bytes, as big-endian integers."""
    matches = (codes == int.from_bytes(space) for space in WIDE_SPACES if len(space) == length)
    return functools.reduce(operator.or_, matches)


def blocks(text: bytes) -> Iterator[bytes]:
    """Pieces that end between words."""
    first = 0
    while first < len(text):
        space = SPACE.search(text, first + BLOCK)
        last = space.end() if space else len(text)
        yield text[first:last]
        first = last


def narrowed_bytes(text: bytes) -> bytes:
    return text if text.isascii() else WIDE_SPACE.sub(b" ", text)


def narrowed(xp: ModuleType, text: Array) -> Array:
    """With NumPy, CuPy or PyTorch. It waits for the device."""
    if len(text) == 0 or text.max() < LEAST_LEAD:
        return text
    leads = xp.where((text == 0xC2) | (text - 0xE1 < 3))[0]
    result, codes, last = text + 0, leads * 0, len(text) - 1
    for length in (1, 2, 3):
        places = leads + (length - 1)
        codes = codes << 8 | text[places.clip(max=last)] * (places <= last)
        if length > 1:
            starts = leads[is_wide_space(codes, length)]
            for offset in range(length):
                result[starts + offset] = 32
    return result
