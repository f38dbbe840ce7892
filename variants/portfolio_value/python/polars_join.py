"""A lazy left join on the names' integers and a group_by, on all cores by Polars' streaming engine."""

import numpy as np
import polars as pl

from tally_variant import Array, Fields, Resources, variant
from variants.portfolio_value.python._batch import write_totals

SUMS = [(pl.col("weight") * pl.col(quote)).sum().alias(quote) for quote in ("price", "change")]


def by_word(names: Array) -> dict[str, Array]:
    return {f"word {number}": column for number, column in enumerate(names.T)}


@variant("portfolio_value", role="peer", sums="float64", own_threads=True)
class Join:
    def __init__(self, setup: Fields, capacity: int, resources: Resources) -> None:
        names = by_word(setup.names.reshape(-1, setup.name_words))
        self.prices = pl.LazyFrame(names | {"price": setup.quotes[:, 0], "change": setup.quotes[:, 1]})
        self.keys = list(names)

    def totals(self, names: Array, weights: Array, offsets: Array) -> Array:
        owners = np.repeat(np.arange(len(offsets) - 1, dtype=np.uint32), np.diff(offsets))
        positions = pl.LazyFrame(by_word(names) | {"weight": weights, "owner": owners})
        groups = positions.join(self.prices, on=self.keys, how="left").group_by("owner")
        held, *sums = groups.agg(*SUMS, missing=pl.col("price").null_count()).collect(engine="streaming")
        totals = np.zeros((3, len(offsets) - 1))  # an empty portfolio has no group
        totals[:, held.to_numpy()] = [column.to_numpy() for column in sums]
        return totals

    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        write_totals(np, data, output, self.totals)
