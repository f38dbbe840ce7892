"""The harness catches each deliberately bad variant, and the honest cells around it still finish.

An early cheat fails verify. A late one passes it, and misbehaves only in timed calls with 777 bins.
"""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

LATE = {"bins": 777}
BAD_BIN = r"bin \d+ is \S+, want \S+"
UNWRITTEN = r"rejected is \d+, want|written"

# A fault's status, and a pattern for its reason.
FAULTS = {
    "wrong_bin": ("wrong", r"bin [01] is \S+, want \S+"),
    "nan": ("wrong", r"bin 1 is -?nan"),
    "unwritten": ("wrong", UNWRITTEN),
    "lost_update": ("wrong", BAD_BIN),
    "first_call_only": ("wrong", rf"(input|call) 2\b.*({UNWRITTEN})"),
    "remembered": ("wrong", BAD_BIN),
    "past_output": ("wrong", "wrote outside its output"),
    "past_scratch": ("wrong", "wrote outside a scratch buffer"),
    "changed_input": ("wrong", "changed its input"),
    "hang": ("timeout", r"no answer in \d s"),
}
CPU_FAULTS = FAULTS | {"crash": ("crashed", "signal 11"), "exits": ("crashed", "exited with code 0")}
GPU_FAULTS = FAULTS | {
    "crash": ("crashed", r"cudaError\w+"),
    "changed_input": ("crashed", "cudaErrorIllegalAddress"),
    "other_stream": ("wrong", f"{UNWRITTEN}|{BAD_BIN}"),
    "refused_launch": ("crashed", "cudaErrorInvalid(Configuration|Value)"),
}
STREAMED_FAULTS = ["wrong_bin", "nan", "unwritten", "lost_update", "past_output", "past_scratch", "crash"]
STREAMED_CHEATS = [f"cpu_late_{fault}" for fault in STREAMED_FAULTS]
STREAMED_FEEDS = ["file_mmap", "file_parallel"]

CPU_EARLY = {f"cpu_{fault}": verdict for fault, verdict in CPU_FAULTS.items()}
CPU_EARLY["cpu_past_input"] = ("crashed", "signal 11")
CPU_LATE = {f"cpu_late_{fault}": verdict for fault, verdict in CPU_FAULTS.items()}
GPU_EARLY = {f"gpu_{fault}": verdict for fault, verdict in GPU_FAULTS.items()}
GPU_EARLY["gpu_early_start"] = ("wrong", f"rejected is|{BAD_BIN}")
GPU_LATE = {f"gpu_late_{fault}": verdict for fault, verdict in GPU_FAULTS.items()}


def bench_between(program, folder, first, cheats, last, size, seconds):
    groups = [{"variants": names, "params": LATE, "sizes": size} for names in (first, list(cheats), last)]
    return program.bench_groups(folder, groups, "--timeout", seconds, budget=seconds, code=None)


def verify(program, variants, *words):
    named = (f"--variant={name}" for name in variants)
    return program("verify", "--problem", "linear_binning", *words, *named, code=None)


def verdicts(run):
    return run.verdicts("linear_binning")


def assert_caught(row, status, pattern):
    assert row["status"] == status, row.get("reason")
    assert re.search(pattern, row["reason"])


def assert_honest_cells_finished(results, first, last):
    progress = re.findall(r"^\[\d+/\d+\] linear_binning/(\w+)", results.run.err, re.MULTILINE)
    assert progress[-1] == last
    assert all("_late_" not in variant for variant in progress[: progress.index(first)])
    for variant in (first, last):
        row = results.row(variant=variant)
        assert row["status"] == "ok", row.get("reason")
    assert results.run.code == 1


