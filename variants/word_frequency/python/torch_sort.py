"""Words gathered into 64-bit integers, and counted by torch.unique or by sorting a column at a time."""

import torch

from tally_variant import Array, Fields, Resources, variant
from variants.word_count.python._spaces import is_space, narrowed
from variants.word_frequency.python._sorting import SPACES, Table, by_width, deciding, write_tables


def count_columns(keys: Array) -> Table:
    first, *others = deciding(keys)
    order = first.argsort()
    for row in others:
        order = order[row[order].argsort(stable=True)]
    keys = keys[:, order]
    changes = torch.nn.functional.pad((keys[:, 1:] != keys[:, :-1]).any(0), (1, 1), value=True)
    firsts = torch.nonzero(changes)[:, 0]
    return keys[:, firsts[:-1]].T.contiguous() ^ SPACES, firsts.diff()


@variant("word_frequency", backend="cuda", arrays="torch", role="peer", reproducible=True, uses_host=True)
class Sort:
    def __init__(self, setup: Fields, capacity: int, resources: Resources) -> None:
        self.masks = torch.tensor([(1 << 8 * count) - 1 for count in range(8)] + [-1], device="cuda")

    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        padded = torch.nn.functional.pad(narrowed(torch, data.text), (1, 8), value=32)
        space = is_space(padded)
        edges = torch.nonzero(space[1:] != space[:-1])[:, 0]
        eights = padded[1:].unfold(0, 8, 1)

        def count(starts: Array, lengths: Array, columns: int) -> Table:
            if columns > 1:
                steps = torch.arange(0, 8 * columns, 8, device="cuda")[:, None]
                starts, lengths = (starts + steps).clamp_(max=len(data.text)), (lengths - steps).clamp_(0, 8)
            keys = (
                eights[starts]
                .view(torch.int64)[..., 0]
                .bitwise_xor_(SPACES)
                .bitwise_and_(self.masks[lengths])
            )
            if columns > 1:
                return count_columns(keys)
            words, counts = torch.unique(keys, return_counts=True)
            return words[:, None] ^ SPACES, counts

        write_tables(torch, output, by_width(edges[::2], edges[1::2] - edges[::2], count))
