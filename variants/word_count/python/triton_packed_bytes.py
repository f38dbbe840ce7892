"""Triton: white space found four bytes at a time; counts stay in registers

The idea of packed_bytes.cu, with no inline PTX. A thread loads 16 bytes and the 8 before them, which Triton
cannot shuffle from the next lane. It counts the words that start in the middle 16 of those 24: by SWAR
arithmetic in ASCII, and otherwise by bit slicing. `tl.map_elementwise` makes that choice a real branch.
"""

import triton
import triton.language as tl
from triton.language.extra import libdevice

from tally_variant import Fields, Resources, variant
from variants.byte_histogram.python._triton_tiles import Tiling, aligned, split

ALL = tl.constexpr(0xFFFFFFFF)
EACH_BYTE = tl.constexpr(0x01010101)
HIGH_BITS = tl.constexpr(0x80808080)


@triton.jit
def ascii_between(word: tl.tensor, LOW: tl.constexpr, HIGH: tl.constexpr) -> tl.tensor:
    """Sets the high bit of each byte in [LOW, HIGH]. No sum carries, since every byte is below 0x80."""
    return (word + (0x80 - LOW) * EACH_BYTE) & ~(word + (0x7F - HIGH) * EACH_BYTE)


@triton.jit
def ascii_starts(words: tl.tuple) -> tl.tensor:
    spaces = [ascii_between(word, 0x09, 0x0D) | ascii_between(word, 0x20, 0x20) for word in words]
    starts = tl.cast(0, tl.uint32)
    for k in tl.static_range(1, 5):
        after_space = spaces[k] << 8 | spaces[k - 1] >> 24
        starts = starts >> 1 | after_space & ~spaces[k] & HIGH_BITS
    return starts


@triton.jit
def swap_bits(words: tl.tuple, DISTANCE: tl.constexpr, LOW_BITS: tl.constexpr) -> tl.tuple:
    """One of the three steps that transpose the bits of eight words."""
    swapped: tl.tuple = ()
    for k in tl.static_range(8):
        low, high = words[k & (7 - DISTANCE)], words[k | DISTANCE]
        change = (low >> DISTANCE ^ high) & LOW_BITS
        swapped += (high ^ change if k & DISTANCE else low ^ change << DISTANCE,)
    return swapped


@triton.jit
def between(planes: tl.tuple, LOW: tl.constexpr, HIGH: tl.constexpr) -> tl.tensor:
    """The mask of the bytes in [LOW, HIGH], which may differ only in their low four bits."""
    at_least, at_most, same_half = ALL, ALL, ALL
    for bit in tl.static_range(4):
        plane, upper = planes[bit], planes[bit + 4]
        at_least = at_least & plane if LOW >> bit & 1 else at_least | plane
        at_most = at_most | ~plane if HIGH >> bit & 1 else at_most & ~plane
        same_half &= upper if LOW >> (bit + 4) & 1 else ~upper
    return at_least & at_most & same_half


@triton.jit
def equal(planes: tl.tuple, BYTE: tl.constexpr) -> tl.tensor:
    low, high = ALL, ALL
    for bit in tl.static_range(4):
        low &= planes[bit] if BYTE >> bit & 1 else ~planes[bit]
        high &= planes[bit + 4] if BYTE >> (bit + 4) & 1 else ~planes[bit + 4]
    return low & high


# In a mask, bit 8j + k stands for byte j of word k. These move each bit to that of the byte N places away.
@triton.jit
def later(mask: tl.tensor, N: tl.constexpr) -> tl.tensor:
    return mask << 8 * N | (mask << 1) >> (32 - 8 * N)


@triton.jit
def earlier(mask: tl.tensor, N: tl.constexpr) -> tl.tensor:
    return mask >> 8 * N | (mask >> 1) << (32 - 8 * N)


