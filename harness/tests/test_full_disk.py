"""A run that finds no room says so, and loses no finished cell."""

import json
import mmap
import resource
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from watched_run import JOURNAL, WatchedRun, contents, reported, stored

PAGE = 4096
SIZES = range(1, 49)  # their rows take many pages
RESULTS = "toy_words.json"


class SizeLimit:
    cause = "File too large"

    def __init__(self, program, here):
        self.out = self.folder = here / "run"
        self.program = self._unlimited = program

    def allow(self, room, run=None):
        """Lets a new file grow to `room` bytes, or without end for None; in `run` too, which is halted."""
        launcher = () if room is None else ("prlimit", f"--fsize={room}")
        self.program = replace(self._unlimited, launcher=launcher)
        if run:
            resource.prlimit(run.pid, resource.RLIMIT_FSIZE, (room, room))


class SmallDisk:
    """A tmpfs that only the holder's mount namespace has. The test sees it through /proc."""

    cause = "No space left on device"

    def __init__(self, program, here, holder):
        self.out = here / "disk" / "run"
        self.folder = Path(f"/proc/{holder}/root{self.out}")
        launcher = ("nsenter", f"--target={holder}", "--user", "--mount", "--preserve-credentials")
        self.program = replace(program, launcher=launcher)

    def allow(self, room, run=None):
        with (self.folder.parent / "ballast").open("wb", buffering=0) as ballast:
            if room is not None:
                ballast.truncate(
                    ballast.write(bytes(2 << 20)) - room
                )  # the write stops when the disk is full


@pytest.fixture(params=[pytest.param("full_disk", marks=pytest.mark.uninstrumented), "size_limit"])
def disk(request, tally_with_fixtures, here):
    if request.param == "size_limit":
        yield SizeLimit(tally_with_fixtures, here)
        return
    (here / "disk").mkdir()
    script = (
        "unshare --map-root-user --mount sh -c 'mount -t tmpfs -o size=1m none disk && echo $$ && read go'"
    )
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(script, shell=True, **pipes) as holder:
        if not (pid := holder.stdout.readline()) or mmap.PAGESIZE != PAGE:
            pytest.skip("this user may not mount a tmpfs, or its pages are large")
        yield SmallDisk(tally_with_fixtures, here, int(pid))


@pytest.fixture
def words(disk, here):
    group = {"problem": "toy_words", "variants": "hash_map", "sizes": list(SIZES)}
    (here / "matrix.json").write_text(json.dumps({"budget": 60, "refine": 1e-9, "groups": [group]}))
    disk.folder.mkdir()
    return ("bench", "--matrix", here / "matrix.json", "--out", disk.out, "--rounds", 1)


def assert_names(disk, err, name):
    advice = "; finished cells are kept, and --resume goes on from them" if name else ""
    assert err.splitlines()[-1] == f"tally: cannot write {disk.out / name}: {disk.cause}{advice}"


def fails(disk, words, room, name):
    """Returns the names of the cells that it finished first."""
    disk.allow(room)
    err = disk.program(*words, code=2).err
    assert_names(disk, err, name)
    return reported(err)


def assert_resumes(disk, words, kept):
    disk.allow(None)
    disk.program(*words, "--resume")
    rows = stored(disk.folder, "toy_words")
    assert [(row["size"], row["status"]) for row in rows] == [(size, "ok") for size in SIZES]
    assert rows[: len(kept)] == kept
    assert list(contents(disk.folder)) == [RESULTS]


def test_no_room_for_a_row(disk, words):
    journal = f"toy_words{JOURNAL}"
    finished = fails(disk, words, 2 * PAGE, journal)
    first = stored(disk.folder, "toy_words")
    assert first and [row["name"] for row in first] == finished

    # Resuming copies the journal's whole lines, and there is no room for that, or for anything.
    before = contents(disk.folder)
    for room, name in ((PAGE, journal), (0, "")):
        assert fails(disk, (*words, "--resume"), room, name) == []
        assert contents(disk.folder) == before

    finished += fails(disk, (*words, "--resume"), 3 * PAGE, journal)
    more = stored(disk.folder, "toy_words")
    assert len(more) > len(first) and more[: len(first)] == first
    assert [row["name"] for row in more] == finished
    assert_resumes(disk, words, more)


def test_no_room_for_the_results_file(disk, words):
    def run_out_of_room(flag):
        with WatchedRun(disk.program, (*words, flag), disk.folder) as run:
            assert run.halt_when(lambda _: (disk.folder / f".{RESULTS}.draft").exists())
            rows = stored(disk.folder, "toy_words")
            disk.allow(4 * PAGE, run)
            assert run.go_on() == 2
            assert_names(disk, run.err, RESULTS)
        assert len(rows) == len(SIZES) and stored(disk.folder, "toy_words") == rows
        return rows

    rows = run_out_of_room("--resume")
    before = contents(disk.folder)
    assert list(before) == [f"toy_words{JOURNAL}"]
    fails(disk, (*words, "--resume"), PAGE, RESULTS)
    assert contents(disk.folder) == before
    assert_resumes(disk, words, rows)

    # A finished run needs no room to be resumed, and stays whole until there is room for its successor.
    finished = contents(disk.folder)
    disk.allow(PAGE)
    disk.program(*words, "--resume")
    disk.allow(None)
    rows = run_out_of_room("--overwrite")
    assert contents(disk.folder)[RESULTS] == finished[RESULTS]
    assert_resumes(disk, words, rows)
