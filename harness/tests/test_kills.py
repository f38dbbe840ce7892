"""A run that is killed at any moment loses no finished cell, doubles none, and leaves nothing behind."""

import contextlib
import json
import os
import random
import shutil
import signal
import time
from dataclasses import dataclass
from pathlib import Path

import pytest
from watched_run import JOURNAL, WatchedRun, contents, reported, state_of, stored, wait_for

VARIANTS = {"toy_words": "hash_map", "word_count": "serial"}
# Each size has a worker of its own, which lives long enough to be seen.
SIZES = [(256 << 10) + i for i in range(8)]


class Job:
    """One command, started again and again on one folder."""

    def __init__(self, program, here, variants=VARIANTS, sizes=SIZES):
        self.folder, self.temporary = here / "run", here / "tmp"
        for folder in (self.folder, self.temporary):
            folder.mkdir(exist_ok=True)
        self.program = program.with_temporary_folder(self.temporary)
        self.variants, self.sizes = variants, sizes
        groups = [{"problem": p, "variants": [v], "sizes": sizes} for p, v in variants.items()]
        (here / "matrix.json").write_text(json.dumps({"budget": 60, "refine": 0.01, "groups": groups}))
        self.words = ("bench", "--matrix", here / "matrix.json", "--out", self.folder)

    def rows(self):
        return [row for problem in self.variants for row in stored(self.folder, problem)]

    def has(self, name, least_bytes=0):
        return (self.folder / name).exists() and (self.folder / name).stat().st_size >= least_bytes

    def has_reported(self, run, cells):
        """Whether the folder holds that many, and `run` has gone on from the last of them."""
        names = [row["name"] for row in self.rows()]
        return len(names) == cells and reported(run.err)[-1:] == names[-1:]

    @contextlib.contextmanager
    def halted(self, halt, flag="--resume"):
        """A worker can come and go unseen on a busy machine; the folder is then put back for another try."""
        before = contents(self.folder)
        for _ in range(10):
            with WatchedRun(self.program, (*self.words, flag), self.folder) as run:
                if halt(run):
                    yield run
                    return
                assert run.go_on() == 0, run.err
            shutil.rmtree(self.folder)
            self.folder.mkdir()
            for name, data in before.items():
                (self.folder / name).write_bytes(data)
        pytest.fail("the run never came to the moment")

    def finish(self, kept):
        self.program(*self.words, "--resume")
        rows = self.rows()
        assert rows[: len(kept)] == kept
        planned = [(problem, size, "ok") for problem in self.variants for size in self.sizes]
        assert sorted((row["problem"], row["size"], row["status"]) for row in rows) == planned
        assert sorted(contents(self.folder)) == [f"{problem}.json" for problem in self.variants]
        assert contents(self.temporary) == {}


@dataclass
class Moments:
    """Ways to halt a run, with the details drawn from `draw`."""

    job: Job
    draw: random.Random

    def probing_the_folder(self):
        return lambda run: run.halt_after_change(lambda: self.job.has(".writable"))

    def after_saying(self, words):
        seconds = self.draw.uniform(0, 0.002)
        return lambda run: run.halt_with_worker(lambda: run.err.endswith(f"{words}\n"), seconds)

    def in_cell(self, number):
        seconds = self.draw.uniform(0, 0.002)
        return lambda run: run.halt_with_worker(lambda: self.job.has_reported(run, number), seconds)

    def after_cell(self, number):
        return lambda run: run.halt_after_change(lambda: len(self.job.rows()) > number)

    def drafting(self, name):
        least_bytes = self.draw.randrange(2)  # just made, or written to
        return lambda run: run.halt_after_change(lambda: self.job.has(f".{name}.draft", least_bytes))

    def when(self, present, absent):
        return lambda run: run.halt_after_change(lambda: self.job.has(present) and not self.job.has(absent))

    def through_a_run(self):
        yield "probing the folder", self.probing_the_folder()
        yield "measuring the ceilings", self.after_saying("measuring the ceilings")
        for index, problem in enumerate(self.job.variants):
            journal, results = f"{problem}{JOURNAL}", f"{problem}.json"
            first = index * len(SIZES)
            early, middle, late = (first + n + self.draw.randrange(2) for n in (1, 3, 6))
            yield f"verifying {problem}", self.after_saying(f"verifying {problem}")
            yield f"drafting {journal}", self.drafting(journal)
            yield f"before the first record of {problem}", self.when(journal, f".{journal}.draft")
            yield f"in cell {early}", self.in_cell(early)
            yield f"after cell {middle}", self.after_cell(middle)
            yield f"in cell {late}", self.in_cell(late)
            yield f"drafting {results}", self.drafting(results)
            yield f"with {results} beside its journal", self.when(results, f".{results}.draft")
            yield f"after {journal} is removed", self.when(results, journal)


