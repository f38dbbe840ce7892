"""Verify catches the counts and searches that are often given as advice, and says what is wrong."""

import re

import pytest

WORDS = r"case \S+, .*there are (\d+) words, want (\d+)"
OFFSET = r"case \S+, .*the offset is (\d+), want (\d+)"
COUNT = r"has the count (\d+), want (\d+)"
MISSING = r"case \S+, .* and (\d+) missing, want .* and (\d+)"
VALUE = r"case small/names_of_16, .* has value (\d+).*, want (\d+)"
REFUSED_LAUNCH = r"cudaErrorInvalid\w+"

# The pattern of a bug's reason, and what holds of the answer and the right one.
CPU_BUGS = {
    ("word_count", "bug_spaces"): (WORDS, lambda got, want: got < want),
    ("word_count", "bug_spaces_in_float32"): (WORDS, lambda got, want: got < want),
    ("word_count", "bug_ascii_only"): (WORDS, lambda got, want: got != want),
    ("word_count", "bug_float32"): (WORDS, lambda got, want: got == 2**24 < want),
    ("find_first", "bug_skips_first_byte"): (r"the offset is (\d+), want none", lambda got: got > 0),
    ("find_first", "bug_plain_minimum"): (OFFSET, lambda got, want: got > want),
    ("word_frequency", "bug_trusts_the_hash"): (
        r"case small/equal_hashes, .*" + COUNT,
        lambda got, want: got > want,
    ),
    ("word_frequency", "bug_pads_with_zeros"): (
        r"case small/lengths, .*" + COUNT,
        lambda got, want: got > want,
    ),
    ("word_frequency", "bug_views_old_windows"): (
        r"input (\d+) of 8 .*in windows\): 'x' is not listed",
        lambda number: number == 1,
    ),
    ("word_frequency", "bug_keeps_old_streams"): (
        r"in windows\): 'x' " + COUNT,
        lambda got, want: got == 2 * want,
    ),
    ("portfolio_value", "bug_zero_is_empty"): (MISSING, lambda got, want: got > want),
    ("portfolio_value", "bug_first_8_bytes"): (VALUE, lambda got, want: got != want),
}
GPU_BUGS = {("find_first", "gpu_bug_plain_minimum"), ("find_first", "gpu_bug_refused_launch")}


def assert_wrong(verdict, pattern, holds):
    assert verdict["status"] == "wrong", verdict
    numbers = re.search(pattern, verdict["reason"])
    assert numbers and holds(*map(int, numbers.groups())), verdict


@pytest.fixture(scope="module")
def cpu_run(tally_with_fixtures):
    return tally_with_fixtures("verify", "--variant", "bug_*", code=1)


def test_every_bug_has_an_expected_verdict(tally_with_fixtures):
    entries = tally_with_fixtures("list", "--json").json()
    assert {(e["problem"], e["variant"]) for e in entries if "bug_" in e["variant"]} <= {*CPU_BUGS, *GPU_BUGS}


@pytest.mark.parametrize(("owner", "variant"), CPU_BUGS)
def test_a_cpu_bug_is_wrong(cpu_run, owner, variant):
    assert_wrong(cpu_run.verdicts(owner)[variant], *CPU_BUGS[owner, variant])


@pytest.fixture(scope="module")
def gpu_verdicts(tally_with_fixtures):
    words = ("verify", "--problem", "find_first", "--variant", "gpu_bug_*", "--require-gpu")
    return tally_with_fixtures.with_gpu()(*words, code=1).verdicts("find_first")


@pytest.mark.gpu
def test_a_minimum_without_atomics_is_wrong(gpu_verdicts):
    assert_wrong(gpu_verdicts["gpu_bug_plain_minimum"], *CPU_BUGS["find_first", "bug_plain_minimum"])


@pytest.mark.gpu
def test_a_refused_launch_has_crashed(gpu_verdicts):
    verdict = gpu_verdicts["gpu_bug_refused_launch"]
    assert verdict["status"] == "crashed", verdict
    assert re.search(REFUSED_LAUNCH, verdict["reason"]) and "want" not in verdict["reason"]


@pytest.mark.gpu
def test_solve_gives_no_answer_after_a_refused_launch(tally_with_fixtures):
    words = ("solve", "find_first", "-", "--needle", "b", "--variant", "gpu_bug_refused_launch")
    run = tally_with_fixtures.with_gpu()(*words, stdin=b"abc", code=1)
    assert run.out == ""
    assert re.search(REFUSED_LAUNCH, run.err) and "solved by" not in run.err
