"""Your idea, in a line

As it stands, this is a plain and correct start: a binary search finds each name in the sorted table, and
`reduceat` sums by portfolio.
"""

import numpy as np

from tally_variant import Fields, Resources, variant


@variant("portfolio_value", sums="float64")
class Mine:
    def __init__(self, setup: Fields, capacity: int, resources: Resources) -> None:
        """Untimed: allocate and build tables here."""
        names = setup.names.view(f"S{8 * setup.name_words}")
        order = np.argsort(names)
        self.names, self.quotes = names[order], setup.quotes[order]

    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        """Timed: all work on the input, clearing the output included. Your idea goes here."""
        names = data.names.view(self.names.dtype)
        rows = np.searchsorted(self.names, names)
        found = rows < len(self.names)
        found[found] = self.names[rows[found]] == names[found]
        terms = np.zeros((2, len(names)))
        terms[:, found] = self.quotes[rows[found]].T * data.weights[found]

        # The batch may be a slice of a longer one, whose offsets it keeps.
        bounds = np.clip(data.offsets - data.first_position, 0, len(names))
        filled = np.diff(bounds) > 0  # reduceat cannot give an empty sum
        starts = bounds[:-1][filled]
        output.resize(totals=len(filled))
        output.totals[:] = 0
        output.totals[filled, :2] = np.add.reduceat(terms, starts, axis=1).T
        output.totals.view(np.int64)[filled, 2] = np.add.reduceat(~found, starts, dtype=np.int64)
