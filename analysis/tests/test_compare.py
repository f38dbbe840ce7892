"""The rules of `tally-report compare`, on made-up runs. test_compare_noise.py has the real ones."""

import json
import math
import random
import subprocess
import sys
from pathlib import Path

import pytest
import synthetic
import synthetic_peers
from synthetic import GIB, KIB, MIB, measured, unmeasured

from tally_report.commands import flags

GPU = "shared_fixed_point"


pytestmark = pytest.mark.usefixtures("here")


def cell(factor=1, variant=GPU, size=GIB, spread=0.002, **changes):
    """About 1 ms times the factor."""
    samples = [1e6 * factor * (1 + spread * step / 4) for step in range(-4, 5)]
    row = measured(variant, size=size, speed=size / (1e6 * factor), error=0, **changes)
    return synthetic.in_one_round(row, samples_ns=samples)


def write(folder, cells, **context):
    return synthetic.write(Path(folder), synthetic.results(cells, **context))


@pytest.fixture
def compare(report):
    def run(a, b, *words, code=0, **context_of_b):
        write("a", a)
        write("b", b, **context_of_b)
        return json.loads(report("compare", "a", "b", "--json", *words, code=code).out)

    return run


def verdicts(document):
    return [cell["verdict"] for cell in document["cells"]]


def flagged(document):
    return {cell["name"] for cell in document["cells"] if cell["verdict"] in ("slower", "faster")}


def host_run(factor=lambda variant, index: 1):
    """Five variants that take turns on twelve sizes."""
    return [
        cell(factor(variant, index), "serial", MIB + index)
        | {"variant": variant, "name": f"{variant}/{index}"}
        for index in range(12)
        for variant in "abcde"
    ]


@pytest.mark.parametrize(
    ("factor", "spread", "verdict"),
    [
        (1, 0.002, "same"),
        (1.015, 0.002, "same"),
        (1.04, 0.002, "unclear"),
        (1.06, 0.002, "slower"),
        (1 / 1.06, 0.002, "faster"),
        (1.1, 0.3, "unclear"),
        (1, 0.3, "unclear"),
        (3, 0.3, "slower"),
    ],
)
def test_the_verdict_follows_the_samples(factor, spread, verdict, compare):
    (found,) = compare([cell(1, spread=spread)], [cell(factor, spread=spread)], code=verdict == "slower")[
        "cells"
    ]
    assert found["verdict"] == verdict
    assert found["interval"][0] < found["ratio"] == pytest.approx(factor)
    assert found["interval"][1] > factor
    assert (found["a"]["time_ns"], found["b"]["time_ns"]) == pytest.approx((1e6, 1e6 * factor))


@pytest.mark.parametrize(("reach", "verdict"), [(1.01, "slower"), (1.3, "unclear")])
def test_samples_in_rounds_are_judged_by_the_recorded_interval(reach, verdict, compare):
    a, b = (
        [cell(by, "serial") | {"rounds": [3, 3, 3], "interval_ns": [1e6 * by / reach, 1e6 * by * reach]}]
        for by in (1, 1.2)
    )
    assert verdicts(compare(a, b, "--noise", 1, code=verdict == "slower")) == [verdict]


def test_the_overlap_is_counted_for_wall_clock_cells(compare, report):
    a, b = (
        [cell(), *(cell(by, "serial", MIB + index) for index, by in enumerate(factors))]
        for factors in ((1, 1, 1, 1), (1, 1.015, 1 / 1.015, 1.03))
    )
    assert compare(a, b)["wall_clock"] == {"cells": 4, "overlapping": 3}
    assert "The 95% intervals overlap in 3 of 4 wall-clock cells (75.0%)." in report("compare", "a", "b").out
    assert "overlap" not in report("compare", "a", "b", "--backend", "cuda").out


@pytest.mark.parametrize(("tick", "verdict"), [(32, "slower"), (1024, "unclear")])
def test_one_tick_of_the_event_timer_is_no_change(tick, verdict, compare):
    a, b = ([cell(ns / 1e6, spread=0)] for ns in (4096, 5120))
    context = synthetic.GPU | {"event_tick_ns": tick}
    assert verdicts(compare(a, b, code=verdict == "slower", gpu=context)) == [verdict]


def test_another_version_of_a_library_gets_a_warning(compare):
    a, b = ([cell(versions={"torch": version})] for version in ("2.10", "2.11"))
    assert compare(a, b)["warnings"] == ["the machines differ in torch: 2.10 in A, 2.11 in B"]


