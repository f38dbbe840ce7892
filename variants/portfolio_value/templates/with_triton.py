"""Your idea, in a line

As it stands, this is a plain and correct start: each program sums one portfolio, and finds its names in
the sorted table by binary search.
"""

import numpy as np
import torch
import triton
import triton.language as tl

from tally_variant import Fields, Resources, variant


@triton.jit
def compare(names: tl.tensor, rows: tl.tensor, mask: tl.tensor, WORDS: tl.constexpr) -> tl.tensor:
    """-1, 0 or 1 for a name that sorts before, with or after a row of the table, and -1 outside the mask."""
    order = tl.where(mask, 0, -1)
    for k in tl.static_range(WORDS):
        name, row = tl.load(names + k, mask=mask), tl.load(rows + k, mask=mask)
        order = tl.where((order == 0) & (name != row), tl.where(name < row, -1, 1), order)
    return order


# Your idea goes here.
@triton.jit(do_not_specialize=["size", "first_position", "rows"])
def total(
    names: tl.tensor,
    weights: tl.tensor,
    size: tl.int64,
    offsets: tl.tensor,
    first_position: tl.int64,
    table: tl.tensor,
    quotes: tl.tensor,
    rows: tl.int32,
    totals: tl.tensor,
    WORDS: tl.constexpr,
    BLOCK: tl.constexpr,
) -> None:
    portfolio = tl.program_id(0).to(tl.int64)
    # The batch may be a slice of a longer one, whose offsets it keeps.
    start = tl.maximum(tl.load(offsets + portfolio) - first_position, 0)
    end = tl.minimum(tl.load(offsets + portfolio + 1) - first_position, size)
    value, change = tl.zeros([BLOCK], tl.float64), tl.zeros([BLOCK], tl.float64)
    missing = tl.zeros([BLOCK], tl.int64)
    for first in range(start, end, BLOCK):
        at = first + tl.arange(0, BLOCK)
        row, span = tl.zeros([BLOCK], tl.int32), rows  # if the table has the name, it is in [row, row + span)
        while span > 1:
            middle = row + span // 2
            row = tl.where(
                compare(names + at * WORDS, table + middle * WORDS, at < end, WORDS) < 0, row, middle
            )
            span -= span // 2
        found = compare(names + at * WORDS, table + row * WORDS, (at < end) & (row < rows), WORDS) == 0
        weight = tl.load(weights + at, mask=found, other=0)
        value += weight * tl.load(quotes + 2 * row, mask=found, other=0)
        change += weight * tl.load(quotes + 2 * row + 1, mask=found, other=0)
        missing += ((at < end) & ~found).to(tl.int64)
    tl.store(totals + 3 * portfolio, tl.sum(value))
    tl.store(totals + 3 * portfolio + 1, tl.sum(change))
    tl.store(totals + 3 * portfolio + 2, tl.sum(missing).to(tl.float64, bitcast=True))


@variant(
    "portfolio_value",
    backend="cuda",
    arrays="torch",
    sums="float64",
    tunables={"tile": [128, 256]},
)
class Mine:
    def __init__(self, setup: Fields, capacity: int, resources: Resources) -> None:
        """Untimed: allocate and build tables here."""
        names = setup.names.reshape(-1, setup.name_words)
        order = np.lexsort(names.T[::-1])  # by the first word first
        self.table = torch.tensor(names[order], device="cuda")
        self.quotes = torch.tensor(setup.quotes[order], device="cuda")
        self.tile = resources.tuning("tile")

    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        """Timed: all work on the input, clearing the output included."""
        portfolios = max(len(data.offsets) - 1, 0)
        output.resize(totals=portfolios)
        batch = data.names, data.weights, len(data.weights), data.offsets, data.first_position
        rows, words = self.table.shape
        total[(portfolios,)](
            *batch, self.table, self.quotes, rows, output.totals, WORDS=words, BLOCK=self.tile
        )
