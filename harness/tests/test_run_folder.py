"""A results folder: nothing is overwritten unasked, and a killed run resumes."""

import contextlib
import fcntl
import json
import os
import stat
import struct
import time

import pytest
from watched_run import contents, journalled

SIZES = range(1, 11)
CELLS = ("--matrix", "cells.json")
BENCH = ("bench", "--problem", "toy_words", "--out", "run", "--rounds", 1)


@pytest.fixture
def program(tally_with_fixtures, here):
    group = {"problem": "toy_words", "variants": "hash_map", "sizes": list(SIZES)}
    (here / "cells.json").write_text(json.dumps({"refine": 1e-9, "groups": [group]}))  # the fewest samples
    return tally_with_fixtures


@pytest.fixture
def bench(program, here):
    return lambda *words: program.bench(here / "run", *words, problem="toy_words")


@pytest.fixture
def journal(here):
    return here / "run" / "toy_words.journal.jsonl"


@contextlib.contextmanager
def stalled_run(program, journal, *words):
    """A run that stays part-way until the block ends, as its progress lines fill their pipe."""
    read_end, write_end = os.pipe()
    room_for_three_cells = 280
    os.write(write_end, bytes(fcntl.fcntl(write_end, fcntl.F_SETPIPE_SZ, 1) - room_for_three_cells))
    with (
        program.start(*BENCH, *CELLS, *words, stderr=write_end) as process,
        os.fdopen(read_end, "rb") as progress,
    ):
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
    assert not kept or f"{len(SIZES) - len(kept)} of {len(SIZES)} cells are left" in results.run.err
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
    runs = [program.start("bench", "--problem", "toy_words", "--size", 1) for _ in range(4)]
    for process in runs:
        _, err = process.communicate(timeout=300)
        assert process.returncode == 0, err
    assert len(list(here.glob("results/local/*/toy_words.json"))) == len(runs)


@pytest.mark.parametrize("mode", [0o600, 0o440, 0o666], ids=oct)
@pytest.mark.parametrize("flag", ["--resume", "--overwrite"])
def test_results_keep_their_permissions(bench, mode, flag):
    path = bench("--size", 1).path
    path.chmod(mode)
    assert bench("--size", 2, flag).where(size=2)
    assert stat.S_IMODE(path.stat().st_mode) == mode


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_results_keep_their_owner_and_group(bench):
    path = bench("--size", 1).path
    os.chown(path, 1234, 5678)
    bench("--size", 2, "--resume")
    assert (path.stat().st_uid, path.stat().st_gid) == (1234, 5678)


def test_results_keep_their_access_list(bench):
    path = bench("--size", 1).path
    # Only the owner and user 1234 may read it, though its mode shows the list's mask as the group's rights.
    entries = [(1, 6, -1), (2, 4, 1234), (4, 0, -1), (16, 4, -1), (32, 0, -1)]
    access = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)
    try:
        os.setxattr(path, "system.posix_acl_access", access)
    except OSError:
        pytest.skip("this file system has no access lists")
    bench("--size", 2, "--resume")
    assert os.getxattr(path, "system.posix_acl_access") == access


def test_a_journal_and_its_results_hand_on_their_permissions(program, bench, journal):
    path = bench("--size", 99).path
    path.chmod(0o600)
    with stalled_run(program, journal, "--resume") as process:
        process.kill()
        process.wait()
    assert stat.S_IMODE(journal.stat().st_mode) == 0o600
    path.unlink()
    bench(*CELLS, "--resume")
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


def test_a_killed_run_is_guarded_and_resumes_with_no_cell_lost_or_doubled(program, bench, here, killed):
    before = contents(here / "run")
    program.rejects(*BENCH, *CELLS, saying=["unfinished", "--resume"])
    assert contents(here / "run") == before
    assert_whole(bench(*CELLS, "--resume"), killed)


