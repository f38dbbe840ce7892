"""Your idea, in a line

As it stands, this is a plain and correct start: a `Counter` counts the words, and NumPy lays out the
list.
"""

import re
from collections import Counter

import numpy as np

from tally_variant import Fields, variant

# The multi-byte characters of Unicode's White_Space. `bytes.split` knows the others.
WIDE_SPACE = re.compile(
    rb"\xc2[\x85\xa0]|\xe1\x9a\x80|\xe2\x80[\x80-\x8a\xa8\xa9\xaf]|\xe2\x81\x9f|\xe3\x80\x80"
)


@variant("word_frequency")
class Mine:
    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        """Timed: all work on the input, clearing the output included. Your idea goes here."""
        counts = Counter(WIDE_SPACE.sub(b" ", data.text.tobytes()).split())
        lengths = np.array([len(word) for word in counts], np.int64)
        output.resize(entries=len(counts), letters=int(lengths.sum()))
        output.entries[:, 0] = list(counts.values())
        output.entries[:, 1] = lengths.cumsum() - lengths  # where each word starts in `letters`
        output.entries[:, 2] = lengths
        output.letters[:] = np.frombuffer(b"".join(counts), np.uint8)
