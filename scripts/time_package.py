#!/usr/bin/env python3
"""Times calls of the installed Python package, beside what its users would call instead.

Usage: time_package.py [numpy] [tables] [gpu]. For one thread, set OMP_NUM_THREADS=1.
"""

import importlib.util
import statistics
import sys
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import tallybench as tb

UNIT = (0.0, 1.0)
RANDOM = np.random.default_rng(0)


def show(what: str, call: Callable[[], Any], wait: Callable[[], Any] = lambda: None, calls: int = 1) -> None:
    """The median of seven batches, after one to warm up."""

    def batch() -> None:
        for _ in range(calls):
            call()
        wait()

    seconds = statistics.median(timeit.repeat(batch, number=1, repeat=8)[1:]) / calls
    print(f"{seconds * 1e6:12,.1f} us  {what}", flush=True)


def show_tiny(name: str, array_of: Callable[[Any], Any]) -> None:
    """Host time, in batches too short to fill a GPU's queue."""
    points, text, grid = array_of(RANDOM.random(100)), array_of(np.ones(100, np.uint8)), array_of(np.ones(16))
    show(f"{name}, linear_binning of 100 points", partial(tb.linear_binning, points, 16, UNIT), calls=50)
    show(f"{name}, interpolate at 100 points", partial(tb.interpolate, grid, points, UNIT), calls=50)
    show(f"{name}, byte_histogram of 100 bytes", partial(tb.byte_histogram, text), calls=50)


def time_numpy() -> None:
    show_tiny("NumPy", np.asarray)
    table, held, numbers = tb.PriceTable(list("abcdefghij"), np.ones(10)), np.arange(10), RANDOM.random(10)
    show("NumPy, value of 10 positions", partial(table.value, held, numbers), calls=50)
    show("NumPy, update of 10 prices", partial(table.update, held, numbers, numbers), calls=50)
    for shape in ((1024,), (256, 256), (1024, 1024)):
        points = RANDOM.random((10_000_000, len(shape)))
        show(f"NumPy, 10 M float64 points on {shape}", partial(tb.linear_binning, points, shape, UNIT))
        if importlib.util.find_spec("KDEpy"):
            from KDEpy.binning import linear_binning

            axes = np.meshgrid(*(np.linspace(0, 1, side) for side in shape), indexing="ij")
            show(
                "KDEpy, the same", partial(linear_binning, points, np.stack(axes, -1).reshape(-1, len(shape)))
            )


def time_tables(array_of: Callable[[Any], Any] = np.asarray, wait: Callable[[], Any] = lambda: None) -> None:
    for count in (100_000, 4_000_000):
        names = np.arange(count).astype("S8").view(np.uint8).reshape(-1, 8)
        prices, order = RANDOM.random(count), RANDOM.permutation(count)
        there = array_of(prices)
        show(f"build a table of {count:,} names", partial(tb.PriceTable, names, there))
        update = tb.PriceTable(names, there).update
        show("  update all, in order", partial(update, None, there, there), wait)
        show("  by shuffled indices", partial(update, array_of(order), there, there), wait)
        show("  by shuffled names", partial(update, array_of(names[order]), there, there), wait)
        if there is prices:
            texts = [str(index) for index in order]
            show("  by a list of shuffled names", partial(update, texts, prices, prices))
        else:
            show("  by shuffled indices from the host", partial(update, order, prices, prices), wait)


def time_gpu() -> None:
    import cupy
    import torch

    wait, on_gpu = torch.cuda.synchronize, partial(torch.tensor, device="cuda")
    show_tiny("PyTorch", on_gpu)
    show("PyTorch's own neg of 100 points", torch.rand(100, device="cuda").neg, calls=50)
    show_tiny("CuPy", cupy.asarray)
    points, grid = torch.rand(2**26, 3, device="cuda"), torch.rand(256, 256, 256, device="cuda")
    show("interpolate, 2^26 points on 256^3", partial(tb.interpolate, grid, points, UNIT), wait, 3)
    places = (2 * points.flip(1) - 1)[None, None, None]
    sample = partial(torch.nn.functional.grid_sample, grid[None, None], places, align_corners=True)
    show("grid_sample, the same", sample, wait, 3)
    points[:] = points[((points * 255).floor() @ on_gpu([2.0**16, 2**8, 1])).argsort()]
    places[:] = 2 * points.flip(1) - 1
    show("interpolate, in the order of the cells", partial(tb.interpolate, grid, points, UNIT), wait, 3)
    show("grid_sample, the same", sample, wait, 3)

    text = np.resize(np.fromfile(Path(__file__).parents[1] / "datasets/cache/bible_kjv.txt", np.uint8), 2**30)
    show("word_count, 1 GiB from the host", partial(tb.word_count, text, device="cuda"))
    show("word_count, 1 GiB, waited for", partial(tb.word_count, on_gpu(text)))
    show("word_frequency, 1 GiB, the top 10", partial(tb.word_frequency, on_gpu(text), 10), calls=5)
    show("  folded and stripped", partial(tb.word_frequency, on_gpu(text), 10, True, True), calls=5)
    time_tables(on_gpu, wait)


if __name__ == "__main__":
    for part in sys.argv[1:] or ["numpy", "tables"]:
        {"numpy": time_numpy, "tables": time_tables, "gpu": time_gpu}[part]()
