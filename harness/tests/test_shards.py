"""Shards from the plan to the merged results."""

import json
import re
import shutil
import subprocess
import sys
from itertools import groupby
from pathlib import Path

import pytest
from watched_run import stored

ROOT = Path(__file__).resolve().parents[2]
# A matrix file's name is all that `publish` knows of it, so the tests rename it in the results.
GROUPS = [
    {"problem": "toy_words", "variants": "hash_map", "sizes": [64, 128, 256]},
    {"problem": "byte_histogram", "variants": "serial", "sizes": 64},
]


def python(*words, code=0):
    finished = subprocess.run([sys.executable, "-B", *words], capture_output=True, text=True)
    assert finished.returncode == code, finished.stderr
    return finished


def split(tally, count, *words):
    run = ("bench", "--dry-run", *words)
    return [tally(*run, "--shard", f"{index + 1}/{count}").out.splitlines() for index in range(count)]


def input_of(cell):
    problem, _, dataset, size, *_ = cell.split("/")
    return problem, dataset, size


@pytest.fixture(scope="module")
def folder(tally_with_fixtures, tmp_path_factory):
    """Holds matrix.json, and its shards in 1 and 2."""
    folder = tmp_path_factory.mktemp("shards")
    matrix = folder / "matrix.json"
    matrix.write_text(json.dumps({"budget": 60, "refine": 0.001, "groups": GROUPS}))
    for index in "12":
        tally_with_fixtures("bench", "--matrix", matrix, "--shard", f"0{index}/2", "--out", folder / index)
    for path in folder.glob("?/*.json"):
        path.write_text(path.read_text().replace('"matrix": "matrix.json"', '"matrix": "full"'))
    return folder


@pytest.mark.parametrize("count", [1, 2, 7])
def test_inputs_are_dealt_out_in_turn(tally, count):
    cells = tally("bench", "--dry-run", "--matrix=full").out.splitlines()
    inputs = [list(group) for _, group in groupby(cells, input_of)]
    assert len(inputs) == len(set(map(input_of, cells)))
    want = [[cell for group in inputs[index::count] for cell in group] for index in range(count)]
    assert split(tally, count, "--matrix=full") == want


def test_as_many_shards_as_cells_get_one_each(tally):
    words = ("--problem", "word_count", "--size", 64)
    cells = tally("bench", "--dry-run", *words).out.splitlines()
    assert sorted(split(tally, len(cells), *words)) == [[cell] for cell in sorted(cells)]


def test_the_split_does_not_depend_on_the_number_of_threads(tally):
    words = ("bench", "--matrix=full", "--dry-run", "--shard=2/5")
    one, every = (program(*words).out.splitlines() for program in (tally.on_one_core(), tally))
    assert set(one) == {re.sub(r"threads:\d+", "threads:1", cell) for cell in every}


def test_a_shard_runs_the_cells_that_it_shows_and_records_the_whole_plan(tally_with_fixtures, folder):
    shards = split(tally_with_fixtures, 2, "--matrix", folder / "matrix.json")
    paths = list(folder.glob("?/*.json"))
    assert [path.stem for path in paths].count("byte_histogram") == 1
    for index, shard in enumerate(shards, 1):
        rows = [row for name in ("byte_histogram", "toy_words") for row in stored(folder / str(index), name)]
        assert [row["name"] for row in rows] == shard
    for path in paths:
        context = json.loads(path.read_text())["context"]
        assert context["shard"] == f"{path.parent.name}/2"
        plan = dict(zip(context["plan"]["cells"], context["plan"]["shards"], strict=True))
        assert plan == {cell: index for index, shard in enumerate(shards, 1) for cell in shard}


def test_a_shard_is_not_resumed_with_another_plan(tally_with_fixtures, folder, tmp_path):
    shutil.copytree(folder / "1", tmp_path / "1")
    words = ("bench", "--matrix", folder / "matrix.json", "--shard=1/2", "--out", tmp_path / "1", "--resume")
    assert "resuming: 0 of" in tally_with_fixtures(*words).err
    tally_with_fixtures.rejects(*words, "--budget", 59, saying=["cannot resume", "another plan"])


@pytest.mark.uninstrumented
def test_a_complete_merge_is_an_ordinary_run(folder, tmp_path):
    import jsonschema  # here, so that the GPU tests can be collected without it

    python("-m", "tally_report", "merge", folder / "1", folder / "2", "--out", tmp_path / "run")
    schema = json.loads((ROOT / "harness/record/results.schema.json").read_text())
    for path in (*folder.glob("?/*.json"), *tmp_path.glob("run/*")):
        jsonschema.validate(json.loads(path.read_text()), schema)
    python(ROOT / "scripts/publish.py", tmp_path / "run", "--machine=lab", "--results", tmp_path)
    assert sorted(path.stem for path in tmp_path.glob("lab/*")) == ["byte_histogram", "toy_words"]


@pytest.mark.uninstrumented
@pytest.mark.parametrize(("here", "lost"), [(1, 2), (2, 1)])
def test_one_shard_names_the_others_cells_and_cannot_be_published(
    tally_with_fixtures, folder, tmp_path, here, lost
):
    err = python("-m", "tally_report", "merge", folder / str(here), "--out", tmp_path / "run", code=1).stderr
    missing = re.findall(rf"^missing: (\S+), of shard {lost}/2$", err, re.MULTILINE)
    assert missing == split(tally_with_fixtures, 2, "--matrix", folder / "matrix.json")[lost - 1]
    refusal = python(ROOT / "scripts/publish.py", tmp_path / "run", "--results", tmp_path, code=2).stderr
    assert f"incomplete merge ({len(missing)} missing)" in refusal