def test_the_threshold_and_the_noise_can_be_stated(compare):
    assert verdicts(compare([cell()], [cell(1.1)], "--threshold", "20%")) == ["same"]
    assert verdicts(compare([cell()], [cell(1.1)], "--noise", 15)) == ["unclear"]
    assert verdicts(compare([cell()], [cell(1.02)], "--threshold", 1, "--noise", 0.5, code=1)) == ["slower"]


def test_a_lone_cpu_cell_gets_a_wide_allowance(compare):
    assert verdicts(compare([cell(1, "serial")], [cell(1.5, "serial")])) == ["unclear"]
    assert verdicts(compare([cell(1, "serial")], [cell(2.5, "serial")], code=1)) == ["slower"]


@pytest.mark.parametrize("slowed", ["a", "ab", "abcde"])
def test_on_a_quiet_host_slower_variants_do_not_excuse_each_other(slowed, compare):
    chance = random.Random(1)
    after = host_run(lambda variant, _: chance.gauss(1, 0.005) * (1.1 if variant in slowed else 1))
    assert flagged(compare(host_run(), after, code=1)) == {f"{v}/{i}" for v in slowed for i in range(12)}


def test_one_slow_cell_is_flagged_but_a_burst_over_its_neighbours_is_not(compare):
    assert flagged(compare(host_run(), host_run(lambda v, i: 2 if (v, i) == ("c", 5) else 1), code=1)) == {
        "c/5"
    }
    assert flagged(compare(host_run(), host_run(lambda _, index: 2 if index == 5 else 1))) == set()


@pytest.mark.parametrize(
    "context",
    [
        {"ceilings": {"host_read": 60e9}},
        {"ceilings_before": {"host_read": 87.3e9}, "ceilings_after": {"host_read": 60e9}},
    ],
)
def test_a_slowdown_that_the_ceiling_shares_is_unclear(context, compare):
    assert set(verdicts(compare(host_run(), host_run(lambda *_: 1.3), **context))) == {"unclear"}


def test_a_filter_changes_no_verdict(compare):
    after = host_run(lambda variant, _: 1.1 if variant == "a" else 1)
    assert verdicts(compare(host_run(), after, "--variant", "a", code=1)) == ["slower"] * 12
    assert verdicts(compare(host_run(), after, "--variant", "b")) == ["same"] * 12


def test_repeated_runs_see_what_one_run_cannot(report):
    """Each cell moves by 3% from run to run."""
    chance = random.Random(2)
    for side, factor in (("a", 1), ("b", 1.1)):
        for repeat in range(10):
            run = host_run(lambda v, _, by=factor: math.exp(chance.gauss(0, 0.03)) * (by if v == "a" else 1))
            write(f"{side}/{repeat}", run)
    planted = {f"a/{index}" for index in range(12)}
    document = json.loads(report("compare", "a", "b", "--json", code=1).out)
    assert flagged(document) == planted
    assert document["cells"][0]["a"]["runs"] == 10
    assert flagged(json.loads(report("compare", "a/0", "b/0", "--json", "--variant", "b").out)) == set()


STATES = {
    "absent": [],
    "ok": [cell()],
    "inaccurate": [cell() | {"status": "inaccurate"}],
    "other": [cell(2) | {"input_checksum": "ff"}],
    **{status: [unmeasured(GPU, status=status)] for status in ("skipped", "wrong", "crashed", "timeout")},
}


@pytest.mark.parametrize(
    ("before", "after", "verdict"),
    [
        *((before, "wrong", "new failure") for before in ("ok", "inaccurate", "skipped", "absent")),
        *(("ok", after, "new failure") for after in ("crashed", "timeout", "inaccurate")),
        ("wrong", "crashed", "still failing"),
        ("wrong", "ok", "fixed"),
        ("ok", "skipped", "newly skipped"),
        ("skipped", "skipped", "still skipped"),
        ("skipped", "inaccurate", "newly measured"),
        ("inaccurate", "inaccurate", "same"),
        ("inaccurate", "ok", "same"),
        ("ok", "other", "other input"),
        ("ok", "absent", "only in A"),
        ("absent", "ok", "only in B"),
    ],
)
def test_every_change_of_status(before, after, verdict, compare):
    steady = [cell(size=MIB)]
    document = compare(STATES[before] + steady, STATES[after] + steady, code=verdict == "new failure")
    assert sorted(verdicts(document)) == sorted([verdict, "same"])


