"""Version 1 of the formats stays readable for good. Never edit or regenerate the files in frozen/.

`tally bench` wrote run/ and the shards from matrix.json, and the peers' scripts wrote the peers' file.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest

from tally_report.cli import main

FROZEN = Path(__file__).resolve().parent / "frozen"
RUN, SHARDS = FROZEN / "run", [FROZEN / "shard1", FROZEN / "shard2"]
SCHEMA = jsonschema.Draft202012Validator(
    json.loads((FROZEN.parents[1] / "record/results.schema.json").read_text())
)
COMPARE = Path("/usr/share/benchmark/compare.py")


def rows(*paths, parts=("benchmarks", "unmeasured")):
    return [row for path in paths for part in parts for row in json.loads(path.read_text())[part]]


def names(listed):
    return sorted(row["name"] for row in listed)


@pytest.fixture
def report(capsys):
    def run(*words, code=0):
        found = main(list(map(str, words)))
        printed = capsys.readouterr()
        assert found == code, printed.err
        return printed

    return run


def newer(source, target):
    """With a key that version 1 lacks, and without one that it needs: the version must be read first."""
    document = json.loads(source.read_text())
    (document.get("context") or document).update(schema_version=2, novelty=1)
    document.pop("groups" if "groups" in document else "unmeasured")
    target.write_text(json.dumps(document))
    return target


def test_the_schema_takes_them_and_names_a_newer_version(tmp_path):
    paths = sorted(FROZEN.glob("*/*.json"))
    assert len(paths) == 5
    for path in paths:
        SCHEMA.validate(json.loads(path.read_text()))
    errors = SCHEMA.iter_errors(json.loads(newer(paths[0], tmp_path / "newer.json").read_text()))
    assert "$.context.schema_version" in {error.json_path for error in errors}


def test_the_matrix_gives_the_cells_that_it_gave(tally):
    """Which variants are the champions, and their tuning, may change."""
    planned = tally("bench", "--matrix", FROZEN / "matrix.json", "--dry-run").out.splitlines()
    ran = rows(RUN / "linear_binning.json", RUN / "word_count.json")
    fixed = names(row for row in ran if not row["champion"])
    assert len(fixed) == 8
    champions = 2
    if not tally.variants(backend="cuda", built=True):  # then GPU variants have no tunables and no champion
        fixed, champions = [name for name in fixed if "/shared_private[" not in name], 1
    assert set(fixed) <= set(planned)
    rest = [name.split("/", 2)[2] for name in planned if name not in fixed]
    assert rest == ["bible/16777216/resident/threads:1"] * champions


@pytest.mark.uninstrumented
def test_bench_runs_the_matrix(tally_with_fixtures, tmp_path):
    results = tally_with_fixtures.bench(
        tmp_path, "--matrix", FROZEN / "matrix.json", "--variant", "serial", problem="word_count"
    )
    assert names(results.where(status="ok")) == names(
        r for r in rows(RUN / "word_count.json") if not r["champion"]
    )


def test_bench_names_a_newer_version(tally, tmp_path):
    matrix = newer(FROZEN / "matrix.json", tmp_path / "matrix.json")
    tally.rejects("bench", "--matrix", matrix, "--dry-run", saying=["matrix.json", "schema_version is 2"])
    newer(RUN / "word_count.json", tmp_path / "word_count.json")
    words = ("bench", "--problem", "word_count", "--out", tmp_path, "--resume")
    tally.rejects(*words, saying=["word_count.json", "format version (2"])


def test_compare_sees_every_cell(report):
    cells = json.loads(report("compare", RUN, RUN, "--json").out)["cells"]
    assert names(cells) == names(rows(*RUN.iterdir()))
    times = {row["name"]: row["real_time"] for row in rows(*RUN.iterdir(), parts=["benchmarks"])}
    assert {cell["name"]: cell["a"]["time_ns"] for cell in cells if cell["ratio"]} == pytest.approx(times)


def test_export_has_every_sample(report):
    document = json.loads(report("export", RUN).out)
    paths = sorted(RUN.iterdir())
    samples = [
        (row["name"], time) for row in rows(*paths, parts=["benchmarks"]) for time in row["samples_ns"]
    ]
    assert [(row["name"], row["real_time"]) for row in document["benchmarks"]] == samples
    assert names(document["unmeasured"]) == names(rows(*paths, parts=["unmeasured"])) != []


def test_build_draws_every_variant(report, tmp_path):
    report("build", RUN, "--out", tmp_path)
    for problem in ("linear_binning", "word_count"):
        drawn = "".join(path.read_text() for path in tmp_path.glob(f"{problem}-*.svg"))
        resident = [row for row in rows(*RUN.glob(f"{problem}.*")) if row["feed"] == "resident"]
        assert [row["variant"] for row in resident if row["variant"] not in drawn] == []


def test_merge_keeps_every_row(report, tmp_path):
    report("merge", *SHARDS, "--out", tmp_path)
    merged = rows(tmp_path / "word_count.json")
    assert names(merged) == names(rows(RUN / "word_count.json"))
    for row in rows(*(shard / "word_count.json" for shard in SHARDS)):
        assert any(row.items() <= other.items() for other in merged)


def test_peers_and_reproduce_find_the_champion(report):
    (champion,) = (row for row in rows(RUN / "word_count.json", parts=["benchmarks"]) if row["champion"])
    (cell,) = json.loads(report("peers", RUN, "--backend", "cpu", "--json").out)["cells"]
    assert cell["champion"]["name"] == champion["name"] and "/numpy_masks/" in cell["peer"]["name"]
    claims = json.loads(report("reproduce", RUN, RUN, "--problem", "word_count", "--json").out)["claims"]
    assert [claim["outcome"] for claim in claims if champion["variant"] in claim["words"]] == ["holds"]


@pytest.mark.skipif(not COMPARE.exists(), reason="libbenchmark-tools is not installed")
def test_google_benchmark_reads_the_peers():
    path = RUN / "word_count.peers.json"
    command = [sys.executable, "-B", COMPARE, "--no-color", "benchmarks", path, path]
    text = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    assert [row["name"] for row in rows(path, parts=["benchmarks"]) if row["name"] not in text] == []


@pytest.mark.parametrize("name", ["word_count.json", "word_count.peers.json"])
@pytest.mark.parametrize(
    "command",
    [
        "build new --out out",
        "compare old new",
        "compare new old",
        "export new --out out",
        "merge new --out out",
        "peers new",
        "reproduce new old",
    ],
)
def test_every_report_names_a_newer_version(command, name, report, here):
    shutil.copytree(RUN, "old")
    shutil.copytree(SHARDS[0], "new")
    newer(RUN / name, Path("new", name))
    printed = report(*command.split(), code=2)
    assert f"new/{name}: context.schema_version: 2 is newer than version 1" in printed.err
    assert printed.out == "" and not Path("out").exists()
