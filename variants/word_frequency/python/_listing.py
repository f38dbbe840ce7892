"""Writes counted words as the contract's list."""

from tally_variant import Array, Fields


def write_list(output: Fields, counts: Array, lengths: Array, letters: Array) -> None:
    """`letters` has the words one after another. With NumPy, CuPy or PyTorch."""
    output.resize(entries=len(counts), letters=len(letters))
    output.entries[:, 0] = counts
    output.entries[:, 1] = lengths.cumsum(0) - lengths
    output.entries[:, 2] = lengths
    output.letters[:] = letters
