"""Words gathered into 64-bit integers, sorted, and counted in runs."""

import numpy as np

from tally_variant import Array, Fields, variant
from variants.word_count.python._spaces import is_space, narrowed
from variants.word_frequency.python._sorting import SPACES, Table, by_width, count_rows, write_tables

MASKS = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)


@variant("word_frequency", role="peer", reproducible=True)
class Sort:
    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        padded = np.pad(narrowed(np, data.text), (1, 8), constant_values=32)
        space = is_space(padded)
        edges = np.flatnonzero(space[1:] != space[:-1])
        eights = np.ndarray(len(data.text) + 1, np.uint64, padded, offset=1, strides=(1,))

        def count(starts: Array, lengths: Array, columns: int) -> Table:
            if columns > 1:
                steps = np.arange(0, 8 * columns, 8)[:, None]
                starts, lengths = np.minimum(starts + steps, len(data.text)), lengths - steps
            keys = eights[starts]
            keys ^= SPACES
            keys &= MASKS.take(lengths, mode="clip")
            rows, counts = count_rows(np, keys.reshape(columns, -1))
            return rows ^ SPACES, counts

        write_tables(np, output, by_width(edges[::2], edges[1::2] - edges[::2], count))
