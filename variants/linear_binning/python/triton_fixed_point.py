"""Triton: counts and fixed-point fractions in shared-memory atomics, through inline PTX

The idea of shared_fixed_point.cu. Each program keeps a count and a sum of 24-bit fractions per bin, and
merges them once. It costs two shared atomics per sample, or per thread where all of a thread's samples share
a bin. A grid of more than 5,855 bins does not fit, and takes two global atomics instead. Integer sums are
exact in any order, so every run gives the same bits.
"""

import triton
import triton.language as tl
from triton.language.extra import libdevice

from tally_variant import Fields, Resources, variant
from variants.byte_histogram.python._triton_shared import cleared_table, shared_add, shared_load
from variants.byte_histogram.python._triton_tiles import Tiling, aligned, split, untiled

FRACTION_BITS = tl.constexpr(24)
ONE = tl.constexpr(1 << 24)
# The bits of a count above these count the carries out of its sum of fractions, one per 256 samples at most.
COUNT_BITS = tl.constexpr(20)
# The table has this many counts, and then as many fractions. The last 32 of each are spare.
SLOTS = tl.constexpr(6 * 1024 - 256)
SPARE = tl.constexpr(SLOTS.value - 32)


@triton.jit
def locate(samples: tl.tensor, bins: tl.tensor) -> tuple[tl.tensor, tl.tensor]:
    """Each sample's bin and fraction. A rejected one goes whole to an extra bin, after the last."""
    # Adding zero turns -0.0 into 0. As unsigned integers, negative floats and NaN are then above the top.
    scaled = samples * ONE + 0.0
    top = (bins - 1).to(tl.float32) * ONE
    on_grid = scaled.to(tl.uint32, bitcast=True) <= top.to(tl.uint32, bitcast=True)
    fixed = libdevice.float2ll_rn(tl.where(on_grid, scaled, top + ONE))
    return (fixed >> FRACTION_BITS).to(tl.int32), fixed.to(tl.uint32) & (ONE - 1)


@triton.jit
def add(table: tl.tensor, bin: tl.tensor, count: tl.tensor, fractions: tl.tensor, mask: tl.tensor) -> None:
    # A predicated atomic would compile to a branch, so a masked one goes to its lane's spare slot instead.
    slot = tl.where(mask, bin, SPARE + tl.arange(0, bin.shape[-1]) % 32)
    old = shared_add(table, SLOTS + slot, fractions)
    shared_add(table, slot, tl.where(old + fractions < old, count + (1 << COUNT_BITS), count))


@triton.jit
def read_slot(table: tl.tensor, bin: tl.tensor) -> tuple[tl.tensor, tl.tensor]:
    word = shared_load(table, bin).to(tl.int64)
    fractions = shared_load(table, SLOTS + bin).to(tl.int64) + (word >> COUNT_BITS << 32)
    return word & ((1 << COUNT_BITS) - 1), fractions


