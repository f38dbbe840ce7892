"""A run that is suspended, short of memory or busy at its start still records true statuses."""

import json
import os
import re
import signal
import time
from dataclasses import replace

import pytest


def test_a_suspended_run_has_not_hung(tally_with_fixtures):
    words = ("verify", "--problem", "linear_binning", "--variant", "odd_*", "--timeout", 2)
    with tally_with_fixtures.start(*words, start_new_session=True) as process:
        time.sleep(1)
        os.killpg(process.pid, signal.SIGSTOP)
        time.sleep(3)
        os.killpg(process.pid, signal.SIGCONT)
        out, _ = process.communicate(timeout=120)
    assert b"timeout" not in out
    assert process.returncode == 0


@pytest.mark.uninstrumented
def test_a_reference_that_does_not_fit_skips_its_cell(tally, tmp_path):
    program = tally.on_one_core()
    program = replace(program, launcher=("prlimit", f"--as={600 << 20}", *program.launcher))
    params = [f"--param=bins={bins}" for bins in (4001, 2**24, 257)]
    results = program.bench(tmp_path, "--variant", "serial", "--size", "1MiB", "--budget", 0.5, *params)
    assert [results.row(params={"bins": bins})["status"] for bins in (4001, 257)] == ["ok", "ok"]
    reason = results.row(params={"bins": 2**24})["reason"]
    assert re.fullmatch(r"too little host memory: needs [\d.]+ MiB, [\d.]+ MiB available", reason)


@pytest.mark.uninstrumented
def test_a_ceiling_from_a_busy_moment_is_read_again_and_condemns_no_cell(tally, tmp_path):
    words = ("--variant", "serial", "--size", "4KiB", "--budget", 1)
    first = tally.bench(tmp_path, *words, problem="word_count")
    first.context["ceilings"]["host_read"] = 1e6
    first.path.write_text(json.dumps(first.document))
    results = tally.bench(tmp_path, *words, "--size", "4MiB", "--resume", problem="word_count")
    assert results.row(size=4 << 20)["status"] == "ok"
    assert results.context["ceilings_before"]["host_read"] == 1e6
    assert results.context["ceilings"]["host_read"] == results.context["ceilings_after"]["host_read"] > 1e6


@pytest.mark.uninstrumented
def test_a_team_that_waits_for_its_cpu_condemns_no_cell(tally, tmp_path):
    cpu = min(os.sched_getaffinity(0))
    crowded = {"OMP_PLACES": f"{{{cpu}}}", "OMP_PROC_BIND": "true", "OMP_WAIT_POLICY": "active"}
    crowded["OMP_THREAD_LIMIT"] = "8"  # each thread spins through its turn, so more would take minutes
    words = ("--variant", "vector_masks", "--threads", 1, "--size", "4MiB", "--budget", 1)
    results = replace(tally, variables=crowded).bench(tmp_path, *words, problem="word_count")
    assert results.row(size=4 << 20)["status"] == "ok"
