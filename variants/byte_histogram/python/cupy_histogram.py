"""cupy.histogram with a given range, which calls CUB after no pass of its own."""

import cupy as cp

from tally_variant import Fields, variant


@variant("byte_histogram", backend="cuda", arrays="cupy", role="peer", reproducible=True)
class Histogram:
    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        output.counts[:] = cp.histogram(data.text, bins=256, range=(0, 256))[0] if len(data.text) else 0
