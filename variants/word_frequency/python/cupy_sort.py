"""Words gathered into 64-bit integers, sorted, and counted in runs."""

import cupy as cp

from tally_variant import Array, Fields, variant
from variants.word_count.python._spaces import IS_SPACE, narrowed
from variants.word_frequency.python._sorting import SPACES, Table, by_width, count_rows, write_tables

mark_edges = cp.ElementwiseKernel(
    "uint8 before, uint8 here",
    "bool edge",
    f"edge = {IS_SPACE.format('before')} != {IS_SPACE.format('here')}",
    "mark_edges",
)
# A word's eight bytes from `step` on, out of the two aligned integers that hold them.
gather = cp.ElementwiseKernel(
    "raw uint64 text, int64 start, int64 length, int64 step",
    "uint64 key",
    f"""long long left = length - step, at = left > 0 ? start + step : 0;
    unsigned long long bytes = text[at / 8] >> at % 8 * 8 | text[at / 8 + 1] << 1 << (63 - at % 8 * 8);
    unsigned long long mask = left >= 8 ? ~0ULL : left > 0 ? (1ULL << 8 * left) - 1 : 0;
    key = (bytes & mask) | ({SPACES}ULL & ~mask)""",
    "gather_eight",
)


@variant("word_frequency", backend="cuda", arrays="cupy", role="peer", reproducible=True, uses_host=True)
class Sort:
    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        padded = cp.full(len(data.text) // 8 * 8 + 24, 32, cp.uint8)
        padded[8 : 8 + len(data.text)] = narrowed(cp, data.text)
        edges = cp.flatnonzero(mark_edges(padded[7:-1], padded[8:]))
        integers = padded[8:].view(cp.uint64)

        def count(starts: Array, lengths: Array, columns: int) -> Table:
            return count_rows(cp, gather(integers, starts, lengths, cp.arange(0, 8 * columns, 8)[:, None]))

        write_tables(cp, output, by_width(edges[::2], edges[1::2] - edges[::2], count))