@pytest.mark.parametrize(("projected_ns", "verdict"), [(4e6, "newly skipped"), (11e6, "slower")])
def test_a_cell_that_is_far_over_its_budget_is_slower(projected_ns, verdict, compare, report):
    skipped = unmeasured(GPU, reason="over the time budget", projected_ns=projected_ns)
    steady = cell(size=MIB)
    code = verdict == "slower"
    assert verdicts(compare([cell(), steady], [skipped, steady], code=code)) == [verdict, "same"]
    first = report("compare", "a", "b", code=code).out.splitlines()[1]
    assert first.startswith(verdict) and first.endswith("(over the time budget)")


def test_a_problem_that_b_lacks_gets_a_warning(compare):
    write("a", [cell()], problem="second")
    synthetic_peers.write(Path("a"), [synthetic_peers.peer("torch", cell())])
    assert compare([cell()], [cell()])["warnings"] == ["b has no run of: second"]
    assert compare([cell()], [cell()], "--problem", "binning")["warnings"] == []


def test_a_failure_in_any_repeat_counts(report):
    for folder, state in (("a/1", "ok"), ("a/2", "ok"), ("b/1", "ok"), ("b/2", "crashed")):
        write(folder, STATES[state])
    assert "1 new failure" in report("compare", "a", "b", code=1).out


def test_a_new_default_tuning_is_held_against_the_old(compare):
    assert verdicts(compare([cell()], [cell(2, tuning={"block": 512})], code=1)) == ["slower"]


def test_the_agreement_figures(compare):
    factors = [1, 1.01, 1.02, 1 / 1.03, 1.04]
    before, after = ([cell(f, size=MIB + i) for i, f in enumerate(run)] for run in ([1] * 5, factors))
    expected = {
        "cells": 5,
        "agreeing": 3,
        "share": 0.6,
        "median": 0.02,
        "percentile_95": 0.038,
        "largest": 0.04,
    }
    found = compare([*before, cell(size=KIB)], [*after, cell(9, size=KIB)], "--min-size", "1MiB")["agreement"]
    assert found == pytest.approx(expected | {"within": 0.02})


def test_the_text_has_the_worst_first_and_no_control_character(report):
    odd = {"name": "a\x1b[2J\nb\udcff"}
    write(
        "a", [cell(size=size) for size in range(MIB, MIB + 20)] + [cell(size=1), cell(size=2) | odd, cell()]
    )
    slower = [cell(1.2, size=1), cell(1.5, size=2) | odd]
    write("b", [cell(size=size) for size in range(MIB, MIB + 20)] + slower + STATES["crashed"])
    text = report("compare", "a", "b", code=1).out
    lines = text.splitlines()
    assert lines[1].startswith("new failure") and "(no CUDA device)" in lines[1]
    assert "+50.0%" in lines[2] and lines[2].endswith(r"a\x1b[2J\nb\udcff") and "+20.0%" in lines[3]
    assert "and 5 more, which --all lists" in text
    assert "23 cells: 1 new failure, 2 slower, 0 unclear, 0 faster, 20 same." in text
    assert "agree within 2% in 20 of 22 (90.9%)" in text
    assert report("compare", "a", "b", "--all", code=1).out.count("\nsame ") == 20


def test_times_of_zero(compare):
    zero = cell() | {"samples_ns": [0] * 6}
    assert compare([zero], [zero])["cells"][0]["ratio"] == 1


GPU_CONTEXT = synthetic.results([])["context"]["gpu"]


@pytest.mark.parametrize(
    ("context", "warning"),
    [
        (
            {"cpu": {"model": "Other", "threads": 16}},
            "differ in CPU: Synthetic Processor 8480+ in A, Other in B",
        ),
        ({"cpu": {"model": "Synthetic Processor 8480+", "threads": 2}}, "differ in threads: 16 in A, 2 in B"),
        ({"gpu": None}, "differ in GPU: Synthetic Accelerator 80GB in A, none in B"),
        ({"gpu": GPU_CONTEXT | {"driver": "2"}}, "differ in driver: 1 in A, 2 in B"),
        ({"gpu": GPU_CONTEXT | {"mig": True}}, "differ in MIG: off in A, on in B"),
        ({"gpu": GPU_CONTEXT | {"capped": True}}, "differ in the GPU's caps: off in A, on in B"),
        (
            {"ceilings": {"host_read": 60e9}},
            "host_read ceilings are far apart: 87.3 GB/s in A, 60.0 GB/s in B",
        ),
        ({"ceilings": {"device_read": 2900e9}}, "device_read ceilings are far apart"),
        ({"ceilings": {"host_read": 80e9}, "host_name": "other"}, None),
    ],
)
def test_other_machines_get_a_warning(context, warning, report):
    write("a", [cell()])
    write("b", [cell()], **context)
    warnings = report("compare", "a", "b").err.splitlines()
    assert [warning in line for line in warnings] == ([True] if warning else [])


