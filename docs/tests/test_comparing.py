"""The commands that compare runs, in comparing.md and method.md."""

import csv
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from pages import page_commands

ROOT = Path(__file__).resolve().parents[2]
# Runs the program once for each distinct command that ends in --out DIR, and copies the results after that.
RUN_ONCE = """#!/bin/bash
cached=cache/$(cksum <<<"${{*:1:$#-1}}")
[[ -d $cached ]] || "{tally}" "${{@:1:$#-1}}" "$cached" || exit
mkdir -p "${{!#}}" && cp "$cached"/* "${{!#}}"
"""


def output_of(commands, here):
    (here / ".venv/bin").mkdir(parents=True)
    # Exit 1 is a finding, such as a regression, and a busy machine may give one.
    for name, words in {"python": '"$@"', "tally-report": '-m tally_report "$@" || [ $? = 1 ]'}.items():
        (here / ".venv/bin" / name).write_text(f'#!/bin/sh\n"{sys.executable}" -B {words}\n')
        (here / ".venv/bin" / name).chmod(0o755)

    variables = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    finished = subprocess.run(["bash", "-ec", commands], env=variables, capture_output=True, text=True)
    assert finished.returncode == 0 and "Traceback" not in finished.stderr, finished.stderr
    return finished.stdout


@pytest.mark.skipif(not Path("/usr/share/benchmark/compare.py").exists(), reason="needs libbenchmark-tools")
def test_every_command_runs(tally, here):
    (here / "build").mkdir()
    (here / "build/tally").write_text(RUN_ONCE.format(tally=tally.path))
    (here / "build/tally").chmod(0o755)
    (here / "results").symlink_to(ROOT / "results")
    out = output_of("".join(page_commands("comparing.md")), here)
    assert out.count("A change matters from 5%.") == out.count("Medians agree within 2%") == 2
    assert "Level is within 5%" in out and "U Test, Repetitions" in out
    with Path("samples.csv").open() as samples:
        assert {row["champion"] for row in csv.DictReader(samples)} == {"True"}


def test_the_commands_for_agreement_run_on_a_short_full_matrix(tally, here):
    if not tally.variants(backend="cuda"):
        pytest.skip("built without CUDA")
    program = tally.copied_to(here / "build")
    matrix = here / "build/share/matrices/word_count/full.json"
    matrix.parent.mkdir(parents=True)
    groups = [{"variants": "champion", "sizes": "1MiB"}]
    matrix.write_text(json.dumps({"problem": "word_count", "refine": 0.001, "groups": groups}))
    program("bench", "--matrix", "full", "--out", "results/local/full")
    commands = page_commands("method.md", "Agreement")[0]
    assert commands.count(" --require-gpu") == 1
    out = output_of(commands.replace(" --require-gpu", ""), here)
    assert out.count("A change matters from 5%.") == 2
    assert out.count("Medians agree within 2%") == 1  # The GPU's cells are skipped.
