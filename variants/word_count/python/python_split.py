"""len(bytes.split()), a block at a time."""

from tally_variant import Fields, variant
from variants.word_count.python._spaces import blocks, narrowed_bytes


@variant("word_count", arrays="python", role="peer", reproducible=True)
class Split:
    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        output.words[0] = sum(len(narrowed_bytes(block).split()) for block in blocks(data.text))
