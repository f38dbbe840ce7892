"""Your idea, in a line

As it stands, this is a plain and correct start: atomics add each sample's two weights to the output.
"""

import triton
import triton.language as tl

from tally_variant import Fields, Resources, variant


# Your idea goes here.
@triton.jit(do_not_specialize=["size"])
def scatter(
    samples: tl.tensor,
    size: tl.int64,
    top: tl.float32,
    bins: tl.tensor,
    rejected: tl.tensor,
    BLOCK: tl.constexpr,
) -> None:
    at = tl.program_id(0).to(tl.int64) * BLOCK + tl.arange(0, BLOCK)
    sample = tl.load(samples + at, mask=at < size, other=-1)
    on_grid = (sample >= 0) & (sample <= top)  # false for NaN
    below = tl.where(on_grid, sample, 0).to(tl.int32)
    fraction = (sample - below).to(tl.float64)
    tl.atomic_add(bins + below, 1 - fraction, mask=on_grid, sem="relaxed")
    # The top point has no bin above it.
    tl.atomic_add(bins + below + 1, fraction, mask=on_grid & (fraction != 0), sem="relaxed")
    tl.atomic_add(rejected, tl.sum((~on_grid & (at < size)).to(tl.int64)), sem="relaxed")


@variant(
    "linear_binning",
    backend="cuda",
    arrays="torch",
    sums="float64",
    tunables={"tile": [1024, 256]},
)
class Mine:
    def __init__(self, setup: Fields, capacity: int, resources: Resources) -> None:
        """Untimed: allocate and build tables here."""
        self.top = float(setup.bins - 1)
        self.tile = resources.tuning("tile")

    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        """Timed: all work on the input, clearing the output included."""
        size = len(data.samples)
        output.bins.zero_()
        output.rejected.zero_()
        grid = (triton.cdiv(size, self.tile),)
        scatter[grid](data.samples, size, self.top, output.bins, output.rejected, BLOCK=self.tile)
