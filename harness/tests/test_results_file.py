"""What a run records, and that other tools can read it."""

import json
import re
import shutil
import socket
import statistics
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
COMPARE = Path("/usr/share/benchmark/compare.py")


@pytest.fixture(scope="module")
def results(tally_with_fixtures, tmp_path_factory):
    """A run of two problems, with measured, skipped and failed cells. One cell's answer has a NaN."""
    groups = [
        {"variants": ["serial", "openmp"], "datasets": ["uniform", "zipf"], "sizes": ["4KiB", "1MiB"]},
        {"variants": ["cpu_nan", "cpu_crash", "shared_private"], "sizes": "1MiB"},
        {"variants": "serial", "sizes": 0},
        {"problem": "toy_words", "sizes": "4KiB"},
    ]
    return tally_with_fixtures.bench_groups(tmp_path_factory.mktemp("results"), groups, code=1)


@pytest.fixture(scope="module")
def measured(results):
    assert len(results.document["benchmarks"]) == 9
    return results.document["benchmarks"]


def strings_in(value):
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings_in(item)
    elif isinstance(value, str):
        yield value


def python(*words):
    finished = subprocess.run([sys.executable, *words], capture_output=True, text=True)
    assert finished.returncode == 0, finished.stderr
    return finished


def test_the_folder_holds_one_file_a_problem_and_the_run_says_where(results):
    paths = sorted(results.path.parent.iterdir())
    assert [path.name for path in paths] == ["linear_binning.json", "toy_words.json"]
    assert re.findall(r"^Results: (.*)$", results.run.out, re.MULTILINE) == [str(path) for path in paths]


@pytest.mark.parametrize("problem", ["linear_binning", "toy_words"])
def test_a_file_is_strict_json_that_meets_the_schema(results, problem):
    import jsonschema  # here, so that the GPU tests can be collected without it

    file = results.of(problem)
    jsonschema.validate(file.document, json.loads((ROOT / "harness/record/results.schema.json").read_text()))
    assert {row["problem"] for row in file.rows} == {file.context["problem"]} == {problem}
    assert len({row["name"] for row in file.rows}) == len(file.rows)


def test_times_and_rates_follow_from_the_samples(measured):
    for row in measured:
        samples = row["samples_ns"]
        low, high = row["interval_ns"]
        assert row["iterations"] == len(samples)
        assert row["real_time"] == statistics.median(samples)
        assert low <= row["real_time"] <= high and {low, high} <= set(samples)
        assert row["bytes_per_second"] == pytest.approx(row["size"] / row["real_time"] * 1e9)
        assert row["items_per_second"] == pytest.approx(row["bytes_per_second"] / 4)
        assert row["first_call_ns"] > 0
        assert row["error"] <= row["error_limit"] == 1e-7
        assert row["clock"] == "wall"


def test_with_time_to_spare_sampling_ends_within_1_percent_or_at_200(tally_with_fixtures, tmp_path):
    words = ("--variant", "hash_map", "--size", 64, "--size", "64KiB", "--budget", 3600)
    for row in tally_with_fixtures.bench(tmp_path, *words, problem="toy_words").rows:
        precise = row["interval_ns"] == pytest.approx([row["real_time"]] * 2, rel=0.01)
        assert precise or row["iterations"] == 200


def test_a_cell_whose_time_is_spent_still_has_six_samples(tally_with_fixtures, tmp_path):
    groups = [{"variants": "hash_map", "sizes": "4KiB", "refine": 1e-9}]
    assert tally_with_fixtures.bench_groups(tmp_path, groups, problem="toy_words").row()["iterations"] == 6


def test_the_checksum_tells_inputs_apart(measured):
    inputs = {(row["dataset"], row["size"], row["input_checksum"]) for row in measured}
    assert len(inputs) == len({checksum for *_, checksum in inputs}) == 5


def test_the_table_ranks_by_time(results):
    table = re.findall(r"^ +(\d+) +(\w+) +CPU x\d+ ", results.run.out.split("Results:")[0], re.MULTILINE)
    race = results.where(dataset="uniform", size=2**20, status="ok")
    by_time = sorted(race, key=lambda row: row["real_time"])
    assert table == [(str(rank), row["variant"]) for rank, row in enumerate(by_time, 1)]


def test_the_context_describes_the_run(results):
    context = results.context
    assert context["ceilings"].keys() == {"host_read", "file_read"}
    assert context["matrix"] == "matrix.json"
    assert context["command"][1:] == ["bench", "--matrix", "matrix.json", "--out", "run", "--rounds", "1"]
    assert (context["default_dataset"], context["default_params"]) == ("uniform", {"bins": 4001})
    assert context["compilers"]["cxx"] and context["libraries"]["benchmark"] and context["cpu"]["model"]


def test_a_file_names_neither_a_folder_nor_the_host(results):
    assert re.fullmatch("[0-9a-f]{8}", results.context["host_name"])
    for text in strings_in(results.document):
        assert not re.search(r"(^|[\s='\"]|-[IL])/\w", text)
        assert text != socket.gethostname()


def test_a_path_joined_to_its_flag_loses_its_folders_too(tally_with_fixtures, tmp_path):
    (tmp_path / "words.txt").write_text("a b a")
    results = tally_with_fixtures.bench(tmp_path, f"--input={tmp_path}/words.txt", problem="toy_words")
    assert "--input=words.txt" in results.context["command"]
    assert str(tmp_path) not in results.path.read_text()


def test_the_source_hash_is_that_of_the_checkout(results):
    printed = subprocess.check_output([ROOT / "scripts/source-hash.sh", "linear_binning", ROOT / "variants"])
    assert results.context["source_hash"] == printed.decode().strip(), "is the build stale?"


@pytest.mark.skipif(not COMPARE.exists(), reason=f"{COMPARE} is not installed")
def test_google_benchmark_compares_two_files(results, measured):
    report = python("-B", COMPARE, "--no-color", "benchmarks", results.path, results.path).stdout
    for row in measured:
        assert re.search(rf"^{re.escape(row['name'])} +\+0\.0000 ", report, re.MULTILINE)


@pytest.mark.uninstrumented
def test_tally_report_draws_a_real_run(results, tmp_path):
    shutil.copy(results.path, tmp_path)
    python("-m", "tally_report", "build", tmp_path, "--out", tmp_path / "figures")
    figures = list((tmp_path / "figures").rglob("*.*"))
    assert figures and all(path.stat().st_size > 0 for path in figures)
