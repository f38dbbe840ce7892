"""A dict from names to quotes, and a loop over lists of positions."""

from itertools import pairwise

from peers.api import Array, Peer

PEER = Peer("python", sums="float64")
Prices = dict[bytes, tuple[float, ...]]


def as_bytes(names: Array) -> list[bytes]:
    return list(names.view(f"S{8 * names.shape[1]}")[:, 0].tolist())


def set_up(known: Array, quotes: Array) -> tuple[Prices]:
    return (dict(zip(as_bytes(known), zip(*quotes.T.tolist(), strict=True), strict=True)),)


def load(names: Array, weights: Array, offsets: Array, prices: Prices) -> tuple[object, ...]:
    return as_bytes(names), weights.tolist(), offsets.tolist(), prices


def solve(names: list[bytes], weights: list[float], offsets: list[int], prices: Prices) -> object:
    totals = []
    for first, last in pairwise(offsets):
        value, change, missing = 0.0, 0.0, 0
        for quote, weight in zip(map(prices.get, names[first:last]), weights[first:last], strict=True):
            if quote is None:
                missing += 1
            else:
                value += weight * quote[0]
                change += weight * quote[1]
        totals.append((value, change, missing))
    return tuple(zip(*totals, strict=True))
