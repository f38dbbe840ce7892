"""What the shipped matrices hold of this problem."""

import re
from itertools import product

import pytest

NAME = r"\w+/(\w+)\S*?/(\w+)\[bits=(\d+),dims=(\d),side=(\d+)\]/(\d+)/resident/"
DATASETS = ["uniform", "blob", "clumps", "sorted", "constant", "wide", "real"]
GRIDS = [(1, 4096), (1, 2**20), (2, 128), (2, 1024), (2, 4096), (3, 64), (3, 256)]


def cells_of(tally, matrix):
    """Variant, dataset, bits, dims, side and size."""
    names = tally("bench", "--problem", "grid_binning", "--matrix", matrix, "--dry-run").out
    return {(variant, dataset, *map(int, rest)) for variant, dataset, *rest in re.findall(NAME, names)}


@pytest.mark.parametrize("matrix", ["quick", "full"])
def test_every_variant_meets_every_dataset(tally, matrix):
    found = {cell[:2] for cell in cells_of(tally, matrix)}
    assert found >= set(product(tally.variants(problem="grid_binning"), DATASETS))


def test_full_has_the_gpu_champion_on_every_grid_at_1_gib(tally):
    champions = tally.variants(problem="grid_binning", backend="cuda", champion=True)
    cells = product(champions, DATASETS[:3], GRIDS)
    assert cells_of(tally, "full") >= {(name, dataset, 32, *grid, 2**30) for name, dataset, grid in cells}


def test_points_have_32_or_64_bits(tally):
    tally.rejects("bench", "--problem", "grid_binning", "--param", "bits=48", saying=["multiple of 32"])
