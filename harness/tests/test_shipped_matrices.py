"""What `quick` and `full` hold for each problem."""

import re
from collections import namedtuple
from itertools import product

import pytest

pytestmark = pytest.mark.uninstrumented  # test_shards.py expands the same matrices

KIB, MIB, GIB = 2**10, 2**20, 2**30
FILE_FEEDS = ["file_chars", "file_blocks", "file_mmap", "file_parallel", "file_cold"]
TEXTS = ["prose", "bible", "random", "constant"]
NAME = r"\w+/(\w+)(?:\[(?:block=(\d+))?[\w=,]*\])?/(\w+)(?:\[\w+=(\w+)\])?/(\d+)/(\w+)/threads:(\d+)"

Cell = namedtuple("Cell", "variant block dataset param size feed threads")
# Sweeps are on the dataset `swept`. `param` is the standard value of the problem's one param.
Plan = namedtuple(
    "Plan", "datasets swept param other_params odd_sizes quick_size", defaults=("", (), (), 16 * MIB)
)

PLANS = {
    "linear_binning": Plan(
        ["uniform", "narrow", "zipf", "sorted", "constant", "half_zeros", "five_values", "levels", "real"],
        "uniform",
        param=4001,
        other_params=[257, 1001, 65537, 1048577],
        odd_sizes=[40_000_000],
    ),
    "byte_histogram": Plan(TEXTS, "bible"),
    "word_count": Plan([*TEXTS, "russian", "chinese"], "bible", odd_sizes=[101_250_379]),
    "find_first": Plan(
        ["prose", "bible", "log", "dna", "periodic", "near_miss"],
        "bible",
        param="long",
        other_params=["short", "phrase", "early"],
    ),
    "word_frequency": Plan(
        ["prose", "bible", "dictionary", "russian", "chinese", "log", "long_tail", "constant", "unique"],
        "bible",
        param=50000,
        other_params=[1000, 1000000],
        quick_size=MIB,
    ),
    "portfolio_value": Plan(
        ["uniform", "zipf", "misses", "long_names"],
        "uniform",
        param=4000,
        other_params=[500, 100000, 4000000],
        quick_size=4 * MIB,
    ),
}
# Where a param shapes one dataset alone.
SHAPED = {"word_frequency": "prose"}


def cells_of(tally, problem, *words):
    names = tally("bench", "--problem", problem, "--dry-run", *words).out.splitlines()
    assert len(set(names)) == len(names)
    fields = (re.fullmatch(NAME, name).groups("") for name in names)
    return [Cell(*(int(word) if word.isdigit() else word for word in words)) for words in fields]


# Grid binning has several params, and its own tests of its matrices.
@pytest.fixture(params=PLANS)
def problem(request):
    return request.param


@pytest.fixture
def plan(problem):
    return PLANS[problem]


@pytest.fixture
def assert_covers(problem, plan, named):
    own = named(own_transfers=True)

    def as_shipped(cell):
        if cell["dataset"] != SHAPED.get(problem, cell["dataset"]):
            cell["param"] = ""
        if cell["variant"] in own:
            cell["feed"] = "own"
        return tuple(cell.values())

    def check(cells, **axes):
        """Every combination of the axes is there. Those not named are at their standard values."""
        axes = {"dataset": [plan.swept], "param": [plan.param], "feed": ["resident"]} | axes
        present = {tuple(getattr(cell, axis) for axis in axes) for cell in cells}
        wanted = {as_shipped(dict(zip(axes, values, strict=True))) for values in product(*axes.values())}
        assert wanted - present == set()

    return check


@pytest.fixture
def full(tally, problem):
    return cells_of(tally, problem, "--matrix", "full")


@pytest.fixture
def named(tally, problem):
    return lambda **wanted: tally.variants(problem=problem, **wanted)


@pytest.fixture
def compiled(named):
    return lambda **wanted: [name for name in named(**wanted) if name not in named(language="python")]


@pytest.fixture
def leaders(named):
    return [*named(champion=True), *named(peer=True), "serial"]


@pytest.mark.parametrize("matrix", ["quick", "full"])
def test_a_matrix_is_all_the_problems_parts_together(tally, problems, matrix):
    def names(*words):
        return tally("bench", "--matrix", matrix, "--dry-run", *words).out.splitlines()

    assert sorted(names()) == sorted(name for problem in problems for name in names("--problem", problem))


def test_quick_is_the_default_and_tours_every_variant_and_dataset(tally, problem, plan, named, assert_covers):
    quick = cells_of(tally, problem)
    assert quick == cells_of(tally, problem, "--matrix", "quick")
    assert_covers(quick, variant=named(), dataset=plan.datasets, size=[plan.quick_size])
    assert {cell.variant for cell in quick if cell.feed == "copy"} == set(
        named(backend="cuda", champion=True)
    )
    assert max(cell.size for cell in quick) < GIB


def test_full_has_every_variant_on_every_dataset(full, plan, named, compiled, assert_covers):
    assert_covers(full, variant=compiled(), dataset=plan.datasets, size=[16 * MIB])
    # A list of unique words is larger than its text.
    large = [dataset for dataset in plan.datasets if dataset != "unique"]
    assert_covers(full, variant=named(backend="cuda", champion=True), dataset=large, size=[GIB])