@triton.jit(do_not_specialize=["samples", "size", "sums", "bins"])
def bin_in_shared(
    samples: tl.tensor,
    size: tl.int64,
    sums: tl.tensor,
    bins: tl.int32,
    THREADS: tl.constexpr,
    VECTORS: tl.constexpr,
) -> None:
    table = cleared_table(2 * SLOTS, THREADS)
    tl.debug_barrier()

    program, programs = tl.program_id(0).to(tl.int64), tl.num_programs(0).to(tl.int64)
    TILE: tl.constexpr = 4 * VECTORS * THREADS
    head, tiled = split(samples, size, TILE)
    body = aligned(samples + head, tl.float32) + tl.arange(0, TILE)
    for tile in range(program, tiled // TILE, programs):
        loaded = tl.load(body + tile * TILE)
        # Each column is one thread's samples, so neither this nor the reductions move data between threads.
        columns = loaded.reshape(VECTORS, THREADS, 4).permute(0, 2, 1).reshape(4 * VECTORS, THREADS)
        bin, fraction = locate(columns, bins)
        lowest = tl.min(bin, axis=0)
        one_bin = lowest == tl.max(bin, axis=0)
        add(table, lowest, 4 * VECTORS, tl.sum(fraction, axis=0), one_bin)
        add(table, bin, 1, fraction, ~one_bin[None, :])

    thread = tl.arange(0, THREADS)
    for first in range(program * THREADS, size - tiled, programs * THREADS):
        at = untiled(first + thread, head, tiled)
        edge_bin, edge_fraction = locate(tl.load(samples + at, at < size, other=0), bins)
        add(table, edge_bin, 1, edge_fraction, at < size)
    tl.debug_barrier()

    for first_slot in range(0, bins + 1, THREADS):
        slot = tl.minimum(first_slot + thread, bins)
        count, fractions = read_slot(table, slot)
        _, from_below = read_slot(table, tl.maximum(slot - 1, 0))
        weight = count * ONE - fractions + tl.where(slot > 0, from_below, 0)
        tl.atomic_add(sums + slot, weight, (first_slot + thread <= bins) & (weight != 0), sem="relaxed")


@triton.jit(do_not_specialize=["samples", "size", "sums", "bins"])
def bin_in_global(
    samples: tl.tensor, size: tl.int64, sums: tl.tensor, bins: tl.int32, SAMPLES: tl.constexpr
) -> None:
    # A pair of lanes adds a sample's two weights in one instruction, which mostly touches one L2 sector.
    side = tl.arange(0, 2 * SAMPLES) % 2
    at = tl.program_id(0).to(tl.int64) * SAMPLES + tl.arange(0, 2 * SAMPLES) // 2
    bin, fraction = locate(tl.load(samples + at, at < size, other=0), bins)
    weight = tl.where(at < size, tl.where(side == 0, ONE - fraction, fraction), 0).to(tl.int64)
    lowest = tl.min(bin)
    if lowest == tl.max(bin):
        below, above = tl.sum(weight * (1 - side)), tl.sum(weight * side)
        tl.atomic_add(sums + lowest, below, sem="relaxed")
        tl.atomic_add(sums + lowest + 1, above, above != 0, sem="relaxed")
    else:
        tl.atomic_add(sums + bin + side, weight, weight != 0, sem="relaxed")


@triton.jit(do_not_specialize=["sums", "bins", "weights", "rejected"])
def to_doubles(
    sums: tl.tensor, bins: tl.int32, weights: tl.tensor, rejected: tl.tensor, BLOCK: tl.constexpr
) -> None:
    bin = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(weights + bin, tl.load(sums + bin, bin < bins).to(tl.float64) * (1 / ONE), bin < bins)
    if tl.program_id(0) == 0:
        tl.store(rejected, tl.load(sums + bins) >> FRACTION_BITS)


@variant(
    "linear_binning",
    backend="cuda",
    arrays="torch",
    reproducible=True,
    tunables={"threads": [256, 512, 1024], "vectors": [4, 2], "programs": [4, 2, 1]},
)
class FixedPoint:
    def __init__(self, setup: Fields, capacity: int, resources: Resources) -> None:
        self.bins = setup.bins
        self.tiling = Tiling(resources)
        self.sums = resources.buffer(self.bins + 1, "int64")

    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        size, bins, tiling = len(data.samples), self.bins, self.tiling
        self.sums.zero_()
        if bins < SPARE.value:
            # So that no count overflows, a long input gets more programs, in whole waves. Beyond its share,
            # a program may get one tile, and less than two of the head and the tail.
            share = (1 << COUNT_BITS.value) - 3 * tiling.tile_bytes // 4
            programs = tiling.programs(4 * size)
            programs *= size // (share * programs) + 1
            bin_in_shared[(programs,)](data.samples, size, self.sums, bins, **tiling.options)
        else:
            bin_in_global[(size // 512 + 1,)](data.samples, size, self.sums, bins, SAMPLES=512)
        to_doubles[(triton.cdiv(bins, 256),)](self.sums, bins, output.bins, output.rejected, BLOCK=256)
