"""Array.at[].add of both weights into many copies of the bins, fused with the arithmetic by jit."""

import jax
import jax.numpy as jnp

from tally_variant import Array, Fields, Resources, variant
from variants.byte_histogram.python._buckets import bucketed
from variants.linear_binning.python._grid import copies_for


def weights_of(samples: Array, padding: int, bins: int) -> tuple[Array, Array]:
    bits = samples.view(jnp.uint32)  # XLA may flush a negative subnormal to zero
    samples = jnp.where((samples <= bins - 1) & (bits <= 1 << 31), samples, bins)
    copies, width = copies_for(bins), bins + 2
    slots = jnp.arange(len(samples)) % copies * width + samples.astype(jnp.int64)
    fractions = (samples - jnp.floor(samples)).astype(jnp.float64)
    sums = jnp.zeros(copies * width).at[slots].add(1 - fractions).at[slots + 1].add(fractions)
    weights = sums.reshape(copies, width).sum(0)
    return weights[:bins], weights[bins].astype(jnp.int64) - padding


fused = jax.jit(weights_of, static_argnames="bins")


@variant("linear_binning", backend="cuda", arrays="jax", role="peer", sums="float64")
class ScatterAdd:
    def __init__(self, setup: Fields, capacity: int, resources: Resources) -> None:
        self.bins = setup.bins

    def __call__(self, data: Fields, output: Fields, stream: int) -> Array:
        samples = bucketed(data.samples, -1)
        return fused(samples, len(samples) - len(data.samples), self.bins)
