import json
from pathlib import Path

import jsonschema
import pytest
import synthetic
from scenarios import SCENARIOS

from tally_report.errors import InputError
from tally_report.load import load_run, load_runs

SCHEMA = json.loads((Path(__file__).parents[2] / "harness/record/results.schema.json").read_text())
MISSING = object()


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_synthetic_results_follow_the_schema_and_load_whole(scenario, load):
    document = SCENARIOS[scenario]()
    rows = document["benchmarks"] + document["unmeasured"]
    # The rows of one variant and status differ only in their numbers, and the validator is slow.
    examples = {(row["variant"], row["status"]): row for row in rows}.values()
    jsonschema.Draft202012Validator(SCHEMA).validate(synthetic.results(examples, **document["context"]))
    assert len({row["name"] for row in rows}) == len(rows) == len(load(document).cells)


@pytest.mark.parametrize(
    ("keys", "value", "message"),
    [
        (["context"], MISSING, "top level: Object missing required field `context`"),
        (["context", "schema_version"], 2, "context.schema_version: 2 is newer"),
        (["context", "schema_version"], True, "context.schema_version: Expected `int`, got `bool`"),
        (["context", "problem"], "other", 'context.problem: expected "binning"'),
        (["context", "problem"], "../binning", "context.problem: Expected `str` matching"),
        (["context", "gpu", "model"], MISSING, "context.gpu: Object missing required field `model`"),
        (["context", "ceilings"], [], "context.ceilings: Expected `object`"),
        (["context", "ceilings", "host_read"], 0, "context.ceilings[...]: Expected `float` > 0"),
        (["context", "cuda_startup_seconds"], -1, "context.cuda_startup_seconds: Expected `float` >= 0"),
        (["benchmarks"], {}, "benchmarks: Expected `array`"),
        (["benchmarks", 1], None, "benchmarks[1]: Expected `object`"),
        (["benchmarks", 1, "real_time"], "fast", "benchmarks[1].real_time: Expected `float`, got `str`"),
        (["benchmarks", 1, "error"], float("nan"), "benchmarks[1].error: Expected `float` >= 0"),
        (["benchmarks", 1, "error"], float("inf"), "benchmarks[1].error: Expected `float` <= "),
        (["benchmarks", 1, "size"], 10**400, "benchmarks[1].size: Expected `int` <= "),
        (["benchmarks", 1, "size"], -1, "benchmarks[1].size: Expected `int` >= 0"),
        (["benchmarks", 1, "size"], 1.5, "benchmarks[1].size: Expected `int`, got `float`"),
        (["benchmarks", 1, "time_unit"], "ms", "benchmarks[1].time_unit: Invalid enum value 'ms'"),
        (["benchmarks", 1, "status"], "wrong", "benchmarks[1].status: Invalid enum value 'wrong'"),
        (["benchmarks", 1, "backend"], "\udcff", "benchmarks[1].backend: Invalid enum value"),
        (["benchmarks", 1, "interval_ns"], [2, 1], "benchmarks[1]: interval_ns: expected [low, high]"),
        (["benchmarks", 1, "rounds"], [3, 2], "benchmarks[1]: rounds: expected a sum of 6"),
        (["benchmarks", 1, "rounds"], [6, 0], "benchmarks[1].rounds[1]: Expected `int` >= 1"),
        (["benchmarks", 1, "language"], "c", "benchmarks[1].language: Invalid enum value 'c'"),
        (["context", "gpu", "event_tick_ns"], -1, "context.gpu.event_tick_ns: Expected `float` >= 0"),
        (["benchmarks", 1, "params", "bins"], [], "benchmarks[1].params: bins: Expected `float | str`"),
        (["benchmarks", 1, "params", "bins"], float("nan"), "benchmarks[1].params: bins: Expected `float`"),
        (["unmeasured", 0, "reason"], MISSING, "unmeasured[0]: Object missing required field `reason`"),
    ],
    ids=lambda value: "absent" if value is MISSING else ascii(value)[:30],
)
def test_damage_names_file_and_field(keys, value, message, tmp_path):
    parent = document = synthetic.troubled()
    for key in keys[:-1]:
        parent = parent[key]
    if value is MISSING:
        del parent[keys[-1]]
    else:
        parent[keys[-1]] = value
    path = tmp_path / "binning.json"
    path.write_text(json.dumps(document))
    with pytest.raises(InputError) as raised:
        load_run(path)
    assert str(raised.value).startswith(f"{path}: {message}")


