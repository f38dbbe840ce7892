"""A peer takes the text, and returns 256 counts."""

from pathlib import Path

import numpy as np

from peers.api import Array, Data, Difference, Problem, Solver, differs


class ByteHistogram(Problem):
    def reference(self, path: Path, data: Data, solve: Solver) -> Array:
        return np.array(solve()["counts"])

    def compare(self, got: Array, want: Array) -> Difference:
        if np.shape(got) != want.shape:
            return differs(f"the counts have the shape {np.shape(got)}, want {want.shape}")
        for byte in np.flatnonzero(got != want):
            return differs(f"byte {byte} is counted {got[byte]} times, want {want[byte]}")
        return Difference()


PROBLEM = ByteHistogram()
