"""The check against Nsight Compute, with a stand-in for it."""

import json
import sys

import pytest

HEADER = '==PROF== Connected\n"ID","Process ID","Metric Name","Metric Value"\n'


def write_run(checkout, problem, ns, folder="run", sources="0", gpu="H100", status="ok"):
    cell = {"problem": problem, "variant": "best", "champion": True, "backend": "cuda", "feed": "resident"}
    cell |= {
        "size": 1 << 30,
        "status": status,
        "default_tuning": True,
        "dataset": "first",
        "params": {"n": 1},
    }
    others = [{"params": {"n": 2}}, {"size": 4096}, {"dataset": "second"}, {"backend": "cpu"}]
    rows = [cell | other | {"real_time": 1} for other in others] + [cell | {"real_time": ns}]
    context = {"default_dataset": "first", "default_params": {"n": 1, "of_another_dataset": 5}}
    context |= {"source_hash": sources, "gpu": {"model": gpu}}
    checkout.write(f"{folder}/{problem}.json", json.dumps({"context": context, "benchmarks": rows}))


def check(checkout, log, code=0):
    checkout.write("log", log)
    checkout.write("profiled/.keep")
    logs = 'until [ "$1" = --log-file ]; do shift; done; cp log "$2"'
    runs = 'until [ "$1" = --out ]; do shift; done; cp -r profiled "$2"'
    checkout.stub("ncu", f"{logs}; {runs}; exit {code}")
    return checkout.run(sys.executable, "scripts/check_with_ncu.py", "run")


@pytest.mark.parametrize(("ns", "shown", "agreeing"), [(510_000, "+2.0%", 2), (480_000, "-4.0%", 1)])
def test_each_champion_is_held_against_the_sum_of_its_kernels(checkout, ns, shown, agreeing):
    write_run(checkout, "a", 303_000)
    write_run(checkout, "b", ns)
    done = check(checkout, HEADER + '"0","9","t","2,000"\n"1","9","t","298,000"\n"2","7","t","500,000"\n')
    lines = [line.split() for line in done.stdout.splitlines()]
    assert lines[1] == ["a/best", "303.0", "us", "300.0", "us", "+1.0%"]
    assert (lines[2][0], lines[2][-1]) == ("b/best", shown)
    assert done.stdout.endswith(f"{agreeing} of 2 agree within 3%\n")
    assert done.returncode == 2 - agreeing
    assert "--rounds 1" in str(checkout.calls("ncu"))


def test_a_champion_without_a_correct_time_is_not_passed_over(checkout):
    write_run(checkout, "a", 1)
    write_run(checkout, "b", 1, status="inaccurate")
    done = check(checkout, HEADER + '"0","9","t","1"\n')
    assert done.returncode == 2 and "b.json has no resident cell" in done.stderr


@pytest.mark.parametrize(
    ("here", "warning"), [({}, None), ({"sources": "1"}, "other sources"), ({"gpu": "A100"}, "another GPU")]
)
def test_results_of_other_kernels_get_a_warning_and_peers_are_left_out(checkout, here, warning):
    write_run(checkout, "a", 1)
    checkout.write("run/a.peers.json", "{}")
    write_run(checkout, "a", 1, folder="profiled", **here)
    done = check(checkout, HEADER + '"0","9","t","1"\n')
    assert done.returncode == 0
    assert done.stderr == (f"warning: the results of a are from {warning}\n" if warning else "")


def test_a_kernel_without_a_time_is_no_disagreement(checkout):
    write_run(checkout, "a", 1)
    done = check(checkout, HEADER + '"0","9","t","n/a"\n')
    assert done.returncode == 2 and "no time for a kernel" in done.stderr


def test_the_profilers_refusal_is_passed_on(checkout):
    write_run(checkout, "a", 1)
    done = check(checkout, "==ERROR== ERR_NVGPUCTRPERM\n", code=1)
    assert done.returncode == 2
    assert "profiled 0 of 1 cells" in done.stderr and "ERR_NVGPUCTRPERM" in done.stderr


@pytest.mark.parametrize(
    ("text", "saying"), [(None, "has no <problem>.json"), ("[]", "a.json is not a results")]
)
def test_unusable_results_are_named(checkout, text, saying):
    if text:
        checkout.write("run/a.json", text)
    done = check(checkout, HEADER)
    assert done.returncode == 2 and saying in done.stderr
    assert not checkout.calls("ncu")