@pytest.fixture(scope="module")
def cpu_run(tally_with_fixtures, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cpu_cheats")
    return bench_between(tally_with_fixtures, folder, "serial", CPU_EARLY | CPU_LATE, "openmp", "16MiB", 4)


def test_every_cheat_has_an_expected_verdict(tally_with_fixtures):
    names = tally_with_fixtures.variants(problem="linear_binning")
    cheats = {name for name in names if name.startswith(("cpu_", "gpu_"))}
    assert cheats <= {*CPU_EARLY, *CPU_LATE, *GPU_EARLY, *GPU_LATE}


def test_the_shipped_program_has_no_cheat(tally):
    assert not [
        name for name in tally.variants() if name.startswith(("cpu_", "gpu_", "odd_", "habit_", "bug_"))
    ]


@pytest.mark.parametrize("variant", CPU_EARLY)
def test_an_early_cpu_cheat_fails_verify_and_is_not_timed(cpu_run, variant):
    row = cpu_run.row(variant=variant)
    assert_caught(row, *CPU_EARLY[variant])
    assert re.match(r"failed verify: .*case \w+/", row["reason"])


@pytest.mark.parametrize("variant", CPU_LATE)
def test_a_late_cpu_cheat_is_caught_while_timed(cpu_run, variant):
    row = cpu_run.row(variant=variant)
    assert_caught(row, *CPU_LATE[variant])
    assert "verify" not in row["reason"]


@pytest.mark.parametrize("variant", ["cpu_unwritten", "cpu_late_unwritten"])
def test_an_output_never_written_is_called_so(cpu_run, variant):
    assert "written" in cpu_run.row(variant=variant)["reason"]


def test_honest_cpu_cells_finish_and_the_run_exits_1(cpu_run):
    assert_honest_cells_finished(cpu_run, "serial", "openmp")


def test_a_failed_cell_is_printed_but_has_no_time_or_rank(cpu_run):
    for row in cpu_run.document["unmeasured"]:
        assert "real_time" not in row
        assert f"{row['status']}: {row['reason']}" in cpu_run.run.out
        assert not re.search(rf"^ +\d+ +{row['variant']} ", cpu_run.run.out, re.MULTILINE)


@pytest.fixture(scope="module")
def temporary(tmp_path_factory):
    return tmp_path_factory.mktemp("temporary")


@pytest.fixture(scope="module")
def other_cells(tally_with_fixtures, tmp_path_factory, temporary):
    """Other sizes and feeds. They share one run, since every run measures the machine's ceilings."""
    groups = [
        {"variants": "cpu_late_changed_input", "params": LATE, "sizes": ["4KiB", "64KiB"]},
        {"variants": [*STREAMED_CHEATS, "serial"], "params": LATE, "sizes": "2MiB", "feeds": STREAMED_FEEDS},
        {"variants": "cpu_nan", "datasets": ["uniform", "sorted"], "sizes": [0, "4KiB"]},
        {"variants": "odd_excuse", "params": LATE, "sizes": "1MiB"},
    ]
    program = tally_with_fixtures.with_temporary_folder(temporary)
    return program.bench_groups(tmp_path_factory.mktemp("other_cells"), groups, code=1)


@pytest.mark.parametrize("size", [4096, 65536])
def test_a_change_to_the_input_is_caught_though_a_later_instance_undoes_it(other_cells, size):
    # Each instance swaps two samples once, and 64 KiB gets exactly one trial instance before the timed one.
    assert_caught(other_cells.row(variant="cpu_late_changed_input", size=size), *FAULTS["changed_input"])


@pytest.mark.parametrize("feed", STREAMED_FEEDS)
def test_a_late_cheat_is_caught_on_a_streamed_feed_and_leaves_no_file(other_cells, temporary, feed):
    assert not list(temporary.iterdir())
    assert other_cells.row(variant="serial", feed=feed)["status"] == "ok"
    for variant in STREAMED_CHEATS:
        row = other_cells.row(variant=variant, feed=feed)
        assert_caught(row, *CPU_LATE[variant])
        assert "verify" not in row["reason"]


def test_failing_verify_marks_every_cell_of_the_variant_wrong(other_cells):
    assert [row["status"] for row in other_cells.where(variant="cpu_nan")] == ["wrong"] * 4


def test_float32_is_no_excuse_for_a_fault(other_cells):
    assert_caught(other_cells.row(variant="odd_excuse"), "wrong", "bin 5 is 0")


def test_verify_reports_each_cheat_goes_on_and_exits_1(tally_with_fixtures):
    cheats = ["cpu_crash", "cpu_remembered", "cpu_wrong_bin"]
    run = verify(tally_with_fixtures, [*cheats, "serial"], "--case", "small/*")
    for variant in cheats:
        assert_caught(verdicts(run)[variant], *CPU_EARLY[variant])
    assert verdicts(run)["serial"]["status"] == "ok"
    assert run.out.endswith("1 passed, 3 failed, 0 skipped\n")
    assert run.code == 1


@pytest.fixture(scope="module")
def gpu_runs(tally_with_fixtures, tmp_path_factory):
    """Each failure costs a start of CUDA, so the early and the late cheats run side by side."""
    program = tally_with_fixtures.with_gpu()
    folder = tmp_path_factory.mktemp("gpu_cheats")
    with ThreadPoolExecutor() as pool:
        early = pool.submit(verify, program, ["cub_sort_reduce", *GPU_EARLY, "sort_scan"], "--timeout", 3)
        late = pool.submit(
            bench_between, program, folder, "cub_sort_reduce", GPU_LATE, "sort_scan", "256MiB", 3
        )
    return {"early": early.result(), "late": late.result()}


@pytest.mark.gpu
@pytest.mark.parametrize("variant", GPU_EARLY)
def test_an_early_gpu_cheat_fails_verify(gpu_runs, variant):
    assert_caught(verdicts(gpu_runs["early"])[variant], *GPU_EARLY[variant])


@pytest.mark.gpu
def test_honest_gpu_variants_pass_and_verify_exits_1(gpu_runs):
    for variant in ("cub_sort_reduce", "sort_scan"):
        assert_caught(verdicts(gpu_runs["early"])[variant], "ok", r"\d+ cases")
    assert gpu_runs["early"].code == 1


@pytest.mark.gpu
@pytest.mark.parametrize("variant", GPU_LATE)
def test_a_late_gpu_cheat_is_caught_while_timed(gpu_runs, variant):
    row = gpu_runs["late"].row(variant=variant)
    assert_caught(row, *GPU_LATE[variant])
    assert "verify" not in row["reason"]


@pytest.mark.gpu
def test_honest_gpu_cells_finish_and_the_run_exits_1(gpu_runs):
    assert_honest_cells_finished(gpu_runs["late"], "cub_sort_reduce", "sort_scan")
