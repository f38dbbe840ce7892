import json

import pytest
import synthetic
import synthetic_peers

from tally_report.cli import main
from tally_report.load import load_runs


def cell(problem, variant, size=synthetic.MIB):
    row = synthetic.measured(variant, size=size, problem=problem)
    return row | {"name": f"{problem}/{variant}/{size}"}


# Shard 2 has no cell of `second`, and shard 3 all of `third`.
CELLS = [
    (cell("first", "serial"), 2),
    (cell("first", "openmp"), 1),
    (synthetic.unmeasured("sort_scan", problem="first") | {"name": "first/sort_scan"}, 3),
    (cell("second", "serial"), 1),
    (cell("second", "openmp"), 3),
    (cell("third", "serial"), 3),
]
PLAN = {"hash": "aa", "cells": [row["name"] for row, _ in CELLS], "shards": [shard for _, shard in CELLS]}


pytestmark = pytest.mark.usefixtures("here")


@pytest.fixture
def shard(tmp_path):
    def write(index, folder=None, **changes):
        folder = tmp_path / (folder or str(index))
        rows = [row for row, owner in CELLS if owner == index]
        for problem in {row["problem"] for row in rows}:
            context = {
                "problem": problem,
                "shard": f"{index}/3",
                "plan": PLAN,
                "command": ["tally", "bench", "--shard", f"{index}/3", "--resume"],
                "host_name": f"node{index}",
                "ceilings": {"host_read": index * 1e9},
                "run_seconds": index,
            }
            mine = [row for row in rows if row["problem"] == problem]
            synthetic.write(folder, synthetic.results(mine, **context | changes))
        return folder

    return write


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def merge(*words):
    return main(["merge", *map(str, words), "--out", "out"])


def read(out):
    return {path.stem: json.loads(path.read_text()) for path in sorted(out.iterdir())}


def edit(path, change):
    document = json.loads(path.read_text())
    change(document)
    path.write_text(json.dumps(document))


def to_journal(path, tail=""):
    document = json.loads(path.read_text())
    lines = [{"context": document["context"]}, *document["benchmarks"], *document["unmeasured"]]
    lines.insert(1, {"name": CELLS[0][0]["name"], "round": {"samples_ns": [1, 2]}})
    path.with_suffix(".journal.jsonl").write_text("".join(f"{json.dumps(line)}\n" for line in lines) + tail)
    path.unlink()


def test_all_shards_give_every_row_in_the_order_of_the_plan(shard, out, capsys):
    assert merge(shard(3), shard(1), shard(2)) == 0
    assert capsys.readouterr().err == ""
    rows = [row for file in read(out).values() for row in file["benchmarks"] + file["unmeasured"]]
    assert rows == [row | {"shard": f"{owner}/3"} for row, owner in CELLS]
    assert [run.partial for run in load_runs(out)] == [None] * 3


def test_each_shard_keeps_its_provenance_and_ceilings(shard, out):
    merge(shard(1), shard(2), shard(3))
    context = read(out)["second"]["context"]
    kept = [(part["shard"], part["host_name"], part["ceilings"]) for part in context["shards"]]
    assert kept == [("1/3", "node1", {"host_read": 1e9}), ("3/3", "node3", {"host_read": 3e9})]
    assert (context["ceilings"], context["run_seconds"]) == ({"host_read": 3e9}, 4)
    assert context["command"] == ["tally", "bench", "--resume"]
    assert not {"shard", "plan", "incomplete"} & context.keys()


def test_a_missing_shard_has_its_cells_named_even_of_a_problem_that_no_other_ran(shard, out, capsys):
    assert merge(shard(1), shard(2)) == 1
    missing = [row["name"] for row, owner in CELLS if owner == 3]
    lines = capsys.readouterr().err.splitlines()
    assert lines[:4] == [
        *(f"missing: {name}, of shard 3/3" for name in missing),
        "note: shards to run or resume: 3 of 3",
    ]
    files = read(out)
    assert {name: len(file["benchmarks"]) for name, file in files.items()} == {"first": 2, "second": 1}
    for file in files.values():
        assert file["context"]["incomplete"] == {"missing": missing, "doubled": [], "unfinished": []}


@pytest.mark.parametrize(
    ("tail", "saying"), [("3\n", "lines[3]: Expected `object`"), ("{}\n", "unmeasured[0]")]
)
def test_a_damaged_journal_is_named(shard, capsys, tail, saying):
    to_journal(shard(2) / "first.json", tail)
    assert merge("2") == 2
    assert f"2/first.journal.jsonl: {saying}" in capsys.readouterr().err


def test_a_shard_that_died_before_its_first_cell_is_missing(shard, tmp_path, capsys):
    (tmp_path / "2").mkdir()
    assert merge(shard(1), "2", shard(3)) == 1
    assert f"missing: {CELLS[0][0]['name']}" in capsys.readouterr().err


def test_a_doubled_cell_is_named_and_both_rows_are_kept(shard, out, capsys):
    again = shard(2, "again")
    edit(again / "first.json", lambda file: file["benchmarks"][0].update(real_time=5))
    assert merge(shard(1), shard(2), again, shard(3)) == 1
    row = CELLS[0][0]
    assert f"doubled: {row['name']}, in {out.with_name('2')} and {again}" in capsys.readouterr().err
    file = read(out)["first"]
    assert [each["real_time"] for each in file["benchmarks"] if each["name"] == row["name"]] == [
        row["real_time"]
    ]
    assert [each["real_time"] for each in file["doubled"]] == [5]
    assert file["context"]["incomplete"]["doubled"] == [row["name"]]


