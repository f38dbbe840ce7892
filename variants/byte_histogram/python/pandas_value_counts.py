"""Series.value_counts on the bytes."""

import pandas as pd

from tally_variant import Fields, variant


@variant("byte_histogram", role="peer", reproducible=True)
class ValueCounts:
    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        counts = pd.Series(data.text, copy=False).value_counts(sort=False)
        output.counts[:] = counts.reindex(range(256), fill_value=0).to_numpy()
