"""Tallybench's champions for NumPy, PyTorch, CuPy and JAX. An array is worked on where it is."""

from tallybench._grids import interpolate, linear_binning
from tallybench._prices import PriceTable, Totals
from tallybench._texts import byte_histogram, find_first, word_count, word_frequency

__all__ = [
    "PriceTable",
    "Totals",
    "byte_histogram",
    "find_first",
    "interpolate",
    "linear_binning",
    "word_count",
    "word_frequency",
]
