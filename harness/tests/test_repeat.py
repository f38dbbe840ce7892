"""A failure is shown at its smallest, with a command that repeats it."""

import os
import re
import subprocess
from dataclasses import replace

import pytest

HIDDEN = ("--problem", "word_count", "--variant", "hidden_faults")
# A value of its tunable `fault`, and what is then said.
FAULTS = {
    1: r"wrong: case small/lengths, input (\d+) of \d+ \(length 33\b.*\): there are \d+ words, want \d+",
    2: r"crashed: signal 11 .* during case small/lengths, input (\d+) of \d+ \(length 33\b",
    3: r"timeout: no answer in 1 s during case small/lengths, input (\d+) of \d+ \(length 33\b",
}


def repeated(out):
    """The one command in the output, and what it prints."""
    (command,) = re.findall(r"^ +repeat: (.*)$", out, re.M)
    environment = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    again = subprocess.run(command, shell=True, env=environment, capture_output=True, text=True)
    assert again.returncode == 1, again.stderr
    return command, again.stdout


@pytest.fixture
def program(tally_with_fixtures, here):
    """Under a name that a shell must have quoted."""
    link = here / "it's mine"
    link.symlink_to(tally_with_fixtures.path)
    return replace(tally_with_fixtures, path=link)


@pytest.mark.parametrize("fault", FAULTS)
def test_verify_shows_the_shortest_input_though_a_longer_fails_first(program, fault):
    timeout = 1 if "timeout" in FAULTS[fault] else 60
    flags = ("--case", "small/*", "--tuning", f"fault={fault}", "--timeout", timeout)
    out = program("verify", *HIDDEN, *flags, code=1).out
    found = re.search(FAULTS[fault], out)
    assert found, out
    command, again = repeated(out)
    assert command.endswith(f"--tuning fault={fault} --case small/lengths:{found[1]} --timeout {timeout}")
    assert again == out


def test_a_fault_that_needs_an_earlier_call_is_repeated_with_its_whole_case(program):
    out = program("verify", *HIDDEN, "--case", "small/*", "--tuning", "fault=4", code=1).out
    command, again = repeated(out)
    assert re.search(r"--case small/\w+$", command)
    assert again == out


def test_bench_shows_the_same_for_the_tuning_that_fails_and_stores_no_path(program, here):
    words = ("--variant", "hidden_faults", "--tuning", "fault=0", "--tuning", "fault=1", "--size", "4KiB")
    results = program.bench(here / "run", *words, problem="word_count", code=1)
    assert results.row(tuning={"fault": 0})["status"] == "ok"
    row = results.row(tuning={"fault": 1})
    command, again = repeated(results.run.out)
    assert command.endswith(f"--tuning fault=1 --case {row['failed_case']}")
    assert re.search(FAULTS[1], again) and row["reason"].removeprefix("failed verify: ") in again
    assert str(here) not in results.path.read_text()
    assert "Add --variant champion" in results.run.out


def test_a_cell_that_fails_only_when_timed_is_repeated_at_its_smallest_size(program, here):
    groups = [
        {"variants": "cpu_late_nan", "datasets": "zipf", "params": {"bins": 777}, "sizes": ["8KiB", "4KiB"]}
    ]
    results = program.bench_groups(here, groups, code=1)
    reason = results.row(size=4096)["reason"]
    command, again = repeated(results.run.out)
    assert command.endswith("--dataset zipf --param bins=777 --size 4096 --rounds 1")
    # Each run changes the input in its own way, and so wants another value.
    assert f"1 cell wrong: {reason.partition(', want')[0]}, want" in again


def test_a_failure_on_a_user_s_file_is_repeated_with_that_file(program, here):
    (here / "my samples.txt").write_text("1\n2.5\n")
    words = ("--variant", "cpu_late_nan", "--input", here / "my samples.txt", "--param", "bins=777")
    results = program.bench(here / "run", *words, code=1)
    assert f"wrong: {results.row()['reason']}" in repeated(results.run.out)[1]
    assert str(here) not in results.path.read_text()


@pytest.mark.parametrize(
    ("words", "saying"),
    [
        (["--case", "small/edges:0"], "the N of --case"),
        (["--case", "small/edges:9"], "has no input 9: its last is 8"),
        (["--case", "small/edges:1", "--case", "small/*"], "in two ways"),
        (["--tuning", "fault=9"], "takes fault = 0, 1"),
    ],
)
def test_verify_rejects(tally_with_fixtures, words, saying):
    tally_with_fixtures.rejects("verify", *HIDDEN, *words, saying=[saying])
