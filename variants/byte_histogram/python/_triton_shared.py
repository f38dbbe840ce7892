"""A table of 32-bit words in shared memory, for Triton kernels on NVIDIA GPUs.

Triton 3.6 has atomics only on global memory, so each operation here is one instruction of inline PTX. Triton
does not know of the table: call `tl.debug_barrier()` between clearing it, adding to it and reading it.
"""

import triton
import triton.language as tl


@triton.constexpr_function
def declaration(words: int) -> str:
    return f"{{ .shared .align 4 .b32 table[{words}]; mov.u32 $0, table; }}"


@triton.jit
def cleared_table(WORDS: tl.constexpr, THREADS: tl.constexpr) -> tl.tensor:
    """The address of a new table of zeros. With Triton's own shared memory it must fit in 48 KiB."""
    table = tl.inline_asm_elementwise(declaration(WORDS), "=r", [], tl.uint32, is_pure=False, pack=1)
    for first in range(0, WORDS, THREADS):
        address = table + 4 * tl.minimum(first + tl.arange(0, THREADS), WORDS - 1)
        tl.inline_asm_elementwise(
            "st.shared.u32 [$1], 0;", "=r,r", [address], tl.uint32, is_pure=False, pack=1
        )
    return table


@triton.jit
def shared_add(table: tl.tensor, index: tl.tensor, value: tl.tensor) -> tl.tensor:
    """Adds atomically, and returns the old words.

    `index` needs an element for every thread. Triton gives several threads the same element of a smaller
    tensor, and each of them would add it.
    """
    operands = [table + 4 * index, tl.cast(value, tl.uint32)]
    return tl.inline_asm_elementwise(
        "atom.shared.add.u32 $0, [$1], $2;", "=r,r,r", operands, tl.uint32, is_pure=False, pack=1
    )


@triton.jit
def shared_load(table: tl.tensor, index: tl.tensor) -> tl.tensor:
    return tl.inline_asm_elementwise(
        "ld.shared.u32 $0, [$1];", "=r,r", [table + 4 * index], tl.uint32, is_pure=False, pack=1
    )
