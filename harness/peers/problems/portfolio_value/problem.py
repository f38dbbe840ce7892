"""A peer takes the positions' names, weights and offsets, and the table's names and quotes.

A name is a row of 64-bit integers, and a quote a row of price and change. The peer returns a value, a change
and a number missing for each portfolio, as three columns.
"""

import math
from pathlib import Path
from typing import Any

import numpy as np

from peers.api import Array, Data, Difference, Params, Problem, Solver, differs


class PortfolioValue(Problem):
    suffix = ".arrays"

    def read(self, path: Path, params: Params, notes: str) -> Data:
        arrays = map_arrays(path)
        return Data(tuple(arrays[2:5]), tuple(arrays[:2]))

    def reference(self, path: Path, data: Data, solve: Solver) -> tuple[Array, Array]:
        """`generate` writes the serial reference's totals, and the sums of their terms' magnitudes."""
        totals, magnitudes = map_arrays(path)[5:]
        return np.array(totals.T, order="C"), np.array(magnitudes.T, order="C")

    def compare(self, got: Any, want: tuple[Array, Array]) -> Difference:
        totals, magnitudes = want
        got = np.asarray(got, float)
        if got.shape != totals.shape:
            return differs(f"the totals have the shape {got.shape}, want {totals.shape}")
        with np.errstate(all="ignore"):
            errors = np.where(got[:2] == totals[:2], 0, np.abs(got[:2] - totals[:2]) / magnitudes).max(0)
        errors[got[2] != totals[2]] = math.inf
        if not errors.any():
            return Difference()
        worst = errors.argmax()  # a NaN, if there is one
        shown = f"portfolio {worst} has {got[:, worst].tolist()}, want {totals[:, worst].tolist()}"
        return Difference(float(errors[worst]), shown)

    def error_limit(self, sums: str) -> float:
        return 1e-9


def map_arrays(path: Path) -> list[Array]:
    """Those of a file that holds one .npy after another."""
    arrays, raw = [], np.memmap(path, np.uint8, "r")
    with path.open("rb") as file:
        while file.tell() < len(raw):
            np.lib.format.read_magic(file)
            shape, _, kind = np.lib.format.read_array_header_1_0(file)
            arrays.append(np.ndarray(shape, kind, raw, file.tell()))
            file.seek(arrays[-1].nbytes, 1)
    return arrays


PROBLEM = PortfolioValue()
