"""The Slurm array script, under bash with Slurm's variables, and a program that prints its arguments."""

import os
import subprocess
from pathlib import Path

import pytest

SCRIPT = Path(__file__).resolve().parents[1] / "slurm/bench-array.sbatch"


def install(path):
    path.parent.mkdir(exist_ok=True)
    path.write_text('#!/bin/sh\nprintf "%s\\n" "$0" "$@"\nexit "${CODE:-0}"\n')
    path.chmod(0o755)


@pytest.fixture
def task(tmp_path):
    install(tmp_path / "bin/tally")

    def run(number, numbers, *words, **variables):
        step = numbers.step if isinstance(numbers, range) else 1
        slurm = {"ID": number, "MIN": numbers[0], "MAX": numbers[-1], "STEP": step, "COUNT": len(numbers)}
        variables |= {f"SLURM_ARRAY_TASK_{name}": str(value) for name, value in slurm.items()}
        variables["PATH"] = f"{tmp_path}/bin:{os.environ['PATH']}"
        return subprocess.run(
            ["bash", SCRIPT, *words], env=variables, cwd=tmp_path, capture_output=True, text=True
        )

    return run


@pytest.mark.parametrize("numbers", [range(1, 4), range(3), range(10, 31, 10), range(7, 8)])
def test_any_range_gives_each_shard_once(task, numbers):
    for index, number in enumerate(numbers, 1):
        assert task(number, numbers, "my out", "--needle", "a b").stdout.splitlines()[1:] == [
            *("bench", "--needle", "a b", "--shard", f"{index}/{len(numbers)}"),
            *("--out", f"my out/shard-{index}", "--resume"),
        ]


def test_a_list_of_tasks_needs_the_number_of_shards(task):
    refused = task(3, [3, 7], "out")
    assert refused.returncode == 2 and "SHARDS=N" in refused.stderr
    words = task(7, [3, 7], "out", SHARDS="8").stdout.split()[1:]
    assert " ".join(words) == "bench --matrix full --require-gpu --shard 7/8 --out out/shard-7 --resume"


def test_the_program_is_the_named_one_or_a_bundles_or_a_builds_or_an_installs(task, tmp_path):
    assert task(1, [1], "out").stdout.startswith(f"{tmp_path}/bin/tally\n")
    for path in ("build/tally", "./tally"):
        install(tmp_path / path)
        assert tmp_path / task(1, [1], "out").stdout.split()[0] == tmp_path / path
    assert task(1, [1], "out", TALLY="bin/tally").stdout.split()[0].endswith("bin/tally")
    assert task(1, [1], "out", TALLY="bin/absent").returncode == 127


def test_the_task_fails_as_the_program_does(task):
    assert task(1, [1], "out", CODE="1").returncode == 1


@pytest.mark.parametrize("words", [(), ("--matrix", "full")])
def test_the_folder_must_be_named(task, words):
    refused = task(1, [1], *words)
    assert refused.returncode == 2 and "usage" in refused.stderr
