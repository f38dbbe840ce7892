"""A dict from names to quotes, and a loop over lists of positions."""

from itertools import pairwise
from typing import Any

from tally_variant import Fields, Resources, variant


def keys_of(names: list[int], words: int) -> list[Any]:
    return names if words == 1 else list(zip(*[iter(names)] * words, strict=True))


@variant("portfolio_value", arrays="python", role="peer", sums="float64", reproducible=True)
class Dict:
    def __init__(self, setup: Fields, capacity: int, resources: Resources) -> None:
        self.words, quotes = setup.name_words, zip(*setup.quotes.T.tolist(), strict=True)
        self.prices = dict(zip(keys_of(setup.names.tolist(), self.words), quotes, strict=True))

    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        names, weights, totals = keys_of(data.names, self.words), data.weights, []
        for first, last in pairwise(max(offset - data.first_position, 0) for offset in data.offsets):
            value, change, missing = 0.0, 0.0, 0
            for quote, weight in zip(
                map(self.prices.get, names[first:last]), weights[first:last], strict=True
            ):
                if quote is None:
                    missing += 1
                else:
                    value += weight * quote[0]
                    change += weight * quote[1]
            totals.append((value, change, missing))
        output.resize(totals=len(totals))
        output.totals.view("f8, f8, i8")[:, 0] = totals
