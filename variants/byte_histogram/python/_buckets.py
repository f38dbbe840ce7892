"""Keeps down the number of shapes that JAX compiles for."""

import jax
import numpy as np

from tally_variant import Array

SMALLEST, LARGEST = 1 << 10, 1 << 18  # in items


def bucketed(items: Array, filler: float) -> Array:
    """Pads a short array to a power of two. It does so on the host, or the padding would be compiled too."""
    length = max(SMALLEST, 1 << (len(items) - 1).bit_length())
    if length == len(items) or length > LARGEST:
        return items
    padded = np.pad(np.asarray(items), (0, length - len(items)), constant_values=filler)
    return jax.device_put(padded, items.device)
