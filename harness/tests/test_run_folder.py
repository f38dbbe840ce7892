"""A results folder: nothing is overwritten unasked, and a killed run resumes."""

import contextlib
import fcntl
import json
import os
import time

import pytest

SIZES = range(1, 11)
CELLS = ("--variant", "hash_map", *(f"--size={size}" for size in SIZES))
BENCH = ("bench", "--problem", "toy_words", "--out", "run")


@pytest.fixture
def program(tally_with_fixtures, here):
    return tally_with_fixtures


@pytest.fixture
def bench(program, here):
    return lambda *words: program.bench(here / "run", *words, problem="toy_words")


@pytest.fixture
def journal(here):
    return here / "run" / "toy_words.journal.jsonl"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def journalled(journal):
    """The rows on whole lines."""
    return [json.loads(line) for line in journal.read_text().split("\n")[1:-1]] if journal.exists() else []


@contextlib.contextmanager
def stalled_run(program, journal):
    """A run that stays part-way until the block ends, as its progress lines fill their pipe."""
    read_end, write_end = os.pipe()
    room_for_three_cells = 280
    os.write(write_end, bytes(fcntl.fcntl(write_end, fcntl.F_SETPIPE_SZ, 1) - room_for_three_cells))
    with program.start(*BENCH, *CELLS, stderr=write_end) as process, os.fdopen(read_end, "rb") as progress:
        os.close(write_end)
        try:
            deadline = time.monotonic() + 120
            while len(journalled(journal)) < 2:
                assert process.poll() is None and time.monotonic() < deadline
                time.sleep(0.01)
            yield process
        finally:
            progress.read()  # ends when the workers are gone too
            process.communicate()


@pytest.fixture
def killed(program, journal):
    """The rows that a run had finished when it was killed."""
    with stalled_run(program, journal) as process:
        process.kill()
        process.wait()
    rows = journalled(journal)
    assert 2 <= len(rows) < len(SIZES)
    return rows


def assert_whole(results, kept):
    assert [(row["size"], row["status"]) for row in results.rows] == [(size, "ok") for size in SIZES]
    assert results.rows[: len(kept)] == kept
    assert f"{len(SIZES) - len(kept)} of {len(SIZES)} cells are left" in results.run.err
    assert list(results.path.parent.iterdir()) == [results.path]


def test_a_run_is_replaced_only_with_the_flag_and_then_whole(program, bench, here):
    bench("--size", 1)
    before = contents(here / "run")
    program.rejects(*BENCH, "--size", 2, saying=["run/toy_words.json", "--overwrite", "--resume"])
    assert contents(here / "run") == before
    assert {row["size"] for row in bench("--size", 2, "--overwrite").rows} == {2}


def test_one_file_in_the_way_stops_every_problem_before_it_starts(program, here):
    (here / "run").mkdir()
    (here / "run" / "toy_words.json").write_text("mine")
    program.rejects("bench", "--out", "run", "--size", 4, saying=["run/toy_words.json", "--overwrite"])
    assert contents(here / "run") == {"toy_words.json": b"mine"}


def test_without_out_each_run_gets_a_folder_of_its_own(program, here):
    for _ in range(2):
        program("bench", "--problem", "toy_words", "--size", 1)
    assert len(list(here.glob("results/local/*/toy_words.json"))) == 2


def test_a_killed_run_is_guarded_and_resumes_with_no_cell_lost_or_doubled(program, bench, here, killed):
    before = contents(here / "run")
    program.rejects(*BENCH, *CELLS, saying=["unfinished", "--resume"])
    assert contents(here / "run") == before
    assert_whole(bench(*CELLS, "--resume"), killed)


def test_a_cell_whose_line_was_cut_off_runs_again(bench, journal, killed):
    journal.write_bytes(journal.read_bytes()[:-40])
    assert_whole(bench(*CELLS, "--resume"), killed[:-1])