def test_full_has_triton_and_pytorch_and_peers_has_all(tally, problem, full, plan, named):
    peers = set(named(language="python", peer=True))
    quick_ones = [
        name for name in named(language="python") if re.fullmatch("(triton|torch)_(?!compiled).*", name)
    ]
    assert quick_ones and {cell.variant for cell in full if cell.size == GIB} >= set(quick_ones)
    found = {(cell.variant, cell.dataset) for cell in cells_of(tally, problem, "--matrix", "peers")}
    assert found == set(product([*peers, *named(peer=True), *named(champion=True)], plan.datasets))


def test_full_sweeps_sizes_from_4_kib_to_1_gib(full, plan, compiled, assert_covers):
    sizes = {cell.size for cell in full}
    assert (min(sizes), max(sizes)) == (4 * KIB, GIB)
    assert sizes >= {*plan.odd_sizes, 64 * KIB, MIB, 256 * MIB}
    assert_covers(full, variant=compiled(), size=[4 * KIB, 64 * KIB, MIB, 16 * MIB, GIB, *plan.odd_sizes])


def test_full_sweeps_params_for_champions_peers_and_serial(
    full, problem, plan, named, leaders, assert_covers
):
    dataset = SHAPED.get(problem, plan.swept)
    sweep = {"dataset": [dataset], "param": [plan.param, *plan.other_params]}
    assert_covers(full, variant=leaders, size=[16 * MIB], **sweep)
    if problem not in SHAPED:
        assert_covers(full, variant=named(backend="cuda", champion=True), size=[GIB], **sweep)
    others = {cell.dataset for cell in full if cell.param not in (plan.param, "")}
    assert others <= {dataset} or problem == "linear_binning"


@pytest.mark.parametrize(("matrix", "language"), [("full", {}), ("peers", {"language": "python"})])
def test_binnings_champions_and_peers_run_every_dataset_on_three_grids(tally, matrix, language):
    problem = "linear_binning"
    variants = [
        *tally.variants(problem=problem, champion=True),
        *tally.variants(problem=problem, peer=True, **language),
    ]
    found = {
        (cell.variant, cell.dataset, cell.param) for cell in cells_of(tally, problem, "--matrix", matrix)
    }
    assert found >= set(product(variants, PLANS[problem].datasets, [4001, 65537, 1048577]))


def test_full_has_one_thread_and_all_threads_on_every_dataset(
    tally, problem, full, plan, named, leaders, assert_covers
):
    (champion,) = named(backend="cpu", champion=True)
    (on_all,) = cells_of(tally, problem, "--variant", champion, "--threads", "all")
    assert_covers(full, variant=leaders, threads=[1], dataset=plan.datasets, size=[16 * MIB])
    assert_covers(full, variant=leaders, threads=[1], size=[GIB])
    assert_covers(full, variant=[champion], threads=[on_all.threads], dataset=plan.datasets, size=[16 * MIB])
    assert_covers(full, variant=[champion], threads=[on_all.threads], size=[GIB])


def test_full_doubles_the_cpu_champions_threads_up_to_all(tally, problem, full, named, assert_covers):
    (champion,) = named(backend="cpu", champion=True)
    (on_all,) = cells_of(tally, problem, "--variant", champion, "--threads", "all")
    counts = {min(count, on_all.threads) for count in (1, 2, 4, 8, on_all.threads)}
    assert_covers(full, variant=[champion], threads=counts, size=[256 * MIB])


@pytest.mark.parametrize("feed", ["copy", "pinned_ring"])
def test_full_sends_every_size_to_the_gpu_champion(full, named, assert_covers, feed):
    champions = named(backend="cuda", champion=True)
    sizes = {cell.size for cell in full if cell.feed == "resident"}
    assert_covers(full, variant=champions, feed=[feed], size=sizes)
    assert {cell.variant for cell in full if cell.feed == feed and cell.size < GIB} == set(champions)


def test_full_sets_the_own_feed_beside_every_gpu_variant_on_the_ring(tally):
    full = cells_of(tally, "portfolio_value", "--matrix", "full")
    from_host = {cell.variant for cell in full if cell.feed in ("own", "pinned_ring") and cell.size == GIB}
    assert from_host == set(tally.variants(problem="portfolio_value", backend="cuda"))


def test_full_has_every_file_feed_for_champions_and_serial(
    full, problem, file_problems, named, assert_covers
):
    if problem in file_problems:
        assert_covers(full, variant=[*named(champion=True), "serial"], feed=FILE_FEEDS, size=[16 * MIB])
        assert_covers(full, variant=named(champion=True), feed=["file_mmap", "file_parallel"], size=[GIB])
    else:
        assert not {cell.feed for cell in full} & set(FILE_FEEDS)


def test_full_sweeps_block_sizes(full, named, assert_covers):
    tunable = {cell.variant for cell in full if cell.block}
    assert tunable or not named(backend="cuda", built=True)
    assert_covers(full, variant=tunable, block=[256, 512, 1024])