def test_an_unfinished_shard_is_named_and_gives_its_whole_lines(shard, out, capsys):
    to_journal(shard(3) / "first.json", tail='{"name": "cut of')
    to_journal(out.with_name("3") / "second.json")
    assert merge(shard(1), shard(2), "3") == 1
    assert "unfinished: shard 3/3, in 3/first.journal.jsonl" in capsys.readouterr().err
    incomplete = read(out)["first"]["context"]["incomplete"]
    assert incomplete == {"missing": [], "doubled": [], "unfinished": ["3/3"]}


GPU = {"model": "Synthetic Accelerator 80GB", "driver": "1", "mig": False}
CPU = {"model": "Synthetic Processor 8480+", "threads": 16}


@pytest.mark.parametrize(
    ("change", "saying"),
    [
        ({"cpu": CPU | {"model": "Other"}}, "Other, 16 threads"),
        ({"cpu": CPU | {"threads": 8}, "plan": PLAN | {"hash": "bb"}}, "8 threads"),
        ({"gpu": GPU | {"model": "Other"}}, "16 threads, Other"),
        ({"gpu": GPU | {"mig": True}}, "MIG"),
        ({"gpu": None}, "no GPU"),
        ({"binary_hash": "1"}, "2 binaries"),
        ({"plan": PLAN | {"hash": "bb"}}, "2 plans"),
        ({"shard": "2/4"}, "2 plans"),
        ({"input_checksum": "1"}, "2 input files"),
        ({"shard": "1/3"}, "not in the plan of shard 1/3"),
        ({"shard": "second"}, "context.shard: Expected `str` matching"),
        ({"plan": PLAN | {"shards": []}}, "context.plan: shards: expected 6 numbers"),
        ({"load_avg": float("nan")}, "not finite"),
    ],
)
def test_a_shard_that_does_not_belong_is_refused(shard, out, capsys, change, saying):
    assert merge(shard(1), shard(2, **change), shard(3)) == 2
    assert saying in capsys.readouterr().err
    assert not out.exists()


def test_slices_of_two_sizes_are_different_hardware(shard, capsys):
    slices = [shard(i, gpu=GPU | {"mig": True, "multiprocessors": 16 * i}) for i in (1, 2)]
    assert merge(*slices) == 2
    assert f"(MIG, 32 SMs): {slices[1]}" in capsys.readouterr().err


def test_shards_that_read_different_data_are_refused(shard, capsys):
    edit(shard(2) / "first.json", lambda file: file["benchmarks"][0].update(input_checksum="01"))
    assert merge(shard(1), "2", shard(3)) == 2
    assert "different data for uniform" in capsys.readouterr().err


def test_only_the_shards_of_one_problem_must_have_the_same_python_files(shard, capsys):
    folders = [shard(index, python_hash="aa") for index in (1, 2, 3)]
    edit(folders[2] / "third.json", lambda file: file["context"].update(python_hash="bb"))
    assert merge(*folders) == 0
    edit(folders[2] / "first.json", lambda file: file["context"].update(python_hash="bb"))
    assert merge(*folders, "--overwrite") == 2
    assert "2 sets of Python files" in capsys.readouterr().err


def test_another_driver_and_a_failed_cell_only_warn(shard, capsys):
    odd = shard(3, gpu=GPU | {"driver": "2"})
    edit(odd / "first.json", lambda file: file["unmeasured"][0].update(status="wrong", reason="why"))
    assert merge(shard(1), shard(2), odd) == 0
    assert capsys.readouterr().err.splitlines() == [
        "warning: the shards ran on different drivers: 1, 2",
        "warning: first/sort_scan: wrong: why",
    ]


@pytest.mark.parametrize(
    ("folders", "saying"),
    [(["1", "./1"], "named twice"), (["1", "absent"], "cannot read"), (["1", "whole"], "not a shard")],
)
def test_bad_folders_are_refused(shard, tmp_path, capsys, folders, saying):
    shard(1)
    synthetic.write(tmp_path / "whole", synthetic.one_cell())
    assert merge(*folders) == 2
    assert saying in capsys.readouterr().err


def test_results_are_replaced_only_on_request_and_shards_never(shard, out, capsys):
    assert merge(shard(1), shard(2), shard(3)) == 0
    before = read(out)
    assert merge("1", "2") == 2
    assert "--overwrite" in capsys.readouterr().err
    assert read(out) == before
    assert merge("1", "2", "--overwrite") == 1
    assert list(read(out)) == ["first", "second"]
    assert main(["merge", "1", "2", "--out", "2", "--overwrite"]) == 2
    assert "among the shards" in capsys.readouterr().err


@pytest.mark.usefixtures("quick_builds")
def test_build_warns_of_a_shard_and_of_an_incomplete_merge(shard, capsys):
    merge(shard(2))
    assert main(["build", "2", "out", "--out", "figures"]) == 0
    err = capsys.readouterr().err
    assert "2/first.json is only shard 2/3" in err and "out/first.json is from an incomplete merge" in err


def test_peers_go_along_whole_unless_two_runs_of_them_clash(shard, out, tmp_path, capsys):
    folders = [shard(1), shard(2), shard(3)]
    rows = [synthetic_peers.peer("numpy", cell("first", "serial"))]
    original = synthetic_peers.write(tmp_path / "peers", rows, problem="first")
    synthetic_peers.write(folders[0], [], problem="first")
    assert merge(*folders, original.parent) == 2
    assert "two runs of the same peers" in capsys.readouterr().err and not out.exists()

    synthetic_peers.write(folders[0], rows, problem="first")
    assert merge(*folders, original.parent) == 0
    assert "warning" not in capsys.readouterr().err
    assert (out / original.name).read_bytes() == original.read_bytes()
    assert len(read(out)["first"]["benchmarks"]) == 2
