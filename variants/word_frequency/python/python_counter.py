"""collections.Counter of bytes.split(), a block at a time."""

from collections import Counter

import numpy as np

from tally_variant import Fields, variant
from variants.word_count.python._spaces import blocks, narrowed_bytes
from variants.word_frequency.python._listing import write_list


@variant("word_frequency", arrays="python", library="python", role="peer", reproducible=True)
class Count:
    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        words: Counter[bytes] = Counter()
        for block in blocks(data.text):
            words.update(narrowed_bytes(block).split())
        counts, lengths = (np.fromiter(column, np.int64) for column in (words.values(), map(len, words)))
        write_list(output, counts, lengths, np.frombuffer(b"".join(words), np.uint8))
