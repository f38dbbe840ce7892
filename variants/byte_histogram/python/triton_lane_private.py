"""Triton: a table for each lane in shared memory, through inline PTX

The idea of lane_private.cu: 32 interleaved tables, so that all of a lane's counters lie in one bank. It costs
one shared atomic per byte. Triton's own `tl.histogram` takes warp ballots instead, at about 65 instructions
per byte in version 3.6.
"""

import triton
import triton.language as tl

from tally_variant import Fields, Resources, variant
from variants.byte_histogram.python._triton_shared import cleared_table, shared_add, shared_load
from variants.byte_histogram.python._triton_tiles import Tiling, aligned, split, untiled


# Each table gets a 32nd of a program's bytes, so a counter holds a text of 2^37 bytes for every program.
@triton.jit(do_not_specialize=["text", "size", "counts"])
def count(
    text: tl.tensor, size: tl.int64, counts: tl.tensor, THREADS: tl.constexpr, VECTORS: tl.constexpr
) -> None:
    table = cleared_table(256 * 32, THREADS)
    tl.debug_barrier()

    program, programs = tl.program_id(0).to(tl.int64), tl.num_programs(0).to(tl.int64)
    WORDS: tl.constexpr = 4 * VECTORS * THREADS
    head, tiled = split(text, size, 4 * WORDS)
    body = aligned(text + head, tl.uint32)
    # Triton gives each lane four consecutive words. Any other layout would be slower, but still right.
    lane_table = table + tl.arange(0, WORDS) // 4 % 32 * 4
    for tile in range(program, tiled // (4 * WORDS), programs):
        words = tl.load(body + tile * WORDS + tl.arange(0, WORDS))
        for shift in tl.static_range(0, 32, 8):
            shared_add(lane_table, (words >> shift & 255) * 32, 1)

    thread = tl.arange(0, THREADS)
    for first in range(program * THREADS, size - tiled, programs * THREADS):
        at = untiled(first + thread, head, tiled)
        byte = tl.load(text + at, at < size, other=0).to(tl.int32)
        shared_add(table, byte * 32 + thread % 32, at < size)
    tl.debug_barrier()

    value = tl.arange(0, 256)
    totals = tl.sum(shared_load(table, value[:, None] * 32 + tl.arange(0, 32)).to(tl.int64), axis=1)
    tl.atomic_add(counts + value, totals, totals != 0, sem="relaxed")


@variant(
    "byte_histogram",
    backend="cuda",
    arrays="torch",
    reproducible=True,
    tunables={"threads": [1024, 512], "vectors": [4, 2], "programs": [1, 2]},
)
class LanePrivate:
    def __init__(self, setup: Fields, capacity: int, resources: Resources) -> None:
        self.tiling = Tiling(resources)

    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        size = len(data.text)
        output.counts.zero_()
        count[(self.tiling.programs(size),)](data.text, size, output.counts, **self.tiling.options)
