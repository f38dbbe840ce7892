"""The sizes and sums of a groupby, with the intervals as a Categorical so that nothing is hashed."""

import numpy as np
import pandas as pd

from peers.api import Array, Peer
from peers.problems.linear_binning._grid import combine, on_grid

PEER = Peer("pandas", sums="float64")


def solve(samples: Array, bins: int) -> tuple[Array, Array]:
    samples = on_grid(np, samples, bins)
    floor = np.floor(samples)
    intervals = pd.Categorical.from_codes(floor.astype(np.int32), pd.RangeIndex(bins + 1), validate=False)
    groups = pd.Series(samples - floor, dtype=float).groupby(intervals, observed=False)
    return combine(groups.size().to_numpy(), groups.sum().to_numpy())
