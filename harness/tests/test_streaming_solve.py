"""`solve` on inputs that are longer than it may hold, from files and pipes."""

import codecs
import json
import os
import re
import subprocess
import sys
import threading
from dataclasses import replace
from pathlib import Path

import pytest

MIB = 1 << 20
LINE = b"to be or not to be, \xc3\xa9tre\n"
BLOCK = LINE * (4 * MIB // len(LINE) // 4 * 4)
WORDS = 7  # in a line
# Each has its flags, and the answer for n lines.
QUESTIONS = {
    "byte_histogram": ([], lambda n: {"counts": [n * LINE.count(value) for value in range(256)]}),
    "word_count": ([], lambda n: {"words": n * WORDS}),
    "word_frequency": (["--top", 1], lambda n: {"words": n * WORDS, "distinct": 6, "top": [["to", 2 * n]]}),
    "find_first": (["--needle", "tre\nbe"], lambda n: {"offset": None}),
}


# A process inherits its parent's peak memory, so a small parent starts the program and reports on it.
REPORT_PEAK = """
import resource, subprocess, sys
code = subprocess.call(sys.argv[1:])
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)
sys.exit(code)
"""


def start_measured(tally, *words):
    return replace(tally, launcher=(sys.executable, "-c", REPORT_PEAK)).start(*words)


def finish(process):
    """Its output, and the most memory that it held."""
    out, err = process.stdout.read(), process.stderr.read().decode()
    assert process.wait() == 0, err
    return out, int(err.split()[-1]) * 1024


def feed(pipe, block, count):
    with pipe:
        for _ in range(count):
            pipe.write(block)


@pytest.mark.uninstrumented
@pytest.mark.parametrize("name", QUESTIONS)
def test_a_long_pipe_needs_little_memory(tally, name):
    flags, answer = QUESTIONS[name]
    blocks = 150
    with start_measured(tally, "solve", name, "-", "--json", *flags) as process:
        threading.Thread(target=feed, args=(process.stdin, BLOCK, blocks)).start()
        out, peak = finish(process)
    assert json.loads(out) == answer(blocks * len(BLOCK) // len(LINE))
    assert peak < 512 * MIB


@pytest.mark.uninstrumented
def test_a_file_past_4_gib_needs_little_memory(tally, here):
    with (here / "sparse").open("wb") as file:
        file.seek(1 << 32)
        file.write(b" end")  # as a float32, it is outside the range
    answers = {
        "word_count --raw": {"words": 2},
        "find_first --needle end": {"offset": (1 << 32) + 1},
        "linear_binning --format f32 --bins 2 --range 0 1": {
            "bins": [1 << 30, 0],
            "rejected": 1,
            "range": [0, 1],
        },
    }
    for words, want in answers.items():
        with start_measured(tally, "solve", *words.split(), "sparse", "--json") as process:
            out, peak = finish(process)
        assert json.loads(out) == want
        assert peak < 512 * MIB
    (here / "sparse").unlink()  # frees 4 GiB of page cache


def test_a_file_is_mapped_only_if_it_is_cached(tally, here):
    with (here / "text").open("wb", buffering=0) as file:
        file.write(BLOCK * 2)
        cached = tally("solve", "word_count", "text")
        assert "feed file_mmap" in cached.err
        os.fsync(file.fileno())
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    if subprocess.check_output(["stat", "--file-system", "--format=%T", here]) == b"tmpfs\n":
        pytest.skip("a file in memory stays cached")
    cold = tally("solve", "word_count", "text")
    assert "feed file_parallel" in cold.err and cold.out == cached.out


@pytest.mark.parametrize("name", QUESTIONS)
def test_a_streamed_file_gives_the_answer_however_it_is_opened(tally, here, name):
    flags, answer = QUESTIONS[name]
    (here / "text").write_bytes(BLOCK * 10)
    lines = 10 * len(BLOCK) // len(LINE)
    run = tally("solve", name, "text", "--json", *flags)
    assert run.json() == answer(lines)
    assert re.search(
        r"^solved by \w+ on the CPU \(\d+ threads?\), feed file_(mmap|parallel)", run.err, re.MULTILINE
    )

    with (here / "text").open("rb") as file:
        os.lseek(file.fileno(), 3 * len(LINE), os.SEEK_SET)  # as after a shell's `read`
        with tally.start("solve", name, "-", "--json", *flags, stdin=file) as process:
            assert json.loads(process.stdout.read()) == answer(lines - 3)

    os.mkfifo(here / "fifo")
    threading.Thread(target=lambda: feed((here / "fifo").open("wb"), BLOCK, 10)).start()
    assert tally("solve", name, "fifo", "--json", *flags).json() == answer(lines)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
def test_a_long_marked_text_is_decoded_across_its_windows(tally, here, encoding):
    lines = 300_001
    (here / "text").write_bytes(("a \N{GRINNING FACE}é\n" * lines).encode(encoding))
    want = {"words": 2 * lines, "distinct": 2, "top": [["a", lines], ["\N{GRINNING FACE}é", lines]]}
    assert tally("solve", "word_frequency", "text", "--json").json() == want
    assert tally.solve("word_frequency", (here / "text").read_bytes()) == want


def test_a_fault_far_into_utf_16_is_placed(tally):
    text = codecs.BOM_UTF16_LE + b"a\0" * MIB + b"\0\xdc" + b"a\0"
    tally.rejects("solve", "word_count", "-", stdin=text, saying=["UTF-16", f"byte {2 * MIB + 2}"])


@pytest.mark.parametrize("flags", [(), pytest.param(("--device=0",), marks=pytest.mark.gpu)])
def test_a_match_ends_the_search_while_its_pipe_is_still_open(tally, flags):
    with tally.with_gpu().start("solve", "find_first", "-", "--needle", "whale", "--json", *flags) as process:
        for part in (b"call me, wh", b"ale"):
            process.stdin.write(part)
            process.stdin.flush()
        assert process.wait(timeout=60) == 0
        assert process.stdout.read() == b'{"offset": 9}\n'


def test_a_long_word_widens_a_pipes_window(tally):
    answer = tally.solve("word_frequency", b"a " + b"x" * (5 * MIB) + b" a", "--top", 1)
    assert answer == {"words": 3, "distinct": 2, "top": [["a", 2]]}


@pytest.mark.parametrize("file", ["/dev/zero", "sparse"])
def test_an_endless_word_is_refused(tally, here, file):
    with (here / "sparse").open("wb") as sparse:
        sparse.truncate(1 << 40)
    tally.rejects("solve", "word_frequency", file, "--raw", saying=[128 * MIB, "no place to cut", "word"])


def test_an_endless_needle_is_refused(tally):
    tally.rejects("solve", "find_first", "-", "--needle-file", "/dev/zero", saying=["/dev/zero", "64 KiB"])


def test_a_file_that_states_no_size_is_read_to_its_end(tally):
    want = len(subprocess.check_output(["cat", "/proc/version"]).split())
    assert tally("solve", "word_count", "/proc/version", "--json").json() == {"words": want}


@pytest.mark.parametrize("name", QUESTIONS)
def test_a_file_that_is_cut_short_while_it_is_mapped_is_an_error(tally, here, name):
    path = here / "text"
    for _ in range(2):
        path.write_bytes(BLOCK * 12)
        with tally.start("solve", name, path, "--threads=1", *QUESTIONS[name][0]) as process:
            try:
                while (
                    process.poll() is None and str(path) not in Path(f"/proc/{process.pid}/maps").read_text()
                ):
                    pass
                os.truncate(path, 0)
                out, err = process.communicate(timeout=60)
            finally:
                process.kill()
        # It may have finished first.
        assert process.returncode == 0 or (process.returncode, out, b"was cut short" in err) == (2, b"", True)


def test_a_table_shows_only_the_start_of_a_long_word(tally):
    last = tally("solve", "word_frequency", "-", stdin=("a" + "é" * 500).encode()).out.splitlines()[-1]
    assert last == f"1  a{'é' * 99}... (1001 bytes)"


def test_threads_follow_the_size_and_the_flag(tally, here):
    (here / "text").write_bytes(BLOCK * 3)
    assert "(1 thread), feed resident" in tally("solve", "word_count", "-", stdin=LINE).err
    assert "(1 thread), feed file_" in tally("solve", "word_count", "text", "--threads", 1).err
    tally.rejects("solve", "word_count", "text", "--threads", 0, saying=["threads"])


@pytest.mark.gpu
@pytest.mark.parametrize("name", QUESTIONS)
def test_the_gpu_streams_files_and_pipes_when_it_is_named(tally, here, name):
    flags, answer = QUESTIONS[name]
    (here / "text").write_bytes(BLOCK * 70)
    want = answer(70 * len(BLOCK) // len(LINE))
    run = tally.with_gpu()("solve", name, "text", "--json", "--device", 0, *flags)
    assert (run.json(), "CPU" in run.err, "feed file_parallel" in run.err) == (want, False, True)
    run = tally.with_gpu()("solve", name, "-", "--json", "--device", 0, *flags, stdin=BLOCK * 70)
    assert (run.json(), "CPU" in run.err, "feed pinned_ring" in run.err) == (want, False, True)


@pytest.mark.gpu
def test_a_file_goes_to_the_gpu_from_the_problems_size_on(tally, here):
    blocks = (2 << 30) // len(BLOCK) + 1
    feed((here / "text").open("wb"), BLOCK, blocks)
    flags, answer = QUESTIONS["word_frequency"]
    # With too little device memory, the CPU takes over.
    capped = replace(tally.with_gpu(), variables={"TALLY_CAP_DEVICE_MEMORY": "64MiB"})
    for program, on_cpu in ((tally.with_gpu(), False), (capped, True)):
        run = program("solve", "word_frequency", "text", "--json", *flags)
        assert run.json() == answer(blocks * len(BLOCK) // len(LINE))
        assert ("on the CPU" in run.err, "passed over" in run.err) == (on_cpu, on_cpu)
    (here / "text").unlink()


@pytest.mark.gpu
def test_a_small_file_does_not_wait_for_the_gpu(tally):
    assert "on the CPU" in tally.with_gpu()("solve", "word_frequency", "-", stdin=BLOCK).err