@triton.jit
def unicode_starts(words: tl.tuple) -> tl.tensor:
    planes = swap_bits(swap_bits(swap_bits(words, 4, 0x0F0F0F0F), 2, 0x33333333), 1, 0x55555555)

    # Where the spaces of one, two and three bytes start: the rule of detail/white_space.hpp.
    one = between(planes, 0x09, 0x0D) | equal(planes, 0x20)
    two = equal(planes, 0xC2) & earlier(equal(planes, 0x85) | equal(planes, 0xA0), 1)
    is_80, is_e2 = equal(planes, 0x80), equal(planes, 0xE2)
    before_80 = earlier(is_80, 1)
    after_e2_80 = between(planes, 0x80, 0x8A) | between(planes, 0xA8, 0xA9) | equal(planes, 0xAF)
    three = is_e2 & before_80 & earlier(after_e2_80, 2)
    three |= is_e2 & earlier(equal(planes, 0x81), 1) & earlier(equal(planes, 0x9F), 2)
    three |= equal(planes, 0xE1) & earlier(equal(planes, 0x9A), 1) & earlier(is_80, 2)
    three |= equal(planes, 0xE3) & before_80 & earlier(is_80, 2)

    after_space = later(one, 1) | later(two, 2) | later(three, 3)
    return after_space & ~(one | two | three) & 0x1E1E1E1E  # words 1 to 4


@triton.jit
def count_starts(
    before: tl.tensor, a: tl.tensor, b: tl.tensor, c: tl.tensor, d: tl.tensor, after: tl.tensor
) -> tl.tensor:
    """How many words start in a, b, c and d, which are one thread's."""
    if (before | a | b | c | d) & HIGH_BITS == 0:
        starts = ascii_starts((before, a, b, c, d))
    else:
        zero = tl.cast(0, tl.uint32)
        starts = unicode_starts((before, a, b, c, d, after, zero, zero))
    return libdevice.popc(starts.to(tl.int32))


@triton.jit
def padded_word(text: tl.tensor, size: tl.tensor, at: tl.tensor) -> tl.tensor:
    """Four bytes from any offset, with spaces outside the text."""
    word = tl.zeros(at.shape, tl.uint32)
    for j in tl.static_range(4):
        word |= tl.load(text + at + j, (at + j >= 0) & (at + j < size), other=0x20).to(tl.uint32) << 8 * j
    return word


@triton.jit(do_not_specialize=["text", "size", "total"])
def count(
    text: tl.tensor, size: tl.int64, total: tl.tensor, THREADS: tl.constexpr, VECTORS: tl.constexpr
) -> None:
    program, programs = tl.program_id(0).to(tl.int64), tl.num_programs(0).to(tl.int64)
    CHUNKS: tl.constexpr = VECTORS * THREADS  # of 16 bytes
    head, tiled = split(text, size, 16 * CHUNKS, MARGIN=8)
    body, pairs = aligned(text + head, tl.uint32), aligned(text + head, tl.uint64)
    counts = tl.zeros([CHUNKS], tl.int32)  # each gains at most 8 per tile
    for tile in range(program, tiled // (16 * CHUNKS), programs):
        words = tl.load(body + tile * 4 * CHUNKS + tl.arange(0, 4 * CHUNKS))
        pair = tl.load(pairs + tile * 2 * CHUNKS + (2 * tl.arange(0, CHUNKS) - 1))
        even, odd = tl.split(words.reshape(CHUNKS, 2, 2))
        b, d = tl.split(even)
        c, after = tl.split(odd)
        before, a = pair.to(tl.uint32), (pair >> 32).to(tl.uint32)
        counts += tl.map_elementwise(count_starts, before, a, b, c, d, after)
    found = tl.sum(counts.to(tl.int64))

    # Two chunks cover the head, and the others the tail. A chunk in the padding counts nothing.
    for first in range(program * THREADS, (size - tiled) // 16 + 3, programs * THREADS):
        chunk = first + tl.arange(0, THREADS) - 2
        at = head + 16 * chunk + tl.where(chunk < 0, 0, tiled)
        window = [padded_word(text, size, at + offset) for offset in (-8, -4, 0, 4, 8, 12)]
        found += tl.sum(tl.map_elementwise(count_starts, *window))
    tl.atomic_add(total, found, sem="relaxed")


@variant(
    "word_count",
    backend="cuda",
    arrays="torch",
    reproducible=True,
    tunables={"threads": [256, 512], "vectors": [2, 4], "programs": [64, 4, 2]},
)
class PackedBytes:
    def __init__(self, setup: Fields, capacity: int, resources: Resources) -> None:
        self.tiling = Tiling(resources)

    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        size = len(data.text)
        output.words.zero_()
        count[(self.tiling.programs(size),)](data.text, size, output.words, **self.tiling.options)
