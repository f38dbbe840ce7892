"""What peers and problems are written against.

A peer is a module. The first line of its docstring is its summary, and it has these members:

    PEER = Peer(...)           with literal arguments, since it is read without importing the library
    solve(*columns, *setup)    timed: all the work on the input
    set_up(*setup)             optional and untimed; it never sees the input, and returns another setup
    load(*columns, *setup)     optional and untimed; it puts the input in the form that the library keeps
                               data in, and returns the arguments of `solve`
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np

Array = Any  # of NumPy, CuPy or PyTorch
Params = Mapping[str, int | str]
Solver = Callable[..., Any]  # from further flags of `tally solve` to its answer for the input's file


@dataclass(frozen=True)
class Peer:
    library: str  # a module, "python", or the program of a command
    sums: Literal["exact", "float32", "float64"] = "exact"
    synchronises: bool = False  # on a GPU, the host waits for the device during the call
    compiled: bool = False  # by torch.compile, which takes so long that it must be asked for
    reproducible: bool = True
    threaded: bool = False
    command: bool = False  # a whole process on a file
    ours: bool = False  # not a peer, but what commands are compared with


class Unavailable(Exception):
    """The cell is skipped, for the reason in the message."""


@dataclass(frozen=True)
class Data:
    columns: tuple[Array, ...]
    setup: tuple[Any, ...] = ()  # arrays and bytes are tables, which the checksum covers


@dataclass(frozen=True)
class Difference:
    error: float = 0
    where: str = ""
    float32_explains: bool = False


def differs(where: str) -> Difference:
    return Difference(math.inf, where)


class Problem(ABC):
    """The defaults suit a text whose answer is one number."""

    suffix = ".txt"  # of the file that `tally generate` writes
    real_datasets: tuple[str, ...] = ("bible", "dictionary")
    cited_size: int | None = None  # a size that slow peers are given the time for
    large_reference = "champion"  # the variant that solves what `serial` would take too long for

    def read(self, path: Path, params: Params, notes: str) -> Data:
        """Maps the file. `notes` is what `tally generate` said."""
        return Data((np.memmap(path, np.uint8, "r"),))

    @abstractmethod
    def reference(self, path: Path, data: Data, solve: Solver) -> Any: ...

    def compare(self, got: Any, want: Any) -> Difference:
        return Difference() if got == want else differs(f"the answer is {got}, want {want}")

    def error_limit(self, sums: str) -> float:
        return 0

    def counted(self, data: Data, want: Any) -> tuple[int, int]:
        """The bytes and the items that throughput counts."""
        return sum(column.nbytes for column in data.columns), len(data.columns[0])
