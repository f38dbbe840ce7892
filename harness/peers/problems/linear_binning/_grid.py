"""What the peers share. Each gives rejected samples to a spare bin, so that none needs a compaction."""

from types import ModuleType

from peers.api import Array


def on_grid(xp: ModuleType, samples: Array, bins: int) -> Array:
    return xp.where((samples >= 0) & (samples <= bins - 1), samples, bins)


def combine(counts: Array, fractions: Array) -> tuple[Array, Array]:
    """The answer, from the number of samples in each interval and the sum of their fractions."""
    weights = counts[:-1] - fractions[:-1]
    weights[1:] += fractions[:-2]
    return weights, counts[-1]


def copies_for(bins: int) -> int:
    """How many copies of the bins to spread atomics over: a power of two, and few enough to stay in L2."""
    return 1 << max(0, 19 - bins.bit_length())