@pytest.mark.parametrize("content", [b"", b'{"context": {', b'"\xff"'], ids=len)
def test_a_file_that_is_not_json(content, tmp_path):
    (tmp_path / "binning.json").write_bytes(content)
    with pytest.raises(InputError, match=r"binning\.json: not valid JSON"):
        load_runs(tmp_path)


@pytest.mark.parametrize(
    ("recorded", "tick", "interval"), [({}, 1024, (3584, 4608)), ({"event_tick_ns": 32}, 32, (4096, 4096))]
)
def test_a_tick_that_was_not_recorded_is_inferred_and_widens_event_intervals(recorded, tick, interval, load):
    times = {"real_time": 4096, "interval_ns": [4096, 4096]}
    rows = [
        synthetic.measured("sort_scan") | times | {"samples_ns": [4096] * 6},
        synthetic.measured("block_tree") | {"samples_ns": [8192, 8192.001, 9216, 9216, 11264, 11264]},
        synthetic.measured("serial") | times | {"samples_ns": [4090, *[4096] * 5]},
    ]
    run = load(synthetic.results(rows, gpu={"model": "Old", "driver": "1", "mig": False} | recorded))
    assert run.gpu.event_tick_ns == pytest.approx(tick, abs=0.01)
    assert run.cells[0].interval_ns == pytest.approx(interval, abs=0.01)
    assert run.cells[2].interval_ns == (4096, 4096)


def test_only_problem_files_are_read(tmp_path):
    synthetic.write(tmp_path, synthetic.one_cell())
    (tmp_path / "old.json").mkdir()
    for name in ("binning.jsonl", ".binning.json", "notes.txt", "old.json/a.json"):
        (tmp_path / name).write_text("not results")
    assert [run.problem for run in load_runs(tmp_path)] == ["binning"]


def test_a_dangling_link_is_a_missing_file(tmp_path):
    (tmp_path / "binning.json").symlink_to(tmp_path / "gone")
    with pytest.raises(InputError, match=r"binning\.json: cannot read"):
        load_runs(tmp_path)


@pytest.mark.parametrize("depth", [66, 100_000])
def test_deep_nesting_is_refused_with_the_limit(tmp_path, depth):
    (tmp_path / "deep.json").write_text("[" * depth + "]" * depth)
    with pytest.raises(InputError, match="nested more than 64 deep"):
        load_run(tmp_path / "deep.json")


@pytest.mark.parametrize("words", ["export", "peers", "plot ranking --out ranking.svg"])
def test_whatever_reads_a_folder_warns_of_unfinished_runs(words, report, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cells = [synthetic.measured(name) for name in ("shared_fixed_point", "cub_sort_reduce")]
    synthetic.write(tmp_path / "run", synthetic.results(cells))
    for problem in ("binning", "second"):
        (tmp_path / f"run/{problem}.journal.jsonl").touch()
    assert report(*words.split(), "run").err.splitlines() == [
        "warning: run/binning.journal.jsonl is an unfinished run, and is left out; "
        "binning.json is the run before it",
        "warning: run/second.journal.jsonl is an unfinished run, and is left out",
    ]


@pytest.mark.parametrize("changes", [{}, {"name": "another"}, {"threads": 7}], ids=str)
def test_a_cell_or_a_name_may_have_only_one_row(changes, load):
    row = synthetic.measured("shared_fixed_point")
    with pytest.raises(InputError, match=r"benchmarks\[1\]: .+ is a duplicate of benchmarks\[0\]"):
        load(synthetic.results([row, row | changes]))


def test_a_cell_cannot_be_both_measured_and_not(load):
    row = synthetic.measured("shared_fixed_point")
    document = synthetic.results([row]) | {"unmeasured": [row | {"status": "wrong", "reason": "it is"}]}
    with pytest.raises(InputError, match=r"unmeasured\[0\]: .+ is a duplicate of benchmarks\[0\]"):
        load(document)


def test_an_ok_row_may_reach_its_error_limit_and_not_pass_it(load):
    row = synthetic.measured("shared_fixed_point") | {"status": "ok", "error": 0.25, "error_limit": 0.25}
    assert load(synthetic.results([row])).cells[0].status == "ok"
    with pytest.raises(InputError, match=r'benchmarks\[0\]: status: "ok", but the error of 0.5 is over'):
        load(synthetic.results([row | {"error": 0.5}]))
