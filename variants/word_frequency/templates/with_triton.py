"""Your idea, in a line

As it stands, this is a plain and correct start: a kernel marks where words start and end, and PyTorch
sorts the words of each length to count them.
"""

import torch
import triton
import triton.language as tl

from tally_variant import Fields, Resources, variant
from variants.word_count.python._triton_spaces import in_space


# Your idea goes here.
@triton.jit(do_not_specialize=["size"])
def mark_edges(text: tl.tensor, size: tl.int64, edges: tl.tensor, BLOCK: tl.constexpr) -> None:
    at = tl.program_id(0).to(tl.int64) * BLOCK + tl.arange(0, BLOCK)
    tl.store(edges + at, in_space(text, size, at - 1) != in_space(text, size, at), mask=at <= size)


@variant(
    "word_frequency",
    backend="cuda",
    arrays="torch",
    uses_host=True,
    tunables={"tile": [512, 256]},
)
class Mine:
    def __init__(self, setup: Fields, capacity: int, resources: Resources) -> None:
        """Untimed: allocate and build tables here."""
        self.tile = resources.tuning("tile")

    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        """Timed: all work on the input, clearing the output included."""
        text, size = data.text, len(data.text)
        edges = text.new_empty(size + 1, dtype=torch.bool)
        mark_edges[(triton.cdiv(size + 1, self.tile),)](text, size, edges, BLOCK=self.tile)
        starts, ends = edges.nonzero().view(-1, 2).T
        lengths = ends - starts

        entries, letters = [starts.new_empty(0, 3)], [text.new_empty(0)]
        for length in lengths.unique().tolist():
            words = text.unfold(0, length, 1)[starts[lengths == length]]  # one in each row
            distinct, counts = words.unique(dim=0, return_counts=True)
            entries.append(
                torch.stack([counts, torch.zeros_like(counts), torch.full_like(counts, length)], 1)
            )
            letters.append(distinct.flatten())

        output.resize(entries=sum(map(len, entries)), letters=sum(map(len, letters)))
        output.letters.copy_(torch.cat(letters))
        _, offsets, sizes = output.entries.copy_(torch.cat(entries)).T
        offsets.copy_(sizes.cumsum(0) - sizes)
