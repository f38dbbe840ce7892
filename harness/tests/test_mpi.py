"""`tally-mpi` on this host gives what one process gives. TALLY_MPI names it."""

import gzip
import re
from dataclasses import replace

import numpy as np
import pytest


@pytest.fixture
def ranks(tally_mpi):
    launcher = ("mpirun", "--oversubscribe", "--bind-to", "none", "-n")
    return lambda count: replace(tally_mpi, launcher=(*launcher, str(count)))


def approximately(answer):
    if isinstance(answer, dict):
        return {key: approximately(value) for key, value in answer.items()}
    if isinstance(answer, list):
        return [approximately(item) for item in answer]
    return pytest.approx(answer, rel=1e-9) if isinstance(answer, float) else answer


def write_input(tally, here, problem):
    """Returns the words that solve it. Each rank of three gets enough to stream."""
    if problem == "portfolio_value":
        tally("generate", problem, "--dataset", "misses", "--size", "200kB", "--out", "a.csv")
        return ["a.csv", "--prices", "a.prices.csv"]
    if problem == "linear_binning":
        tally("generate", problem, "--dataset", "zipf", "--size", "5MB", "--out", "a.f32")
        return ["a.f32", "--range", "auto", "--bins", 99]
    if problem == "grid_binning":
        tally("generate", problem, "--dataset", "blob", "--size", "200kB", "--out", "a.npy")
        return ["a.npy", "--weight-column", 4, "--bins", 3]
    text = bytearray(tally.generate("word_count", "prose", "6MB").raw)
    for cut in (2_000_000, 3_000_000, 4_000_000):
        text[cut - 5 : cut + 5] = b"<the-cut%d>" % (cut // 1_000_000)
    (here / "a.txt").write_bytes(text)
    return [
        "a.txt",
        *{"find_first": ["--needle", "<the-cut3>"], "word_frequency": ["--top", 0]}.get(problem, []),
    ]


def test_ranks_give_the_answer_of_one_process(tally, ranks, here, problem):
    words = ["solve", problem, *write_input(tally, here, problem), "--json"]
    want = approximately(tally(*words).json())
    for count in (1, 2, 3) if problem == "word_frequency" else (3,):
        run = ranks(count)(*words)
        assert run.json() == want
        assert re.findall(r"^rank (\d): .* on the CPU", run.err, re.MULTILINE) == list("012"[:count])


@pytest.mark.parametrize("name", ["a.csv", "a.npy.gz"])
def test_ranks_bin_their_own_part_of_a_table_or_of_doubles_in_float64(tally, ranks, here, name):
    samples = np.random.default_rng(1).random(1000)
    np.savetxt("a.csv", samples)
    with gzip.open("a.npy.gz", "wb") as file:
        np.save(file, samples)
    run = ranks(3)("solve", "linear_binning", name, "--bins", 2, "--range", 0, 1, "--json")
    assert run.json()["bins"] == pytest.approx([1000 - samples.sum(), samples.sum()], rel=1e-13)


@pytest.mark.gpu
def test_two_ranks_share_the_nodes_gpus(tally, ranks, here, problem):
    words = ["solve", problem, *write_input(tally, here, problem), "--json"]
    (champion,) = tally.variants(problem=problem, backend="cuda", champion=True)
    run = ranks(2).with_gpu()(*words)
    assert run.json() == approximately(tally(*words).json())
    assert run.err.count(f"solved by {champion} on ") == 2


@pytest.mark.parametrize("text", [b"", b"a", b"one-long-word", "\ufeffé é\n".encode("utf-16-le")])
def test_an_input_with_too_few_places_to_cut_leaves_ranks_idle(tally, ranks, here, text):
    (here / "text").write_bytes(text)
    assert (
        ranks(3)("solve", "word_frequency", "text", "--csv").raw
        == tally("solve", "word_frequency", "text", "--csv").raw
    )


@pytest.mark.parametrize("words", ["word_count", "word_frequency", "byte_histogram --letters"])
def test_ranks_split_several_files_of_wide_spaces_as_one_process_does(tally, ranks, here, words):
    (here / "a").write_text("ab\u3000e\u0301\u2003" * 10_001)
    (here / "b.gz").write_bytes(gzip.compress("x\xa0y".encode()))
    command = ("solve", *words.split(), "a", "b.gz", "--json")
    assert ranks(3)(*command).json() == tally(*command).json()


def test_notes_and_help_come_once(ranks, here):
    (here / "a.f32").write_bytes(bytes(8))
    assert (
        ranks(2)("solve", "linear_binning", "a.f32", "--range", 0, 1, "--json").err.count(
            "the range of 0 to 1"
        )
        == 1
    )
    assert ranks(2)("solve", "--help").out.count("Usage") == 1


@pytest.mark.parametrize(("file", "cause"), [("absent", "No such file"), ("-", "cannot be shared")])
def test_a_fault_of_every_rank_is_reported_once(ranks, here, file, cause):
    run = ranks(2)("solve", "word_count", file, code=2)
    assert (run.out, run.err.count(cause)) == ("", 1)


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        ("absent", "cannot read absent"),
        ("short", "its input has 1 items, and rank 0's has 8"),
        ("a.f32 --variant shared_private", "shared_private: no usable GPU"),
    ],
)
def test_one_rank_that_fails_ends_the_job_with_its_cause(ranks, here, second, cause):
    (here / "a.f32").write_bytes(bytes(32))
    (here / "short").write_bytes(bytes(4))
    job = ranks(1)
    words = ("solve", "linear_binning", "--format", "f32")
    run = job(*words, "a.f32", ":", "-n", 1, job.path, *words, *second.split(), code=2)
    assert run.out == ""
    assert f"tally-mpi: rank 1: {cause}" in run.err