def test_wherever_the_journal_is_cut_only_the_cells_past_the_cut_run_again(bench, journal, killed):
    whole = journal.read_bytes()
    first, last = whole.index(b"\n") + 1, whole.rindex(b"\n", 0, -1) + 1
    name, samples = whole.index(b'"name":', last), whole.index(b'"samples_ns":[', last)
    in_last_line = {
        "before it": last,
        "after its first byte": last + 1,
        "in a key": name + 3,
        "after a colon": name + 7,
        "in a string": name + 12,
        "in a number": samples + 15,
        "after a list": whole.index(b"]", samples) + 1,
        "before its brace": -2,
        "before its end": -1,
    }
    journals = {where: (whole[:cut], killed[:-1]) for where, cut in in_last_line.items()} | {
        "after the context": (whole[:first], []),
        "in the first row": (whole[: first + 40], []),
        # What a power cut leaves where a file grew and its bytes did not reach the disk.
        "zeros after it": (whole + bytes(4096), killed),
        "zeros for its end": (whole[:-40] + bytes(40), killed[:-1]),
        "zeros for its start": (whole[:last] + bytes(40) + whole[last + 40 :], killed[:-1]),
    }
    for where, (data, kept) in journals.items():
        print(where)
        journal.write_bytes(data)
        results = bench(*CELLS, "--resume")
        assert_whole(results, kept)
        results.path.unlink()


def test_a_journal_cut_in_its_first_line_is_refused_with_the_way_on(program, bench, journal, killed):
    context = journal.read_bytes().split(b"\n")[0]
    for cut in (0, 1, 100, len(context)):
        journal.write_bytes(context[:cut])
        program.rejects(*BENCH, *CELLS, "--resume", saying=[journal.name, "no finished cell; delete it"])
    journal.unlink()
    assert_whole(bench(*CELLS, "--resume"), [])


def test_a_journal_that_cannot_be_read_is_not_taken_for_an_empty_one(program, journal):
    journal.mkdir(parents=True)
    program.rejects(*BENCH, *CELLS, "--resume", saying=[journal.name, "cannot be read: Is a directory"])


def test_damage_within_the_journal_is_refused_with_its_line(program, journal, killed):
    context, row, rest = journal.read_text().split("\n", 2)
    for damaged in (row[:40], "\0" * 40 + row[40:]):
        journal.write_text("\n".join([context, damaged, rest]))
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
        ({"cpu": {"threads": 9999}}, ["another number of threads", "9999"]),
    ],
    ids=["cpu", "gpu", "driver", "shard", "threads"],
)
def test_resume_refuses_another_machine_or_shard(program, journal, killed, change, saying):
    first, rest = journal.read_text().split("\n", 1)
    context = json.loads(first)["context"]
    context |= change | {"cpu": context["cpu"] | change.get("cpu", {})}
    journal.write_text(json.dumps({"context": context}) + "\n" + rest)
    program.rejects(*BENCH, *CELLS, "--resume", saying=["cannot resume", *saying])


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


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"champion":', '"lost":'),
        ('"size":64', '"size":1e308'),
        ('"ceilings": {', '"ceilings": 1, "lost": {'),
    ],
)
def test_resume_refuses_a_damaged_run_before_it_times_the_rest(program, bench, old, new):
    path = bench("--size", 64).path
    path.write_text(path.read_text().replace(old, new))
    program.rejects(*BENCH, "--resume", "--size", 64, "--size", 128, saying=["cannot resume"])


def test_a_second_run_on_a_busy_folder_is_refused_and_the_first_finishes(program, journal, here):
    with stalled_run(program, journal) as process:
        for flag in ("--overwrite", "--resume"):
            program.rejects(*BENCH, *CELLS, flag, saying=["another run is writing to run"])
        (here / "link").symlink_to("run")
        program.rejects(
            "bench", "--problem", "word_count", "--out", "link", saying=["another run is writing"]
        )
    assert process.returncode == 0
    assert len(json.loads((here / "run" / "toy_words.json").read_text())["benchmarks"]) == len(SIZES)


def test_of_runs_that_start_together_on_a_new_folder_one_writes_it(program, here):
    runs = {size: program.start(*BENCH, "--variant", "hash_map", "--size", size) for size in SIZES[:4]}
    for process in runs.values():
        process.communicate(timeout=300)
    assert sorted(process.returncode for process in runs.values()) == [0, 2, 2, 2]
    (text,) = contents(here / "run").values()
    (row,) = json.loads(text)["benchmarks"]
    assert runs[row["size"]].returncode == 0


@pytest.mark.parametrize("out", ["file", "file/run"])
def test_a_folder_that_cannot_be_written_is_named(tally_with_fixtures, here, out):
    (here / "file").write_text("mine")
    tally_with_fixtures.rejects("bench", "--out", out, saying=[out, "Not a directory"])
    assert contents(here) == {"file": b"mine"}
