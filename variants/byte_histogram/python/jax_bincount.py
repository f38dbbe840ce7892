"""jax.numpy.bincount under jit, into many copies of the counts so that its atomics seldom meet."""

import jax
import jax.numpy as jnp

from tally_variant import Array, Fields, variant
from variants.byte_histogram.python._buckets import bucketed

COPIES = 1024  # 2 MiB, which stay in L2


def count(text: Array, padding: int) -> Array:
    slots = jnp.arange(len(text)) % COPIES * 256 + text
    return jnp.bincount(slots, length=COPIES * 256).reshape(COPIES, 256).sum(0).at[0].add(-padding)


fused = jax.jit(count)


@variant("byte_histogram", backend="cuda", arrays="jax", role="peer", reproducible=True)
class Bincount:
    def __call__(self, data: Fields, output: Fields, stream: int) -> Array:
        text = bucketed(data.text, 0)
        return fused(text, len(text) - len(data.text))
