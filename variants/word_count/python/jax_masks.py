"""The sum of word starts under jit, which XLA fuses into one reduction."""

import jax
import jax.numpy as jnp

from tally_variant import Array, Fields, variant
from variants.byte_histogram.python._buckets import bucketed
from variants.word_count.python._spaces import LEAST_LEAD, is_space, is_wide_space


def count_starts(space: Array) -> Array:
    return (jnp.pad(space[:-1], (1, 0), constant_values=True) & ~space).sum()


def unicode_spaces(text: Array) -> Array:
    padded = jnp.pad(text, 2).astype(jnp.uint32)
    codes = padded[:-2] << 16 | padded[1:-1] << 8 | padded[2:]  # from two bytes before each place
    two, three = is_wide_space(codes >> 8, 2), is_wide_space(codes, 3)
    return is_space(text) | two[2:] | two[1:-1] | three[2:] | three[1:-1] | three[:-2]


def count(text: Array) -> Array:
    narrow = text.max() < LEAST_LEAD
    return jax.lax.cond(
        narrow, lambda: count_starts(is_space(text)), lambda: count_starts(unicode_spaces(text))
    )


fused = jax.jit(count)


@variant("word_count", backend="cuda", arrays="jax", role="peer", reproducible=True)
class Masks:
    def __call__(self, data: Fields, output: Fields, stream: int) -> Array:
        return fused(bucketed(data.text, 32))
