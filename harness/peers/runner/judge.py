"""Checks every call of a cell, outside the clock."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from peers.api import Problem
from peers.runner.errors import Wrong


class Judge:
    """An output that equals the last is not compared with the reference again."""

    def __init__(self, problem: Problem, want: Any, sums: str) -> None:
        self.problem, self.want, self.sums = problem, want, sums
        self.limit = problem.error_limit(sums)
        self.calls = 0
        self.worst = 0.0
        self.varied = False
        self.last: Any = None

    def check(self, output: Any) -> None:
        self.calls += 1
        if self.calls > 1 and _same(output, self.last):
            return
        self.varied = self.calls > 1
        difference = self.problem.compare(output, self.want)
        excused = self.sums == "float32" and difference.float32_explains
        if not (difference.error <= self.limit or excused):
            raise Wrong(f"call {self.calls}: {difference.where}")
        self.worst = max(self.worst, difference.error)
        self.last = output


def _same(a: Any, b: Any) -> bool:
    """False for one mutable object, which may have changed since it was checked."""
    if isinstance(a, tuple | list):
        return type(a) is type(b) and len(a) == len(b) and all(map(_same, a, b))
    if isinstance(a, Mapping):
        return a is not b and isinstance(b, Mapping) and a.items() == b.items()
    if isinstance(a, np.ndarray):
        return not np.may_share_memory(a, b) and np.array_equal(a, b)
    return type(a) is type(b) and isinstance(a, int | float | np.number | None) and bool(a == b)
