"""torch.bincount on the bytes as they are."""

import torch

from tally_variant import Fields, variant


@variant("byte_histogram", backend="cuda", arrays="torch", role="peer", reproducible=True, uses_host=True)
class Bincount:
    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        output.counts.copy_(torch.bincount(data.text, minlength=256))
