"""What a Python variant imports. docs/python-variants.md is the manual.

    @variant("word_count")
    class Mine:
        def __init__(self, setup, capacity, resources): ...   # optional and untimed; may raise Refusal
        def __call__(self, data, output, stream): ...         # timed: all the work

`setup`, `data` and `output` have the fields that the problem's contract.hpp names.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol, TypeVar

Array = Any  # of the kind that the variant declares
Fields = Any  # a setup, an input or an output
Class = TypeVar("Class", bound=type)


class Refusal(Exception):
    """The variant does not take this shape or input. The cell is skipped, with the message."""


class Resources(Protocol):
    threads: int
    multiprocessors: int  # 0 on the CPU

    def tuning(self, name: str) -> int: ...

    def buffer(self, count: int, dtype: str) -> Array:
        """Guarded and uninitialised scratch memory, of a NumPy type such as "int64"."""


@dataclass(frozen=True)
class variant:
    """Declares the file's variant. The arguments are literals, read without running the file."""

    problem: str
    backend: Literal["cpu", "cuda"] = "cpu"
    # The kind of array to hand over. The default is NumPy's on the CPU, and a DeviceArray on the GPU.
    arrays: Literal["dlpack", "torch", "cupy", "jax", "python", "file"] = "dlpack"
    library: str = ""  # what is being timed; default: the first import besides NumPy. For "file", the program
    summary: str = ""  # default: the first line of the file's docstring
    sums: Literal["exact", "float32", "float64"] = "exact"
    role: Literal["rival", "peer"] = "rival"
    reproducible: bool = False
    threaded: bool = False
    own_threads: bool = False  # its library takes every core, whatever `resources.threads` says
    uses_host: bool = False  # implied if __call__ returns its output
    own_transfers: bool = False
    refuses: str = ""
    tunables: Mapping[str, Sequence[int]] = field(default_factory=dict)  # the first value is the default

    def __call__(self, solver: Class) -> Class:
        solver.tally_traits = self  # type: ignore[attr-defined]
        return solver
