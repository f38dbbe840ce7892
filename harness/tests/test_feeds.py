"""Streamed feeds give the right answer, or their cells say why they cannot run."""

import json
import os
import struct
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import product
from pathlib import Path

import pytest

MIB = 2**20
FILE_FEEDS = ["file_chars", "file_blocks", "file_mmap", "file_parallel", "file_cold"]
GPU_FEEDS = ["pinned_ring", *FILE_FEEDS]
QUICK_GPU_FEEDS = ["pinned_ring", "file_mmap", "file_parallel"]
STAYS_CACHED = "the temporary file stays cached; set TMPDIR to a folder on a disk"
# Two threads read windows of 1 MiB. The last window is ragged.
SEVERAL_HOST_WINDOWS = 2 * MIB + 4100
# A search's first window of a mapping is 4 MiB.
SEVERAL_SEARCH_WINDOWS = 4 * MIB + 4100
# Small enough for the slowest variant, and for reading by characters.
ONE_DEVICE_WINDOW = MIB // 4 + 8
# The device has two windows of 128 MiB, so the third reuses one.
SEVERAL_DEVICE_WINDOWS = 256 * MIB + 4104


def size_for(problem):
    return SEVERAL_SEARCH_WINDOWS if problem == "find_first" else SEVERAL_HOST_WINDOWS


def assert_streamed(results, variants, feed, size):
    rows = results.where(feed=feed, size=size)
    assert sorted(row["variant"] for row in rows) == sorted(variants)
    for row in rows:
        if (feed, row["status"], row.get("reason")) != ("file_cold", "skipped", STAYS_CACHED):
            assert row["status"] == "ok", f"{row['name']}: {row.get('reason')}"
            assert row["clock"] == "wall"
            assert row["bytes_per_second"] == pytest.approx(size / row["real_time"] * 1e9, rel=1e-4)


def toy_run(program, folder, feeds):
    groups = [{"variants": "hash_map", "sizes": "64KiB", "feeds": feeds}]
    return program.bench_groups(folder, groups, problem="toy_words")


@pytest.fixture(scope="module")
def temporary_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("temporary")


# One problem that reads every byte, and one that may stop early. streamer_test.cpp covers the others.
@pytest.mark.parametrize("file_problem", ["byte_histogram", "find_first"])
def test_the_cpu_champion_runs_on_every_file_feed(tally_with_fixtures, file_problem, tmp_path):
    import jsonschema  # here, so that the GPU tests can be collected without it

    (tmp_path / "tmp").mkdir()
    program = tally_with_fixtures.with_temporary_folder(tmp_path / "tmp")
    champion = program.variants(problem=file_problem, backend="cpu", champion=True)
    sizes = [0, 4, size_for(file_problem)]
    groups = [{"variants": champion, "feeds": FILE_FEEDS, "threads": 2, "sizes": sizes}]
    results = program.bench_groups(tmp_path, groups, problem=file_problem)
    for feed, size in product(FILE_FEEDS, sizes):
        assert_streamed(results, champion, feed, size)
    assert not list((tmp_path / "tmp").iterdir())
    schema = Path(__file__).resolve().parents[1] / "record" / "results.schema.json"
    jsonschema.validate(results.document, json.loads(schema.read_text()))


