"""Shards from the plan to the merged results."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
COMPARE = Path("/usr/share/benchmark/compare.py")
# A matrix file's name is all that `publish` knows of it, so the tests rename it in the results.
GROUPS = [
    {"problem": "word_count", "variants": "serial", "sizes": [64, 128, 256]},
    {"problem": "byte_histogram", "variants": "serial", "sizes": 64},
]


def python(*words, code=0):
    finished = subprocess.run([sys.executable, "-B", *words], capture_output=True, text=True)
    assert finished.returncode == code, finished.stderr
    return finished


def split(tally, count, *words):
    run = ("bench", "--dry-run", *words)
    return [tally(*run, "--shard", f"{index + 1}/{count}").out.splitlines() for index in range(count)]


@pytest.fixture(scope="module")
def folder(tally, tmp_path_factory):
    """Holds matrix.json, and its shards in 1 and 2."""
    folder = tmp_path_factory.mktemp("shards")
    matrix = folder / "matrix.json"
    matrix.write_text(json.dumps({"budget": 60, "refine": 0.001, "groups": GROUPS}))
    for index in "12":
        tally("bench", "--matrix", matrix, "--shard", f"0{index}/2", "--out", folder / index)
    for path in folder.glob("?/*.json"):
        path.write_text(path.read_text().replace('"matrix": "matrix.json"', '"matrix": "full"'))
    return folder


def test_as_many_shards_as_cells_get_one_each(tally):
    words = ("--problem", "word_count", "--size", 64)
    cells = tally("bench", "--dry-run", *words).out.splitlines()
    assert sorted(split(tally, len(cells), *words)) == [[cell] for cell in sorted(cells)]


def test_the_split_does_not_depend_on_the_number_of_threads(tally):
    cores = sorted(os.sched_getaffinity(0))
    if len(cores) < 3:
        pytest.skip("needs three cores, to have two counts of several threads")
    words = ("bench", "--matrix=full", "--dry-run", "--shard=2/5")
    launcher = ("taskset", "--cpu-list", f"{cores[0]},{cores[1]}")
    few = type(tally)(tally.path, launcher=launcher)(*words).out
    assert few == re.sub(r"threads:(?!1\n)\d+", "threads:2", tally(*words).out)


def test_the_published_runs_would_split_evenly_and_quickly(tally):
    full = tally("bench", "--matrix=full", "--dry-run").out
    if "[block=" not in full or not re.search(r"threads:(?!1\n)", full):
        pytest.skip("without CUDA or several threads, the cells are not those that were published")
    table = python(ROOT / "scripts/shard_balance.py", "--tally", tally.path, "1", "4").stdout
    (whole, _), (slowest, percent) = re.findall(r"(\d+) s +(\S+)%", table)
    assert float(percent) < 20 and int(slowest) < int(whole) / 2.6


def test_every_file_of_a_shard_holds_the_whole_plan(tally, folder):
    shards = split(tally, 2, "--matrix", folder / "matrix.json")
    paths = list(folder.glob("?/*.json"))
    assert [path.stem for path in paths].count("byte_histogram") == 1
    for path in paths:
        context = json.loads(path.read_text())["context"]
        assert context["shard"] == f"{path.parent.name}/2"
        plan = dict(zip(context["plan"]["cells"], context["plan"]["shards"], strict=True))
        assert plan == {cell: index for index, shard in enumerate(shards, 1) for cell in shard}


def test_a_shard_is_not_resumed_with_another_plan(tally, folder, tmp_path):
    shutil.copytree(folder / "1", tmp_path / "1")
    words = ("bench", "--matrix", folder / "matrix.json", "--shard=1/2", "--out", tmp_path / "1", "--resume")
    assert "resuming: 0 of" in tally(*words).err
    tally.rejects(*words, "--budget", 59, saying=["cannot resume", "another plan"])


def test_a_complete_merge_is_an_ordinary_run(folder, tmp_path):
    import jsonschema  # here, so that the GPU tests can be collected without it

    python("-m", "tally_report", "merge", folder / "1", folder / "2", "--out", tmp_path / "run")
    schema = json.loads((ROOT / "harness/record/results.schema.json").read_text())
    for path in (*folder.glob("?/*.json"), *tmp_path.glob("run/*")):
        jsonschema.validate(json.loads(path.read_text()), schema)
    python(ROOT / "scripts/publish.py", tmp_path / "run", "--machine=lab", "--results", tmp_path)
    assert sorted(path.stem for path in tmp_path.glob("lab/*")) == ["byte_histogram", "word_count"]
    if COMPARE.exists():
        path = tmp_path / "lab/word_count.json"
        report = python(COMPARE, "--no-color", "benchmarks", path, path).stdout
        assert len(re.findall(r"^word_count/serial/\S+ +\+0\.0000 ", report, re.MULTILINE)) == 3


@pytest.mark.parametrize(("here", "lost"), [(1, 2), (2, 1)])
def test_one_shard_names_the_others_cells_and_cannot_be_published(tally, folder, tmp_path, here, lost):
    err = python("-m", "tally_report", "merge", folder / str(here), "--out", tmp_path / "run", code=1).stderr
    missing = re.findall(rf"^missing: (\S+), of shard {lost}/2$", err, re.MULTILINE)
    assert missing == split(tally, 2, "--matrix", folder / "matrix.json")[lost - 1]
    refusal = python(ROOT / "scripts/publish.py", tmp_path / "run", "--results", tmp_path, code=2).stderr
    assert f"incomplete merge ({len(missing)} missing)" in refusal
