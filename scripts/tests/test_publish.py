"""`make publish` copies finished full runs, and only those."""

import json
import sys

import pytest


def write_run(checkout, problem="p", status="skipped", **context):
    context = {
        "schema_version": 1,
        "matrix": "full",
        "dirty": False,
        "gpu": {"model": "NVIDIA H100 80GB HBM3", "mig": False},
        "cpu": {"model": "Some CPU"},
        **context,
    }
    unmeasured = [{"name": "cell", "status": status, "reason": "why"}]
    run = {"context": context, "benchmarks": [{}], "unmeasured": unmeasured}
    return checkout.write(f"results/local/full/{problem}.json", json.dumps(run, indent=3))


def publish(checkout, *variables):
    return checkout.run("make", "publish", f"PYTHON={sys.executable}", *variables)


def published(checkout):
    return sorted(f"{path.parent.name}/{path.name}" for path in checkout.root.glob("results/*/*.json"))


def test_a_file_is_replaced_whole_and_others_stay(checkout):
    source = write_run(checkout)
    write_run(checkout, "q", matrix="quick")
    target = checkout.write("results/h100/p.json", "old")
    checkout.write("results/h100/r.json")
    assert publish(checkout, "PROBLEM=p").returncode == 0
    assert target.read_bytes() == source.read_bytes()
    assert published(checkout) == ["h100/p.json", "h100/r.json"]


def test_the_resident_gpu_cells_are_enough_with_the_flags_in_any_order(checkout):
    command = ["tally", "bench", "--feed=resident", "--matrix", "full", "--problem", "p", "--backend", "cuda"]
    write_run(checkout, matrix="custom", command=command)
    publish(checkout)
    assert published(checkout) == ["h100/p.json"]


def test_profiles_go_with_their_run(checkout):
    write_run(checkout)
    checkout.write("results/local/full/profiles/p.json", "counters")
    publish(checkout)
    assert (checkout.root / "results/h100/profiles/p.json").read_text() == "counters"


def test_only_files_that_are_named_after_a_problem_are_published(checkout):
    for name in ("p", "p.other"):
        write_run(checkout, name)
    assert publish(checkout).returncode == 0
    assert published(checkout) == ["h100/p.json"]


def test_a_capped_gpu_does_not_pass_for_the_real_one(checkout):
    write_run(checkout, gpu={"model": "NVIDIA H100", "mig": False, "capped": True})
    assert "TALLY_CAP_" in publish(checkout).stderr
    assert published(checkout) == []


def test_a_newer_version_is_named(checkout):
    write_run(checkout, schema_version=2)
    assert "p.json has format version 2, not 1" in publish(checkout).stderr
    assert published(checkout) == []


@pytest.mark.parametrize(
    ("context", "machine"),
    [
        ({"gpu": {"model": "NVIDIA A100-SXM4-80GB", "mig": False}}, "a100"),
        ({"gpu": {"model": "NVIDIA H100 PCIe", "mig": False}}, "h100-pcie"),
        ({"gpu": {"model": "NVIDIA H100 80GB HBM3", "mig": True}}, "h100-mig"),
        ({"gpu": {"model": "NVIDIA H100 80GB HBM3 MIG 1g.10gb", "mig": True}}, "h100-mig-1g-10gb"),
        ({"gpu": {"model": "NVIDIA GeForce RTX 4090", "mig": False}}, "rtx-4090"),
        ({"gpu": None, "cpu": {"model": "Intel(R) Xeon(R) Gold 6248 CPU @ 2.50GHz"}}, "xeon-gold-6248"),
        ({"gpu": None, "cpu": {"model": "AMD EPYC 7763 64-Core Processor"}}, "epyc-7763"),
    ],
)
def test_the_machine_is_named_after_its_model(checkout, context, machine):
    write_run(checkout, **context)
    publish(checkout)
    assert published(checkout) == [f"{machine}/p.json"]


def test_the_machine_can_be_named(checkout):
    write_run(checkout)
    for bad in ("local", "a/b"):
        assert "cannot name a machine" in publish(checkout, f"MACHINE={bad}").stderr
    publish(checkout, "MACHINE=lab")
    assert published(checkout) == ["lab/p.json"]


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"shard": "1/4"}, "shard 1/4"),
        ({"matrix": "quick"}, "'quick', not 'full'"),
        ({"status": "wrong"}, "wrong: cell: why"),
        ({"status": "crashed"}, "crashed: cell"),
        ({"status": "timeout"}, "timeout: cell"),
        ({"gpu": 3}, "not a results file"),
    ],
)
def test_one_bad_run_stops_them_all(checkout, fault, message):
    write_run(checkout)
    write_run(checkout, "q", **fault)
    result = publish(checkout)
    assert result.returncode != 0
    assert message in result.stderr
    assert published(checkout) == []


@pytest.mark.parametrize("problem", ["p", "with_only_a_journal"])
def test_an_unfinished_run_is_refused(checkout, problem):
    write_run(checkout)
    checkout.write(f"results/local/full/{problem}.journal.jsonl")
    assert "unfinished" in publish(checkout).stderr
    assert published(checkout) == []


def test_a_missing_run_is_named(checkout):
    assert "holds no results" in publish(checkout).stderr
    write_run(checkout)
    assert "no run of 'q', only of: p" in publish(checkout, "PROBLEM=q").stderr
