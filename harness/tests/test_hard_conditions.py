"""A run that is suspended, short of memory or busy at its start still records true statuses."""

import json
import os
import re
import signal
import time
from dataclasses import replace

import pytest
from watched_run import SUSPEND, SUSPENDING_SIZE, state_of, stored, wait_for


def test_a_suspended_run_has_not_hung(tally_with_fixtures, here):
    words = ("--problem=toy_words", "--variant=hash_map", f"--size={SUSPENDING_SIZE}", "--out", here)
    program = replace(tally_with_fixtures, variables=SUSPEND)
    with program.start(
        "bench", *words, "--timeout=1.5", "--budget=1.5", "--rounds=1", start_new_session=True
    ) as process:
        wait_for(lambda: state_of(process.pid) in "TZ")
        assert process.poll() is None
        time.sleep(2)
        os.killpg(process.pid, signal.SIGCONT)
        process.communicate(timeout=120)
    assert [row["status"] for row in stored(here, "toy_words")] == ["ok"]


@pytest.mark.uninstrumented
def test_a_reference_that_does_not_fit_skips_its_cell(tally_with_fixtures, tmp_path):
    program = tally_with_fixtures.on_one_core()
    program = replace(program, launcher=("prlimit", f"--as={600 << 20}", *program.launcher))
    groups = [{"variants": "serial", "sizes": "1MiB", "params": {"bins": [4001, 2**24, 257]}}]
    results = program.bench_groups(tmp_path, groups)
    assert [results.row(params={"bins": bins})["status"] for bins in (4001, 257)] == ["ok", "ok"]
    reason = results.row(params={"bins": 2**24})["reason"]
    assert re.fullmatch(r"too little host memory: needs [\d.]+ MiB, [\d.]+ MiB available", reason)


@pytest.mark.uninstrumented
def test_a_ceiling_from_a_busy_moment_is_measured_again_and_fails_no_cell(tally_with_fixtures, tmp_path):
    def bench(size):
        groups = [{"variants": "serial", "sizes": size}]
        return tally_with_fixtures.bench_groups(tmp_path, groups, "--resume", problem="byte_histogram")

    first = bench("4KiB")
    first.context["ceilings"]["host_read"] = 1e6
    first.path.write_text(json.dumps(first.document))
    results = bench("4MiB")
    assert results.row(size=4 << 20)["status"] == "ok"
    assert results.context["ceilings_before"]["host_read"] == 1e6
    assert results.context["ceilings"]["host_read"] == results.context["ceilings_after"]["host_read"] > 1e6


@pytest.mark.uninstrumented
def test_threads_that_wait_for_their_cpu_fail_no_cell(tally_with_fixtures, tmp_path):
    cpu = min(os.sched_getaffinity(0))
    crowded = {"OMP_PLACES": f"{{{cpu}}}", "OMP_PROC_BIND": "true", "OMP_WAIT_POLICY": "active"}
    crowded["OMP_THREAD_LIMIT"] = "8"  # each thread spins through its turn, so more would take minutes
    groups = [{"variants": "pair_table", "threads": 1, "sizes": "4MiB"}]
    program = replace(tally_with_fixtures, variables=crowded)
    assert program.bench_groups(tmp_path, groups, problem="byte_histogram").row()["status"] == "ok"
