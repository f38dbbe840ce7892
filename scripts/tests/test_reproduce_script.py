import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]

# Stands in for the program. It logs its call, and never ends word_count unless that is resumed.
SLOW_TALLY = """#!/bin/sh
echo "$*" >>"$0.log"
case "$*" in *--resume*) ;; *word_count*) exec sleep 600 ;; esac
"""


def reproduce(*words, code=0):
    command = [sys.executable, ROOT / "scripts/reproduce.py", *map(str, words)]
    variables = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    finished = subprocess.run(command, env=variables, capture_output=True, text=True, timeout=300)
    assert finished.returncode == code, finished.stderr
    return finished


def test_a_small_published_run_is_repeated_and_judged(tally, tmp_path):
    groups = [{"variants": "champion", "sizes": ["4KiB", "16KiB", "256KiB"]}]
    published = tally.bench_groups(tmp_path, groups, problem="word_count")
    finished = reproduce(published.path.parent, "--tally", tally.path, "--out", tmp_path / "again")
    again = json.loads((tmp_path / "again/word_count.json").read_text())
    champion = published.row(champion=True, backend="cpu", size=4096)["variant"]
    assert {row["size"] for row in again["benchmarks"] if row["variant"] == champion} == {4096, 16384, 262144}
    assert f"256 KiB  {champion} (CPU) against host read" in finished.stdout
    assert "not measured (" not in finished.stdout


def test_the_program_takes_every_matrix_of_the_published_results(tally, tmp_path):
    reproduce(ROOT / "results/h100", "--tally", "/bin/true", "--out", tmp_path, code=2)
    for problem in {path.name.split(".")[0] for path in (ROOT / "results/h100").glob("*.json")}:
        matrix = tmp_path / "matrices" / f"{problem}.json"
        cells = tally("bench", "--matrix", matrix, "--dry-run").out.splitlines()
        assert [cell.split("/")[3] for cell in cells if "/pinned_ring/" in cell] == [
            str(2**n) for n in ((30,) if problem == "grid_binning" else (24, 28, 30))
        ]


def test_a_slow_problem_is_stopped_and_gets_the_time_that_is_left(tmp_path, monkeypatch, capsys):
    monkeypatch.syspath_prepend(ROOT / "scripts")
    import reproduce as script

    program = tmp_path / "tally"
    program.write_text(SLOW_TALLY)
    program.chmod(0o755)
    monkeypatch.setattr(script, "WORTH_RESUMING_SECONDS", 0.1)
    script.bench_all([str(program)], [Path(name) for name in ("word_count", "b", "c", "d", "e", "f")], 6)
    calls = (tmp_path / "tally.log").read_text().splitlines()
    assert calls == [
        *(f"--matrix {name}" for name in ("word_count", *"bcdef")),
        "--resume --matrix word_count",
    ]
    assert "word_count was stopped after its 1 s" in capsys.readouterr().err


def test_a_limit_that_passes_before_the_first_cell_is_named(here):
    Path("tally").write_text(SLOW_TALLY)
    Path("tally").chmod(0o755)
    words = ("--out", "new", "--tally", "tally", "--problem", "word_count", "--seconds", "1")
    assert "first cell in 1 s; raise --seconds" in reproduce(ROOT / "results/h100", *words, code=2).stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("absent --out new", "absent: cannot read"),
        ("published --out new --problem nothing", "has no run of nothing"),
        ("published --out published", "published is not empty"),
        ("published --out new --tally absent", "No such file"),
        ("published --out new --seconds 0", "--seconds must be"),
    ],
)
def test_bad_input_exits_2(words, message, here):
    Path("published").symlink_to(ROOT / "results/h100")
    assert message in reproduce(*words.split(), code=2).stderr
