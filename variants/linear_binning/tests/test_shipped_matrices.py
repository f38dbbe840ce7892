"""What `quick` and `full` hold for this problem."""

import re
from collections import namedtuple
from itertools import product

import pytest

KIB, MIB, GIB = 2**10, 2**20, 2**30
DATASETS = ["uniform", "narrow", "zipf", "sorted", "constant", "real"]
NAME = r"linear_binning/(\w+)(?:\[block=(\d+)\])?/(\w+)\[bins=(\d+)\]/(\d+)/(\w+)/threads:(\d+)"

Cell = namedtuple("Cell", "variant block dataset bins size feed threads")


def cells_of(tally, *words):
    names = tally("bench", "--problem", "linear_binning", "--dry-run", *words).out.splitlines()
    assert len(set(names)) == len(names)
    fields = (re.fullmatch(NAME, name).groups("") for name in names)
    return [Cell(*(int(word) if word.isdigit() else word for word in words)) for words in fields]


def assert_covers(cells, **axes):
    """Every combination of the axes is there. Those not named are at their standard values."""
    axes = {"dataset": ["uniform"], "bins": [4001], "feed": ["resident"]} | axes
    present = {tuple(getattr(cell, axis) for axis in axes) for cell in cells}
    assert set(product(*axes.values())) - present == set()


@pytest.fixture(scope="module")
def full(tally):
    return cells_of(tally, "--matrix", "full")


@pytest.fixture(scope="module")
def named(tally):
    return lambda **wanted: tally.variants(problem="linear_binning", **wanted)


@pytest.fixture(scope="module")
def leaders(named):
    return [*named(champion=True), *named(peer=True), "serial"]


def test_quick_is_the_default_and_tours_every_variant_and_dataset(tally, named):
    quick = cells_of(tally)
    assert quick == cells_of(tally, "--matrix", "quick")
    assert_covers(quick, variant=named(), dataset=DATASETS, size=[16 * MIB])
    assert {cell.variant for cell in quick if cell.feed == "copy"} == set(
        named(backend="cuda", champion=True)
    )
    assert max(cell.size for cell in quick) < GIB


def test_full_has_every_variant_on_every_dataset(full, named):
    assert_covers(full, variant=named(), dataset=DATASETS, size=[16 * MIB, GIB])


def test_full_sweeps_sizes_from_4_kib_to_1_gib(full, named):
    sizes = {cell.size for cell in full}
    assert (min(sizes), max(sizes)) == (4 * KIB, GIB)
    assert 40_000_000 in sizes
    assert_covers(full, variant=named(), size=sizes)


def test_full_sweeps_bins_for_champions_peers_and_serial(full, leaders):
    assert_covers(full, variant=leaders, bins=[257, 1001, 65537, 1048577], size=[16 * MIB, GIB])


def test_full_has_one_thread_and_all_threads_on_every_dataset(tally, full, named, leaders):
    (champion,) = named(backend="cpu", champion=True)
    (on_all,) = cells_of(tally, "--variant", champion, "--threads", "all")
    shapes = {"dataset": DATASETS, "size": [16 * MIB, GIB]}
    assert_covers(full, variant=leaders, threads=[1], **shapes)
    assert_covers(full, variant=[champion], threads=[on_all.threads], **shapes)


def test_full_copies_every_size_for_the_gpu_champion(full, named):
    champions = named(backend="cuda", champion=True)
    assert_covers(full, variant=champions, feed=["copy"], size={cell.size for cell in full})
    assert {cell.variant for cell in full if cell.feed == "copy"} == set(champions)


def test_full_sweeps_block_sizes(full):
    for variant in {cell.variant for cell in full if cell.block}:
        assert_covers(full, variant=[variant], block=[64, 128, 256, 512, 1024])
