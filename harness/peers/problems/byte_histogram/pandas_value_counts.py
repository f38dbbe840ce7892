"""Series.value_counts on the bytes."""

import pandas as pd

from peers.api import Array, Peer

PEER = Peer("pandas")


def solve(text: Array) -> Array:
    counts = pd.Series(text, copy=False).value_counts(sort=False)
    return counts.reindex(range(256), fill_value=0).to_numpy()