def test_every_cpu_variant_streams_several_windows(tally, file_problem):
    """Through `solve`, which spares the verifying and the repeated samples of `bench`."""
    if file_problem == "linear_binning":
        # Samples on the grid points, so that every way of summing is exact.
        data, flags = (
            struct.pack("<4f", 0, 1, 1, 2) * (MIB // 6),
            ("--format=f32", "--bins=3", "--range", 0, 2),
        )
    else:
        data = tally.generate("word_count", "prose", SEVERAL_HOST_WINDOWS).raw + b"<end>"
        flags = ("--needle=<end>",) if file_problem == "find_first" else ()
    want = tally.solve(file_problem, data, *flags, "--variant=serial")
    for variant in tally.installed(file_problem, backend="cpu"):
        assert tally.solve(file_problem, data, *flags, "--variant", variant) == want, variant


def test_a_problem_whose_output_grows_streams_too(tally_with_fixtures, tmp_path):
    size = MIB + 4100  # its one thread reads windows of 512 KiB
    groups = [{"variants": "hash_map", "sizes": size, "feeds": FILE_FEEDS}]
    results = tally_with_fixtures.bench_groups(tmp_path, groups, problem="toy_words")
    for feed in FILE_FEEDS:
        assert_streamed(results, ["hash_map"], feed, size)


def test_a_file_in_memory_cannot_be_cold(tally_with_fixtures, tmp_path):
    kind = subprocess.run(["stat", "--file-system", "--format=%T", "/dev/shm"], capture_output=True).stdout
    if kind != b"tmpfs\n" or not os.access("/dev/shm", os.W_OK):
        pytest.skip("/dev/shm is not a writable tmpfs")
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        program = tally_with_fixtures.with_temporary_folder(folder)
        results = toy_run(program, tmp_path, ["file_cold", "file_parallel"])
    cold = results.row(feed="file_cold")
    assert (cold["status"], cold["reason"]) == ("skipped", STAYS_CACHED)
    assert results.row(feed="file_parallel")["status"] == "ok"


@pytest.mark.parametrize(
    ("name", "cause"),
    [("absent", "No such file or directory"), ("file", "Not a directory"), ("locked", "Permission denied")],
)
def test_without_a_temporary_folder_only_file_feeds_are_skipped(tally_with_fixtures, here, name, cause):
    (here / "file").touch()
    (here / "locked").mkdir(mode=0o500)
    if name == "locked" and os.access(here / name, os.W_OK):
        pytest.skip("this user may write to any folder")
    results = toy_run(tally_with_fixtures.with_temporary_folder(here / name), here, [*FILE_FEEDS, "resident"])
    assert results.row(feed="resident")["status"] == "ok"
    for feed in FILE_FEEDS:
        row = results.row(feed=feed)
        assert row["status"] == "skipped"
        assert "TMPDIR" in row["reason"] and cause in row["reason"]
    assert str(here) not in results.path.read_text()


def fed_by(tally, problem, feed):
    names = tally("bench", "--problem", problem, "--feed", feed, "--dry-run").out.splitlines()
    return sorted(name.split("/")[1].split("[")[0] for name in names)


@pytest.mark.parametrize("feed", ["copy", "pinned_ring"])
def test_transfers_are_for_the_gpu_variants_that_do_not_make_their_own(tally, problem, feed):
    wanted = tally.variants(problem=problem, backend="cuda", own_transfers=False)
    assert fed_by(tally, problem, feed) == sorted(wanted)


@pytest.mark.parametrize("feed", FILE_FEEDS)
def test_file_feeds_make_cells_for_both_back_ends(tally, file_problem, feed):
    assert fed_by(tally, file_problem, feed) == sorted(tally.variants(problem=file_problem))


def test_several_columns_have_no_file_feed(tally):
    tally.rejects("bench", "--problem", "portfolio_value", "--feed", "file_mmap", saying=["one column"])


def test_a_variant_that_makes_its_own_transfers_has_the_own_feed_alone(tally):
    owners = sorted(tally.variants(own_transfers=True))
    if not tally.variants(backend="cuda", built=True):
        pytest.skip("a build without CUDA knows only the names of its GPU variants")
    assert owners == fed_by(tally, "portfolio_value", "own") == ["host_lookup_aos", "host_lookup_soa"]
    assert not set(owners) & set(fed_by(tally, "portfolio_value", "resident"))
    (cell,) = tally(
        "bench", "--problem", "portfolio_value", "--variant", owners[0], "--size", 64, "--dry-run"
    ).out.split()
    assert "/own/" in cell


@pytest.fixture(scope="module")
def on_gpu(tally, problems, temporary_folder, tmp_path_factory):
    """Each problem's results. The runs go side by side, since most of their time is spent on the host."""
    # Idle threads sleep, or those of one run would spin on the cores that the others need.
    program = replace(tally, variables={"OMP_WAIT_POLICY": "passive"})
    program = program.with_gpu().with_temporary_folder(temporary_folder)

    def run(problem, folder):
        # The slow feeds differ only in how they read the file, and slow variants need no full window.
        everyone = tally.variants(problem=problem, backend="cuda")
        champion = tally.variants(problem=problem, backend="cuda", champion=True)
        groups = [
            {"variants": everyone, "feeds": [*QUICK_GPU_FEEDS, "own"], "sizes": ONE_DEVICE_WINDOW},
            {"variants": champion, "feeds": GPU_FEEDS, "sizes": ONE_DEVICE_WINDOW},
            {"variants": champion, "feeds": QUICK_GPU_FEEDS, "sizes": SEVERAL_DEVICE_WINDOWS},
        ]
        if problem == "grid_binning":  # a grid that every variant takes
            groups = [group | {"params": {"side": 24}} for group in groups]
        return program.bench_groups(folder, groups, "--require-gpu", problem=problem, code=None)

    with ThreadPoolExecutor(len(problems)) as pool:
        folders = [tmp_path_factory.mktemp(problem) for problem in problems]
        return dict(zip(problems, pool.map(run, problems, folders), strict=True))


@pytest.mark.gpu
@pytest.mark.parametrize("feed", QUICK_GPU_FEEDS)
def test_every_gpu_variant_streams(tally, on_gpu, problem, file_problems, feed):
    fed = feed == "pinned_ring" or problem in file_problems
    variants = tally.variants(problem=problem, backend="cuda", own_transfers=False) if fed else []
    assert_streamed(on_gpu[problem], variants, feed, ONE_DEVICE_WINDOW)


@pytest.mark.gpu
@pytest.mark.parametrize(
    ("feed", "size"),
    [
        *((feed, ONE_DEVICE_WINDOW) for feed in GPU_FEEDS if feed not in QUICK_GPU_FEEDS),
        *((feed, SEVERAL_DEVICE_WINDOWS) for feed in QUICK_GPU_FEEDS),
    ],
)
def test_the_gpu_champion_streams_on_every_feed(tally, on_gpu, problem, file_problems, feed, size):
    fed = feed == "pinned_ring" or problem in file_problems
    champions = tally.variants(problem=problem, backend="cuda", champion=True) if fed else []
    assert_streamed(on_gpu[problem], champions, feed, size)


@pytest.mark.gpu
def test_variants_that_make_their_own_transfers_are_timed_from_host_to_host(tally, on_gpu):
    assert_streamed(on_gpu["portfolio_value"], tally.variants(own_transfers=True), "own", ONE_DEVICE_WINDOW)


@pytest.mark.gpu
def test_a_streamed_gpu_run_exits_0_and_leaves_no_temporary_file(on_gpu, temporary_folder):
    assert {results.run.code for results in on_gpu.values()} == {0}
    assert not list(temporary_folder.iterdir())
