"""The rule of detail/white_space.hpp for Triton kernels, a byte at a time."""

import triton
import triton.language as tl


@triton.jit
def space_length(text: tl.tensor, size: tl.tensor, at: tl.tensor) -> tl.tensor:
    """The bytes of the white space that starts at each offset, or 0. Outside the text, all is spaces."""
    three = tl.zeros(at.shape, tl.int32)
    for k in tl.static_range(3):
        three = three << 8 | tl.load(text + at + k, mask=(at + k >= 0) & (at + k < size), other=0x20).to(
            tl.int32
        )
    one, two = three >> 16, three >> 8
    is_one = (one == 0x20) | (one >= 0x09) & (one <= 0x0D)
    is_two = (two == 0xC285) | (two == 0xC2A0)
    is_three = (three == 0xE19A80) | (three >= 0xE28080) & (three <= 0xE2808A) | (three == 0xE280A8)
    is_three |= (three == 0xE280A9) | (three == 0xE280AF) | (three == 0xE2819F) | (three == 0xE38080)
    return tl.where(is_one, 1, tl.where(is_two, 2, tl.where(is_three, 3, 0)))


@triton.jit
def in_space(text: tl.tensor, size: tl.tensor, at: tl.tensor) -> tl.tensor:
    """Whether each byte is part of a space."""
    found = space_length(text, size, at) > 0
    for back in tl.static_range(1, 3):
        found |= space_length(text, size, at - back) > back
    return found
