"""A run that is killed at any moment loses no finished cell, doubles none, and leaves nothing behind."""

import contextlib
import json
import os
import random
import signal
import time
from pathlib import Path

import pytest
from watched_run import JOURNAL, SUSPENDING_SIZE, WatchedRun, contents, reported, state_of, stored, wait_for

# The two problems that are quickest to verify.
VARIANTS = {"byte_histogram": "serial", "toy_words": "hash_map"}
# Each size has its own worker.
SIZES = [(64 << 10) + i for i in range(8)]


class Job:
    """One command, started again and again on one folder."""

    def __init__(self, program, here, variants=VARIANTS, sizes=SIZES, rounds=1):
        self.folder, self.temporary = here / "run", here / "tmp"
        for folder in (self.folder, self.temporary):
            folder.mkdir(exist_ok=True)
        self.program = program.with_temporary_folder(self.temporary)
        self.variants, self.sizes = variants, sizes
        groups = [{"problem": p, "variants": [v], "sizes": sizes} for p, v in variants.items()]
        (here / "matrix.json").write_text(json.dumps({"budget": 60, "refine": 0.001, "groups": groups}))
        self.words = ("bench", "--matrix", here / "matrix.json", "--out", self.folder, "--rounds", rounds)

    def rows(self):
        return [row for problem in self.variants for row in stored(self.folder, problem)]

    def has(self, name, least_bytes=0):
        return (self.folder / name).exists() and (self.folder / name).stat().st_size >= least_bytes

    def in_cell(self, number):
        """The run has reported that many cells, so it has just forked the worker of the next."""

        def moment(run):
            names = [row["name"] for row in self.rows()]
            return len(names) == number and reported(run.err)[-1:] == names[-1:]

        return moment

    def drafting(self, name, least_bytes=0):
        return lambda _: self.has(f".{name}.draft", least_bytes)

    def moments_in(self, problem, first, draw):
        """`first` cells come before the problem's."""
        journal, results = f"{problem}{JOURNAL}", f"{problem}.json"
        early, middle, late = (first + n + draw.randrange(2) for n in (1, 3, 6))

        def holding(present, absent):
            return lambda _: self.has(present) and not self.has(absent)

        return {
            f"verifying {problem}": lambda run: run.err.endswith(f"verifying {problem}\n"),
            f"drafting {journal}": self.drafting(journal, draw.randrange(2)),
            f"before the first record of {problem}": holding(journal, f".{journal}.draft"),
            f"in cell {early}": self.in_cell(early),
            f"after cell {middle}": lambda _: len(self.rows()) > middle,
            f"in cell {late}": self.in_cell(late),
            f"drafting {results}": self.drafting(results, draw.randrange(2)),
            f"with {results} beside its journal": holding(results, f".{results}.draft"),
            f"after {journal} is removed": holding(results, journal),
        }

    @contextlib.contextmanager
    def halted(self, moment, flag="--resume"):
        with WatchedRun(self.program, (*self.words, flag), self.folder) as run:
            assert run.halt_when(moment), run.err
            yield run

    def finish(self, kept):
        self.program(*self.words, "--resume")
        rows = self.rows()
        assert rows[: len(kept)] == kept
        planned = [(problem, size, "ok") for problem in self.variants for size in self.sizes]
        assert sorted((row["problem"], row["size"], row["status"]) for row in rows) == planned
        assert sorted(contents(self.folder)) == [f"{problem}.json" for problem in self.variants]
        assert contents(self.temporary) == {}


@pytest.mark.parametrize(
    ("kill", "seed"),
    [(os.kill, 1), pytest.param(os.killpg, 2, marks=pytest.mark.uninstrumented)],
    ids=["main_process", "group"],
)
def test_a_run_killed_at_20_seeded_moments_loses_and_doubles_no_cell(tally_with_fixtures, here, kill, seed):
    job = Job(tally_with_fixtures, here)
    moments = {
        "probing the folder": lambda _: job.has(".writable"),
        "measuring the ceilings": lambda run: run.err.endswith("measuring the ceilings\n"),
    }
    draw = random.Random(seed)
    for index, problem in enumerate(VARIANTS):
        moments |= job.moments_in(problem, index * len(SIZES), draw)
    assert len(moments) == 20
    kept = []
    for name, moment in moments.items():
        print(name)
        with job.halted(moment) as run:
            seen = job.rows()
            kill(run.pid, signal.SIGKILL)
            assert run.process.wait() == -signal.SIGKILL
            wait_for(lambda: not run.workers())
            assert job.rows() == seen and seen[: len(kept)] == kept
            assert set(reported(run.err)) <= {row["name"] for row in seen[len(kept) :]}
            kept = seen
    job.finish(kept)


