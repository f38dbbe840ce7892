"""The lengths of a lazy group_by on the bytes, by Polars' streaming engine."""

import polars as pl

from tally_variant import Fields, variant

SLICE = 1 << 31  # Polars counts rows in 32 bits


@variant("byte_histogram", role="peer", reproducible=True, own_threads=True)
class GroupBy:
    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        output.counts[:] = 0
        for first in range(0, len(data.text), SLICE):
            rows = pl.LazyFrame({"byte": data.text[first : first + SLICE]})
            counts = rows.group_by("byte").len().collect(engine="streaming")
            output.counts[counts["byte"].to_numpy()] += counts["len"].to_numpy()
