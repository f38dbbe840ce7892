"""The shipped variants of every problem: what they declare, and that they pass verify."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

CPU = {"serial", "openmp"}
CUDA = {"global_atomics", "shared_private", "thread_private", "texture_broadcast", "one_file"}
CUDA_EXTRAS = {
    "grid_binning": {"global_atomics_double", "sort_scan"},
    "linear_binning": {"block_tree", "count_fraction", "sort_scan"},
    "byte_histogram": {"sort_scan"},
    "word_count": {"map_reduce", "flag_scan"},
    "find_first": {"flag_scan", "rolling_sum"},
    "word_frequency": {"sort_scan"},
    "portfolio_value": {"sort_scan", "chained", "perfect_hash", "host_lookup_aos", "host_lookup_soa"},
}
PEERS = {
    "grid_binning": {"cpu": set(), "cuda": set()},
    "linear_binning": {"cpu": set(), "cuda": {"cub_sort_reduce"}},
    "byte_histogram": {"cpu": set(), "cuda": {"cub_histogram"}},
    "word_count": {"cpu": set(), "cuda": {"cub_transform_reduce"}},
    "find_first": {"cpu": {"memmem", "string_view_find", "hyperscan"}, "cuda": {"thrust_find", "cub_find"}},
    "word_frequency": {"cpu": {"std_unordered_map", "absl_flat_hash_map"}, "cuda": set()},
    "portfolio_value": {"cpu": {"uthash", "absl_flat_hash_map"}, "cuda": {"cuco_static_map"}},
}
DATASETS_AND_PARAMS = {
    "grid_binning": [
        "uniform",
        "blob",
        "clumps",
        "sorted",
        "constant",
        "wide",
        "real",
        "dims",
        "side",
        "bits",
    ],
    "linear_binning": ["uniform", "narrow", "zipf", "sorted", "constant", "real", "bins"],
    "byte_histogram": ["prose", "bible", "random", "constant"],
    "word_count": ["prose", "bible", "random", "constant"],
    "find_first": ["prose", "bible", "dna", "periodic", "near_miss", "needle"],
    "word_frequency": ["prose", "bible", "dictionary", "constant", "unique", "vocabulary"],
    "portfolio_value": ["uniform", "zipf", "misses", "long_names", "names"],
}
# Their answers are exact, but the order of the list varies.
UNORDERED = {"word_frequency"}
# The only cases that a CPU variant may refuse.
REFUSED = {"hyperscan": {"small/empty_needle", "medium/longest_needle"}}


def with_status(run, problem, status):
    return {variant for variant, verdict in run.verdicts(problem).items() if verdict["status"] == status}


def test_every_problem_folder_is_in_the_program(tally, problems):
    assert {entry["problem"] for entry in tally("list", "--json").json()} == set(problems)


def test_list_has_every_rival_and_peer_and_one_champion_a_back_end(tally, problem):
    def named(**wanted):
        return set(tally.variants(problem=problem, **wanted))

    assert named(backend="cpu") > CPU
    assert named(backend="cuda") > CUDA | CUDA_EXTRAS[problem] | PEERS[problem]["cuda"]
    assert len(named(backend="cpu", champion=True)) == 1
    assert named(backend="cpu", peer=True) == PEERS[problem]["cpu"]
    if named(backend="cuda", built=True):
        (champion,) = named(backend="cuda", champion=True)
        assert champion in named(reproducible=problem not in UNORDERED)
        assert named(backend="cuda", peer=True) == PEERS[problem]["cuda"]


def test_the_plain_list_shows_variants_datasets_and_params(tally, problem):
    sections = re.split(r"^(?=\w)", tally("list").out, flags=re.MULTILINE)
    (text,) = (section for section in sections if section.startswith(f"{problem}: "))
    for entry in tally("list", "--json").json():
        if entry["problem"] == problem:
            assert re.search(rf"{entry['variant']} +{entry['backend']} .*{re.escape(entry['summary'])}", text)
    for name in DATASETS_AND_PARAMS[problem]:
        assert re.search(rf"^ +{name} ", text, re.MULTILINE)


def test_cpu_variants_pass_verify(tally, problem):
    run = tally("verify", "--problem", problem)
    passed = with_status(run, problem, "ok")
    assert passed == set(tally.installed(problem, backend="cpu"))
    assert with_status(run, problem, "skipped") == set(tally.variants(problem=problem)) - passed
    for report in re.split(r"^(?=\w)", run.out, flags=re.MULTILINE):
        for case, why in re.findall(r"left out (\S+): (.*)", report):
            variant = report.split()[0].removeprefix(f"{problem}/")
            assert case in REFUSED.get(variant, ()) and why.startswith("refuses"), report


@pytest.fixture(scope="module")
def gpu_runs(tally, problems):
    """Side by side, since most of the time goes to making cases and references on the host."""

    def verify(problem):
        return tally.with_gpu()("verify", "--problem", problem, "--require-gpu", code=None)

    with ThreadPoolExecutor() as pool:
        return dict(zip(problems, pool.map(verify, problems), strict=True))


@pytest.mark.gpu
def test_gpu_variants_pass_verify(tally, gpu_runs, problem):
    run = gpu_runs[problem]
    assert with_status(run, problem, "ok") == set(tally.installed(problem)), run.out + run.err
    assert run.code == 0


@pytest.mark.gpu
def test_champions_pass_verify_with_the_kernels_for_long_inputs_and_other_cards(tally):
    for entry in tally("list", "--json").json():
        if "reading" in entry["tunables"]:
            chosen = ("--problem", entry["problem"], "--variant", entry["variant"])
            run = tally.with_gpu()("verify", *chosen, "--tuning", "reading=1,2", "--require-gpu")
            assert "reading=1" in run.out and "reading=2" in run.out
