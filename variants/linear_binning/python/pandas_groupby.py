"""The sizes and sums of a groupby, with the intervals as a Categorical so that nothing is hashed."""

import numpy as np
import pandas as pd

from tally_variant import Fields, variant
from variants.linear_binning.python._grid import combine, on_grid


@variant("linear_binning", role="peer", sums="float64", reproducible=True)
class GroupBy:
    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        bins = len(output.bins)
        samples = on_grid(np, data.samples, bins)
        floor = np.floor(samples)
        intervals = pd.Categorical.from_codes(floor.astype(np.int32), pd.RangeIndex(bins + 1), validate=False)
        groups = pd.Series(samples - floor, dtype=float).groupby(intervals, observed=False)
        combine(output, groups.size().to_numpy(), groups.sum().to_numpy())
