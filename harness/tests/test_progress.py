"""Progress goes to standard error: a bar on a terminal, plain lines elsewhere."""

import contextlib
import os
import re
import termios

BENCH = ("bench", "--problem", "toy_words", "--variant", "hash_map", "--size=1", "--size=2", "--size=3")
ERASE_LINE = "\r\x1b[K"


def on_terminal(program, *words, columns):
    """What the terminal on standard error receives, and standard output."""
    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, columns))
    shown = b""
    with program.start(*words, stderr=terminal) as process:
        os.close(terminal)
        with contextlib.suppress(OSError):  # how a terminal says that its last writer is gone
            while chunk := os.read(screen, 4096):
                shown += chunk
        os.close(screen)
        return shown.decode(), process.communicate()[0].decode()


def test_a_pipe_gets_one_plain_line_a_cell(tally_with_fixtures, here):
    run = tally_with_fixtures(*BENCH)
    lines = re.findall(r"^\[(\d)/3\] (\S+): [\d.]+ [mun]?s$", run.err, re.MULTILINE)
    assert lines == list(zip("123", tally_with_fixtures(*BENCH, "--dry-run").out.split(), strict=True))
    assert not set(run.err + run.out) & set("\r\x1b")
    assert "[1/3]" not in run.out


def test_a_terminal_gets_a_bar_with_the_time_left(tally_with_fixtures, here):
    shown, out = on_terminal(tally_with_fixtures, *BENCH, columns=60)
    bars = re.findall(r"\[(#*)-*\] (\d)/3 \d+:\d\d left", shown)
    assert sorted({done for _, done in bars}) == ["0", "1", "2", "3"]
    assert [filled for filled, _ in bars] == sorted(filled for filled, _ in bars)
    assert bars[0][0] == "" != bars[-1][0]
    assert "\n" not in shown and shown.endswith(ERASE_LINE)
    assert max(map(len, shown.split(ERASE_LINE))) < 60
    assert "hash_map" in out and "\x1b" not in out


def test_a_failure_stays_on_the_terminal(tally_with_fixtures, here):
    shown, _ = on_terminal(tally_with_fixtures, "bench", "--variant", "cpu_nan", "--size", 4, columns=80)
    assert re.search(r"\[1/1\] linear_binning/cpu_nan/\S+ wrong: .*\n", shown)


def test_a_brief_run_shows_progress_then_short_rankings_then_why_the_gpu_is_missing(
    tally_with_fixtures, tmp_path
):
    problems = ("byte_histogram", "toy_words")
    groups = [{"problem": name, "sizes": [64, 4096]} for name in problems]
    results = tally_with_fixtures.bench_groups(tmp_path, groups, "--brief", problem="toy_words")
    assert re.fullmatch(r"(\[\d+/\d+\] (measuring|verifying) .*\n)+", results.run.err)
    *rankings, end = results.run.out.strip().split("\n\n")
    for name, ranking in zip(problems, rankings, strict=True):
        title, _, *lines = ranking.splitlines()
        assert title.startswith(f"{name}: ") and title.endswith(", 4 KiB, resident")
        rows = sorted(results.of(name).where(size=4096, status="ok"), key=lambda row: row["real_time"])
        shown = [(rank, row["variant"]) for rank, row in enumerate(rows, 1) if rank <= 3 or row["champion"]]
        assert [(int(line.split()[0]), line.split()[1]) for line in lines] == shown
    assert results.run.out.count("no usable GPU") == 1
    assert re.match(r"The GPU cells were skipped \(\d+ of \d+\): no usable GPU: ", end)
    assert end.endswith(f"\nResults: {tmp_path / 'run'}")


def test_a_brief_run_shows_a_failure_in_full(tally_with_fixtures, here):
    results = tally_with_fixtures.bench(here, "--brief", "--variant", "cpu_nan", "--size", 4, code=1)
    assert results.row()["reason"] in results.run.out
    assert re.search(r"^  repeat: .* verify .*cpu_nan", results.run.out, re.MULTILINE)