def test_a_problem_that_is_not_chosen_gets_no_warning(report):
    for side, rate in (("a", 90e9), ("b", 30e9)):
        write(side, [cell()])
        write(side, [cell(problem="other")], problem="other", ceilings={"host_read": rate})
    assert "for other" in report("compare", "a", "b").err
    assert report("compare", "a", "b", "--problem", "binning").err == ""


@pytest.mark.parametrize(
    ("before", "warned"), [({}, True), ({"graph": False}, True), ({"graph": True}, False)]
)
def test_a_graph_against_plain_launches_gets_a_warning(before, warned, compare):
    cells = [cell(size=size) for size in (MIB, GIB)]
    document = compare([one | before for one in cells], [one | {"graph": True} for one in cells])
    start = f"{cells[0]['name']} and 1 more ran as a CUDA graph in one run"
    assert [warning.startswith(start) for warning in document["warnings"]] == [True] * warned


def test_a_renamed_file_stands_against_its_own_problem(report):
    rival = synthetic_peers.peer("torch", cell())
    write("a", [cell()])
    write("a", [cell()], problem="second")
    synthetic_peers.write(Path("a"), [rival])
    write("b", [cell()]).rename("after.json")
    synthetic_peers.write(Path("b"), [synthetic_peers.peer("torch", cell(2))]).rename("rivals.json")
    assert (
        "2 cells: 0 slower, 1 only in A, 0 unclear, 0 faster, 1 same."
        in report("compare", "a", "after.json").out
    )
    assert "2 cells: 1 slower, 1 only in A" in report("compare", "a", "rivals.json", code=1).out


@pytest.mark.parametrize(
    ("words", "count"),
    [
        ("--problem bin*", 5),
        ("--variant champion", 3),
        ("--variant peer --variant ser*", 2),
        ("--backend cuda --feed resident --min-size 1MiB", 2),
        ("--feed file_*", 1),
        ("--dataset file:[a].txt", 1),
        ("--threads 16", 1),
        ("--max-size 1K", 1),
    ],
)
def test_filters(words, count, compare):
    cells = [
        cell(),
        cell(size=KIB),
        cell(1, "cub_sort_reduce"),
        cell(1, "packed_fixed_point", feed="file_mmap"),
        cell(1, "serial", dataset="file:[a].txt"),
    ]
    assert len(compare(cells, cells, *words.split())["cells"]) == count


def test_sizes_are_read_as_the_program_reads_them():
    texts = {"7": 7, "7B": 7, "2kB": 2000, "2K": 2048, "1.5MiB": 3 << 19, "40 MB": 40_000_000, "1t": 1 << 40}
    assert {text: flags.size(text) for text in texts} == texts


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a absent", "absent: cannot read the file"),
        ("a empty", "empty: holds no <problem>.json"),
        ("a started", "started: holds only an unfinished run"),
        ("a replaced", "replaced/binning.json is from before the unfinished run in binning.journal.jsonl"),
        ("a other", "have no cell in common"),
        ("a a --variant nothing", "no cell in common among those that the flags choose"),
        ("a mixed", "are from two binaries"),
        ("a edited", "or sets of Python files"),
        ("a bare", "benchmarks[0].samples_ns: Expected `array` of length >= 1"),
        ("a a --threshold nan", "'nan' is not a percentage"),
        ("a a --noise=-1", "'-1' is not a percentage"),
        ("a a --min-size 1MB/s", "'1MB/s' is not a size"),
    ],
)
def test_bad_input_exits_2(arguments, message, report):
    write("a", [cell()])
    write("other", [cell()], problem="second")
    write("mixed/1", [cell()])
    write("mixed/2", [cell()], binary_hash="1")
    write("edited/1", [cell()], python_hash="1")
    write("edited/2", [cell()], python_hash="2")
    write("bare", [cell() | {"samples_ns": []}])
    write("replaced", [cell()]).with_suffix(".journal.jsonl").touch()
    Path("empty").mkdir()
    Path("started").mkdir()
    Path("started/binning.journal.jsonl").touch()
    printed = report("compare", *arguments.split(), code=2)
    assert message in printed.err and printed.out == ""


def test_a_full_disk_is_not_taken_for_a_regression():
    write("a", [cell()])
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "tally_report", "compare", "a", "a"]
        finished = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert finished.returncode == 2
    assert finished.stderr == "tally-report: error: standard output: No space left on device\n"
