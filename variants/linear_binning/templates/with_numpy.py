"""Your idea, in a line

As it stands, this is a plain and correct start: `bincount` sums the samples' two weights by bin.
"""

import numpy as np

from tally_variant import Fields, Resources, variant


@variant("linear_binning", sums="float64")
class Mine:
    def __init__(self, setup: Fields, capacity: int, resources: Resources) -> None:
        """Untimed: allocate and build tables here."""
        self.bins = setup.bins

    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        """Timed: all work on the input, clearing the output included. Your idea goes here."""
        on_grid = (data.samples >= 0) & (data.samples <= self.bins - 1)  # false for NaN
        samples = data.samples[on_grid].astype(np.float64)
        below = samples.astype(np.int64)
        fractions = samples - below
        output.bins[:] = np.bincount(below, 1 - fractions, self.bins)
        output.bins[1:] += np.bincount(below, fractions, self.bins)[:-1]  # the top point has no bin above it
        output.rejected[0] = len(data.samples) - len(samples)
