"""Series.value_counts on Arrow strings, split with no Python object for each word."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tally_variant import Fields, variant
from variants.word_count.python._spaces import narrowed
from variants.word_frequency.python._listing import write_list


@variant("word_frequency", role="peer", reproducible=True)
class ValueCounts:
    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        ends = pa.array([0, len(data.text)], pa.int64()).buffers()[1]
        padded = np.append(
            narrowed(np, data.text), np.uint8(0)
        )  # before version 27, Arrow reads past the end
        whole = pa.LargeStringArray.from_buffers(1, ends, pa.py_buffer(padded))
        # Series.str.split needs valid UTF-8, and splits at some control characters too.
        words = pc.ascii_split_whitespace(whole).flatten().view(pa.large_binary())
        counts = pd.Series(pd.arrays.ArrowExtensionArray(words), copy=False).value_counts(sort=False)
        distinct = pa.array(counts.index.array)
        lengths = pc.binary_length(distinct).to_numpy()
        letters = np.frombuffer(distinct.buffers()[2] or b"", np.uint8, lengths.sum())
        write_list(output, counts.to_numpy()[lengths > 0], lengths[lengths > 0], letters)
