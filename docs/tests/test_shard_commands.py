"""The commands of own-cluster.md on shards."""

import json
import os
import subprocess
import sys
from pathlib import Path

from pages import page_commands

ROOT = Path(__file__).resolve().parents[2]

# Runs an array's tasks in turn from a copy of the script, as Slurm would.
SBATCH = r"""#!/usr/bin/env bash
set -eu
while [[ $1 == -* ]]; do
  [[ $1 != --array=* ]] || IFS=- read -r first last <<<"${1#--array=}"
  shift
done
cp "$1" spooled
export SLURM_ARRAY_TASK_MIN=$first SLURM_ARRAY_TASK_MAX=$last SLURM_ARRAY_TASK_COUNT=$((last - first + 1))
for task in $(seq "$first" "$last"); do SLURM_ARRAY_TASK_ID=$task ./spooled "${@:2}"; done
"""


def script(path, text):
    path.parent.mkdir(parents=True)
    path.write_text(text)
    path.chmod(0o755)


def test_both_ways_give_the_whole_matrix(tally, here):
    tally = tally.copied_to(here / "build")
    short_matrix = here / "build/share/matrices/word_count/quick.json"
    short_matrix.parent.mkdir(parents=True)
    groups = [{"variants": "serial", "sizes": [64, 128, 256]}]
    short_matrix.write_text(json.dumps({"problem": "word_count", "refine": 0.001, "groups": groups}))
    (here / "scripts").symlink_to(ROOT / "scripts")
    script(here / ".venv/bin/tally-report", f'#!/bin/sh\nexec "{sys.executable}" -m tally_report "$@"\n')
    script(here / "bin/sbatch", SBATCH)
    variables = {"PATH": f"{here}/bin:{os.environ['PATH']}", "CUDA_VISIBLE_DEVICES": "", "TALLY": ""}
    for block in page_commands("own-cluster.md", "Shards"):
        subprocess.run(["bash", "-ec", block], env=os.environ | variables, check=True)

    cells = tally("bench", "--matrix=quick", "--problem=word_count", "--dry-run").out.splitlines()
    for folder in ("merged", "array/merged"):
        run = json.loads((here / folder / "word_count.json").read_text())
        assert sorted(row["name"] for row in run["benchmarks"] + run["unmeasured"]) == sorted(cells)
        assert [shard["shard"] for shard in run["context"]["shards"]] == ["1/2", "2/2"]
