"""The shipped variants: what they declare, that they pass verify, and what a champion promises."""

import re

import pytest

CPU = {"serial", "openmp"}
CUDA = {
    "global_atomics",
    "shared_private",
    "block_tree",
    "thread_private",
    "count_fraction",
    "sort_scan",
    "texture_broadcast",
}


def passed(run):
    return set(re.findall(r"^linear_binning/(\w+) +ok: \d+ cases", run.out, re.MULTILINE))


def assert_steady(small, large):
    assert (small["status"], large["status"]) == ("ok", "ok")
    assert small["reproducible"] and large["reproducible"]
    assert large["scratch_bytes"] == small["scratch_bytes"]


def test_list_has_every_rival_and_one_champion_a_back_end(tally):
    def named(**wanted):
        return set(tally.variants(problem="linear_binning", **wanted))

    assert named(backend="cpu") > CPU
    assert named(backend="cuda") > CUDA
    assert len(named(backend="cpu", champion=True)) == 1
    if named(backend="cuda", built=True):
        assert len(named(backend="cuda", champion=True, reproducible=True)) == 1
        assert named(backend="cuda", peer=True)


def test_the_plain_list_shows_variants_datasets_and_params(tally):
    text = tally("list").out
    for entry in tally("list", "--json").json():
        assert re.search(rf"{entry['variant']} +{entry['backend']} .*{re.escape(entry['summary'])}", text)
    for name in ("uniform", "narrow", "zipf", "sorted", "constant", "real", "bins"):
        assert re.search(rf"^ +{name} ", text, re.MULTILINE)


def test_cpu_variants_pass_verify(tally):
    run = tally("verify", "--problem", "linear_binning")
    assert passed(run) == set(tally.variants(problem="linear_binning", backend="cpu"))
    assert "left out" not in run.out


def test_the_cpu_champion_is_reproducible_and_its_scratch_does_not_grow(tally, tmp_path):
    # A fixed team, since the champion gives a table only to threads that have work.
    groups = [{"variants": "champion", "sizes": ["1MiB", "32MiB"], "threads": 2}]
    assert_steady(*tally.bench_groups(tmp_path, groups).where(backend="cpu"))


@pytest.mark.gpu
def test_gpu_variants_pass_verify(tally):
    run = tally.with_gpu()("verify", "--problem", "linear_binning", "--require-gpu")
    assert passed(run) == set(tally.variants(problem="linear_binning"))


@pytest.mark.gpu
def test_the_gpu_champion_is_reproducible_and_its_scratch_does_not_grow(tally, tmp_path):
    (champion,) = tally.variants(problem="linear_binning", backend="cuda", champion=True)
    groups = [{"variants": champion, "sizes": ["16MiB", "256MiB"]}]
    assert_steady(*tally.with_gpu().bench_groups(tmp_path, groups).rows)