@pytest.mark.parametrize(("kill", "seed"), [(os.kill, 1), (os.killpg, 2)], ids=["main_process", "group"])
def test_a_run_killed_at_20_seeded_moments_loses_and_doubles_no_cell(tally_with_fixtures, here, kill, seed):
    job = Job(tally_with_fixtures, here)
    moments = list(Moments(job, random.Random(seed)).through_a_run())
    assert len(moments) == 20
    kept = []
    for moment, halt in moments:
        with job.halted(halt) as run:
            seen = job.rows()
            kill(run.pid, signal.SIGKILL)
            assert run.process.wait() == -signal.SIGKILL
            wait_for(lambda: not run.workers())
            assert job.rows() == seen and seen[: len(kept)] == kept, moment
            assert set(reported(run.err)) <= {row["name"] for row in seen[len(kept) :]}, moment
            kept = seen
    job.finish(kept)


def test_a_killed_overwrite_does_not_resume_as_the_run_that_it_replaces(tally_with_fixtures, here):
    job = Job(tally_with_fixtures, here, sizes=[1, 2])
    job.finish([])
    for path in job.folder.iterdir():
        path.write_text(path.read_text().replace('"status":"ok"', '"status":"inaccurate"'))
    journal = job.folder / f"toy_words{JOURNAL}"

    def one_row():
        return journal.exists() and stored(job.folder, "toy_words")

    with job.halted(lambda run: run.halt_after_change(one_row), "--overwrite"):
        kept = one_row()
    job.finish(kept)


def test_a_draft_goes_even_if_resuming_has_nothing_to_add(tally_with_fixtures, here):
    job = Job(tally_with_fixtures, here, {"toy_words": "hash_map"}, [1])
    job.finish([])
    kept = job.rows()
    with job.halted(Moments(job, random.Random(0)).drafting(f"toy_words{JOURNAL}"), "--overwrite"):
        pass
    job.finish(kept)


@pytest.fixture
def in_second_cell(tally_with_fixtures, here):
    """A job, its run, and a worker that is held before its cell is done."""
    job = Job(tally_with_fixtures, here, {"toy_words": "hash_map"}, [1, 8 << 20])

    def halt(run):
        if not run.halt_with_worker(lambda: job.has_reported(run, 1), 0):
            return False
        with contextlib.suppress(OSError):
            for worker in run.workers():
                # The last thing that it does before its work is to redirect its output.
                wait_for(lambda worker=worker: Path(f"/proc/{worker}/fd/1").readlink() != Path(os.devnull))
                os.kill(worker, signal.SIGSTOP)
                wait_for(lambda worker=worker: state_of(worker) in "TZX")
        return run.workers()

    with job.halted(halt) as run:
        (worker,) = run.workers()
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
    os.killpg(run.pid, signal.SIGCONT)
    wait_for(lambda: not Path(f"/proc/{worker}").exists())
    time.sleep(0.1)
    run.process.kill()
    run.process.wait()
    job.finish(job.rows())


def test_a_worker_that_alone_is_killed_costs_its_cell(in_second_cell):
    job, run, worker = in_second_cell
    os.kill(worker, signal.SIGKILL)
    assert run.go_on() == 1
    assert [row["status"] for row in job.rows()] == ["ok", "crashed"]
    assert "perhaps for lack of memory" in job.rows()[1]["reason"]
