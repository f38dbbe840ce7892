"""The sum of word starts, fused into one reduction by torch.compile."""

import torch

from tally_variant import Array, Fields, Resources, variant
from variants.word_count.python._compiling import TYPICAL_BYTES, compiled
from variants.word_count.python._spaces import is_space, narrowed


def count(text: Array) -> Array:
    return (is_space(text[:-1]) & ~is_space(text[1:])).sum() + (~is_space(text[:1])).sum()


fused = compiled(count)


@variant("word_count", backend="cuda", arrays="torch", role="peer", reproducible=True, uses_host=True)
class Compiled:
    def __init__(self, setup: Fields, capacity: int, resources: Resources) -> None:
        fused(torch.zeros(TYPICAL_BYTES, dtype=torch.uint8, device="cuda"))

    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        text = narrowed(torch, data.text)
        output.words.copy_((fused if len(text) > 2 else count)(text))  # each tiny length would be compiled
