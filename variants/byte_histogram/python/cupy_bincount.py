"""cupy.bincount, which checks the range and then calls CUB."""

import cupy as cp

from tally_variant import Fields, variant


@variant("byte_histogram", backend="cuda", arrays="cupy", role="peer", reproducible=True, uses_host=True)
class Bincount:
    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        output.counts[:] = cp.bincount(data.text, minlength=256) if len(data.text) else 0
