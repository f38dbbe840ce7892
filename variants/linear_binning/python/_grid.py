"""What the peers share. Each gives rejected samples to a spare bin, so that none needs a compaction."""

from collections.abc import Iterator
from types import ModuleType

import numpy as np

from tally_variant import Array, Fields

# Starts CuPy's kernels. They flush subnormal floats to zero, so the test is on the sample's bits.
SPLIT = """unsigned bits = __float_as_uint(sample);
float x = bits <= __float_as_uint(bins - 1.0F) || bits == 1U << 31 ? sample : bins;
fraction = x - int(x);"""


def on_grid(xp: ModuleType, samples: Array, bins: int) -> Array:
    return xp.where((samples >= 0) & (samples <= bins - 1), samples, bins)


def blocks_on_grid(samples: Array, bins: int, length: int) -> Iterator[Array]:
    """With NumPy."""
    for first in range(0, len(samples), length):
        block = samples[first : first + length]
        yield block if block.min() >= 0 and block.max() <= bins - 1 else on_grid(np, block, bins)


def combine(output: Fields, counts: Array, fractions: Array) -> None:
    """Writes the answer, from the number of samples in each interval and the sum of their fractions."""
    output.bins[:] = counts[:-1] - fractions[:-1]
    output.bins[1:] += fractions[:-2]
    output.rejected[:] = counts[-1:]


def copies_for(bins: int) -> int:
    """How many copies of the bins to spread atomics over: a power of two, and few enough to stay in L2."""
    return 1 << max(0, 19 - bins.bit_length())