def test_rounds_pass_over_all_inputs_and_a_kill_loses_none(tally_with_fixtures, here):
    job = Job(tally_with_fixtures, here, {"toy_words": "hash_map"}, SIZES[:2], rounds=3)
    with job.halted(lambda _: len(job.rows()) == 3):
        lines = job.rows()
    first, second, again = (line["name"] for line in lines)
    assert first == again != second
    tally_with_fixtures.rejects(*job.words[:-1], 2, "--resume", saying=["number of rounds"])
    job.finish([])
    row = job.rows()[0]
    kept = [*lines[0]["round"]["samples_ns"], *lines[2]["round"]["samples_ns"]]
    assert (row["samples_ns"][: len(kept)], sum(row["rounds"][:2]), len(row["rounds"])) == (
        kept,
        len(kept),
        3,
    )
    assert sum(row["rounds"]) == len(row["samples_ns"]) >= 6


def test_a_killed_overwrite_does_not_resume_as_the_run_that_it_replaces(tally_with_fixtures, here):
    job = Job(tally_with_fixtures, here, sizes=[1, 2])
    job.finish([])
    for path in job.folder.iterdir():
        path.write_text(path.read_text().replace('"status":"ok"', '"status":"inaccurate"'))

    def new_rows(_):
        return job.has(f"byte_histogram{JOURNAL}") and stored(job.folder, "byte_histogram")

    with job.halted(new_rows, "--overwrite") as run:
        kept = new_rows(run)
    job.finish(kept)


def test_a_draft_goes_even_if_resuming_has_nothing_to_add(tally_with_fixtures, here):
    job = Job(tally_with_fixtures, here, {"toy_words": "hash_map"}, [1])
    job.finish([])
    kept = job.rows()
    with job.halted(job.drafting(f"toy_words{JOURNAL}"), "--overwrite"):
        pass
    job.finish(kept)


@pytest.fixture
def in_second_cell(tally_with_fixtures, here):
    """A job, its run, and its worker. Both processes are stopped in the middle of a cell."""
    job = Job(tally_with_fixtures, here, {"toy_words": "hash_map"}, [1, SUSPENDING_SIZE])
    with job.halted(job.in_cell(1)) as run:
        (worker,) = run.workers()
        wait_for(lambda: state_of(worker) == "T")
        yield job, run, worker


def test_a_worker_does_not_share_the_lock_and_dies_with_the_run(in_second_cell):
    def locks(pid):
        return sum("FLOCK" in path.read_text() for path in Path(f"/proc/{pid}/fdinfo").iterdir())

    job, run, worker = in_second_cell
    assert (locks(run.pid), locks(worker)) == (1, 0)
    kept = job.rows()
    run.process.kill()
    job.finish(kept)  # at once, as `kill -9 PID; tally bench --resume` would
    wait_for(lambda: not run.workers())  # being stopped, it cannot have ended by itself


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_job_that_is_ended_worker_first_records_no_crash(in_second_cell, number):
    job, run, worker = in_second_cell
    os.kill(worker, number)

    def is_reaped():
        if not Path(f"/proc/{worker}").exists():
            return True
        # Repeated, since the worker may have stopped the run before the run's own stop after the fork.
        os.killpg(run.pid, signal.SIGCONT)
        return False

    wait_for(is_reaped)
    time.sleep(0.1)
    assert state_of(run.pid) != "T", "it has begun to record the cell"
    run.process.kill()
    run.process.wait()
    job.finish(job.rows())


def test_a_worker_that_alone_is_killed_costs_its_cell(in_second_cell):
    job, run, worker = in_second_cell
    os.kill(worker, signal.SIGKILL)
    assert run.go_on() == 1
    assert [row["status"] for row in job.rows()] == ["ok", "crashed"]
    assert "perhaps for lack of memory" in job.rows()[1]["reason"]
