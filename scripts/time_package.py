#!/usr/bin/env python3
"""Times calls of the installed Python package, beside what its users would call instead."""

import importlib.util
import os
import statistics
import timeit
from collections.abc import Callable
from functools import partial
from typing import Any

os.environ["OMP_NUM_THREADS"] = "1"  # before OpenMP is loaded

import numpy as np

import tallybench as tb

UNIT = (0.0, 1.0)


def show(what: str, call: Callable[[], Any], wait: Callable[[], Any] = lambda: None, calls: int = 1) -> None:
    """The median of seven batches, after one to warm up."""

    def batch() -> None:
        for _ in range(calls):
            call()
        wait()

    seconds = statistics.median(timeit.repeat(batch, number=1, repeat=8)[1:]) / calls
    print(f"{seconds * 1e6:12,.1f} us  {what}", flush=True)


def on_the_cpu() -> None:
    random = np.random.default_rng(0)
    show("NumPy, 100 points", partial(tb.linear_binning, random.random(100), 16, UNIT), calls=2000)
    for shape in ((1024,), (256, 256)):
        points = random.random((10_000_000, len(shape)))
        show(f"NumPy, 10 M float64 points on {shape}", partial(tb.linear_binning, points, shape, UNIT))
        if importlib.util.find_spec("KDEpy"):
            from KDEpy.binning import linear_binning

            axes = np.meshgrid(*(np.linspace(0, 1, side) for side in shape), indexing="ij")
            show(
                "KDEpy, the same", partial(linear_binning, points, np.stack(axes, -1).reshape(-1, len(shape)))
            )


def on_the_gpu() -> None:
    import cupy
    import torch

    wait = torch.cuda.synchronize
    tiny = torch.rand(100, device="cuda")
    show("PyTorch, 100 points", partial(tb.linear_binning, tiny, 16, UNIT), wait, 2000)
    columns = torch.rand(4, 2**26, device="cuda")
    samples = torch.rand(2**28, device="cuda") * 4000
    for name, view in (("PyTorch", torch.as_tensor), ("CuPy", cupy.from_dlpack)):
        rows = view(columns).T
        show(
            f"{name}, 1 GiB on 256^3",
            partial(tb.linear_binning, rows[:, :3], 256, UNIT, rows[:, 3]),
            wait,
            10,
        )
        show(
            f"{name}, 1 GiB on 4001 bins",
            partial(tb.linear_binning, view(samples), 4001, (0, 4000)),
            wait,
            10,
        )
    points = columns[:3].T.contiguous()
    grid = torch.rand(256, 256, 256, device="cuda")
    show("interpolate, 2^26 points on 256^3", partial(tb.interpolate, grid, points, UNIT), wait, 3)
    places = (2 * points.flip(1) - 1)[None, None, None]
    sample = partial(torch.nn.functional.grid_sample, grid[None, None], places, align_corners=True)
    show("grid_sample, the same", sample, wait, 3)


if __name__ == "__main__":
    if importlib.util.find_spec("cupy"):
        on_the_gpu()
    on_the_cpu()