def test_damage_within_the_journal_is_refused_with_its_line(program, journal, killed):
    lines = journal.read_text().split("\n")
    lines[1] = lines[1][:40]
    journal.write_text("\n".join(lines))
    program.rejects(*BENCH, *CELLS, "--resume", saying=["cannot resume", journal.name, "line 2"])


def test_overwrite_drops_an_unfinished_run(bench, journal, killed):
    assert {row["size"] for row in bench("--size", 99, "--overwrite").rows} == {99}
    assert not journal.exists()


def test_resuming_a_finished_run_changes_nothing(bench, here):
    bench(*CELLS)
    before = contents(here / "run")
    bench(*CELLS, "--resume")
    assert contents(here / "run") == before


def test_resuming_a_run_with_a_failed_cell_still_exits_1(program, here):
    for flags in ((), ("--resume",)):
        program.bench(here / "run", "--variant", "cpu_nan", "--size", 4, *flags, code=1)


def test_resume_refuses_another_binary(program, here, killed):
    other = program.copied_to(here / "other")
    with other.path.open("ab") as file:
        file.write(b"\0")
    before = contents(here / "run")
    other.rejects(*BENCH, *CELLS, "--resume", saying=["cannot resume", "another binary"])
    assert contents(here / "run") == before


@pytest.mark.parametrize(
    ("change", "saying"),
    [
        ({"cpu": {"model": "Abacus"}}, ["another CPU", "Abacus"]),
        ({"gpu": {"model": "Abacus"}}, ["another GPU", "Abacus"]),
        ({"gpu": {"driver": "1.0"}}, ["another driver", "1.0"]),
        ({"shard": "1/2"}, ["another shard", "1/2"]),
    ],
    ids=["cpu", "gpu", "driver", "shard"],
)
def test_resume_refuses_another_machine_or_shard(program, journal, killed, change, saying):
    first, rest = journal.read_text().split("\n", 1)
    journal.write_text(json.dumps({"context": json.loads(first)["context"] | change}) + "\n" + rest)
    program.rejects(*BENCH, *CELLS, "--resume", saying=["cannot resume", *saying])


def test_resume_refuses_another_number_of_threads(program, journal, killed):
    first, rest = journal.read_text().split("\n", 1)
    header = json.loads(first)
    header["context"]["cpu"]["threads"] += 1
    journal.write_text(json.dumps(header) + "\n" + rest)
    program.rejects(*BENCH, *CELLS, "--resume", saying=["cannot resume", "another number of threads"])


def test_resume_refuses_an_input_file_that_has_changed(program, bench, here):
    (here / "words.txt").write_text("a b a")
    bench("--input", "words.txt")
    bench("--input", "words.txt", "--resume")
    (here / "words.txt").write_text("a b b")
    program.rejects(*BENCH, "--input", "words.txt", "--resume", saying=["another input file"])


@pytest.mark.parametrize("text", ["", "{}", "[1]", '{"context": {}, "benchmarks": [{}], "unmeasured": []}'])
def test_resume_refuses_a_file_that_is_no_run(program, here, text):
    (here / "run").mkdir()
    (here / "run" / "toy_words.json").write_text(text)
    program.rejects(*BENCH, *CELLS, "--resume", saying=["cannot resume run/toy_words.json"])


def test_a_second_run_on_a_busy_folder_is_refused_and_the_first_finishes(program, journal, here):
    with stalled_run(program, journal) as process:
        for flag in ("--overwrite", "--resume"):
            program.rejects(*BENCH, *CELLS, flag, saying=["another run is writing to run"])
    assert process.returncode == 0
    assert len(json.loads((here / "run" / "toy_words.json").read_text())["benchmarks"]) == len(SIZES)


@pytest.mark.parametrize("out", ["file", "file/run"])
def test_a_folder_that_cannot_be_written_is_named(program, here, out):
    (here / "file").write_text("mine")
    program.rejects("bench", "--out", out, saying=[out, "Not a directory"])
    assert contents(here) == {"file": b"mine"}
