"""Cuts an array into a head, whole tiles that start at a multiple of 16 bytes, and a tail.

Triton makes 16-byte loads only where it can prove the alignment and no mask ends within a vector. So a kernel
reads the tiles without a mask, and the rest one element at a time. It then compiles once for all inputs.
"""

import triton
import triton.language as tl

from tally_variant import Resources


class Tiling:
    """A persistent grid, from the tunables `threads`, `vectors` (16-byte loads per thread and tile)
    and `programs` (per multiprocessor)."""

    def __init__(self, resources: Resources) -> None:
        threads, vectors, programs = map(resources.tuning, ("threads", "vectors", "programs"))
        self.tile_bytes = 16 * vectors * threads
        self.resident = programs * resources.multiprocessors
        # The programs must share a multiprocessor's 65,536 registers, or some would wait for a second wave.
        registers = min(max(65536 // (threads * programs) // 8 * 8, 32), 128)
        self.options = {
            "THREADS": threads,
            "VECTORS": vectors,
            "num_warps": threads // 32,
            "maxnreg": registers,
        }

    def programs(self, size_bytes: int) -> int:
        return min(self.resident, size_bytes // self.tile_bytes + 1)


@triton.jit
def split(
    array: tl.tensor, size: tl.tensor, TILE: tl.constexpr, MARGIN: tl.constexpr = 0
) -> tuple[tl.tensor, tl.tensor]:
    """The lengths of the head and of all the tiles. The head is at least MARGIN, even in a shorter array."""
    width: tl.constexpr = array.dtype.element_ty.primitive_bitwidth // 8
    head = MARGIN + (-(array + MARGIN).to(tl.int64) & 15) // width
    return head, tl.maximum(size - head, 0) // TILE * TILE


@triton.jit
def aligned(pointer: tl.tensor, TYPE: tl.constexpr) -> tl.tensor:
    """The first tile's address, as a pointer to TYPE that Triton knows to be aligned."""
    return tl.multiple_of(pointer.to(tl.int64).to(tl.pointer_type(TYPE)), 16)


@triton.jit
def untiled(index: tl.tensor, head: tl.tensor, tiled: tl.tensor) -> tl.tensor:
    """The place in the array of each element of the head and the tail, taken as one sequence."""
    return tl.where(index < head, index, index + tiled)
