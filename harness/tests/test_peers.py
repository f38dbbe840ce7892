"""The runner of the peers, as a user calls it."""

import fcntl
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import jsonschema
import pytest

HARNESS = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(HARNESS))

from peers.runner.catalogue import peer_files_of  # noqa: E402
from peers.runner.record import new_folder, write_results  # noqa: E402
from peers.runner.sampling import OverBudget, interval, next_batch  # noqa: E402

SCHEMA = json.loads((HARNESS / "record/results.schema.json").read_text())
ONE_INPUT = ("--problem", "word_count", "--dataset", "prose", "--size", "64KiB")


def runner(tally, package=HARNESS / "peers", **variables):
    """A program whose path is the package, and which is started with `--tally` after it."""
    launcher = ("bash", "-c", 'exec "$0" "$2" --tally "$1" "${@:3}"', sys.executable, str(tally.path))
    return replace(tally, path=package, launcher=launcher, variables=variables)


class PeerResults:
    def __init__(self, run, folder, problem="word_count"):
        document = json.loads((folder / f"{problem}.peers.json").read_text())
        jsonschema.validate(document, SCHEMA)
        self.run, self.context = run, document["context"]
        self.rows = document["benchmarks"] + document["unmeasured"]

    def where(self, **wanted):
        return [row for row in self.rows if wanted.items() <= row.items()]

    def row(self, **wanted):
        (row,) = self.where(**wanted)
        return row


@pytest.fixture
def package(tmp_path):
    """A copy to add peers to."""
    return shutil.copytree(
        HARNESS / "peers", tmp_path / "peers", ignore=shutil.ignore_patterns("__pycache__")
    )


def add_peer(package, name, body, declared='"python"', problem="word_count", top=""):
    head = f'"""A test."""\nimport os, time\n{top}\nfrom peers.api import *\nPEER = Peer({declared})\n'
    (package / f"problems/{problem}/{name}.py").write_text(
        f"{head}calls = []\ndef solve(data, *setup):\n  {body}"
    )


@pytest.fixture(scope="module")
def tour(tally, tmp_path_factory):
    """Every peer of every problem, on one small input."""
    folder = tmp_path_factory.mktemp("tour")
    datasets = [word for name in ("prose", "narrow", "misses") for word in ("--dataset", name)]
    params = (
        "--param",
        "bins=4001",
        "--param",
        "names=4000",
        "--param",
        "needle=long",
        "--param",
        "vocabulary=1000",
    )
    peers = runner(tally, TMPDIR=str(tmp_path_factory.mktemp("scratch")))
    run = peers("--size", "64KiB", *datasets, *params, "--out", folder)
    assert list(Path(peers.variables["TMPDIR"]).iterdir()) == []
    return lambda problem: PeerResults(run, folder, problem)


def test_every_peer_is_right_or_says_why_it_did_not_run(tour, problem):
    results = tour(problem)
    assert sorted(row["variant"] for row in results.rows) == [
        peer_file.name for peer_file in peer_files_of(problem)
    ]
    for row in results.rows:
        assert row["peer"] == (row["variant"] != "tally_solve")
        if row["backend"] == "cuda":
            assert row["status"] == "skipped"
            assert any(cause in row["reason"] for cause in ("not installed", "GPU", "CUDA", "--compiled"))
        elif row["status"] != "ok":
            assert row["reason"].endswith(("is not installed", "several lines"))
        else:
            assert row["variant"] in results.run.out
            assert row["library"] in (*results.context["libraries"], "tally")
            assert row["bytes_per_second"] == pytest.approx(65536 / row["real_time"] * 1e9)
    assert results.where(library="numpy", status="ok")
    assert results.context["matrix"] == "custom"
    assert not any("/" in word for word in results.context["command"])
    assert "The run took" in results.run.out


@pytest.mark.parametrize("name", ["find_first", "linear_binning", "portfolio_value"])
def test_a_row_is_the_programs_row_for_the_same_bytes(tally, tour, tmp_path, name):
    theirs = tour(name).where(library="numpy")[0]
    cell = ("--variant", "serial", "--dataset", theirs["dataset"], "--size", "64KiB", "--budget", "0.05")
    results = tally.bench(tmp_path, *cell, problem=name)
    ours = results.row()
    assert set(theirs) == {*ours, "library"}
    assert theirs["name"] == ours["name"].replace("serial", theirs["variant"])
    for key in ("input_checksum", "params", "repeated", "error_limit"):
        assert theirs[key] == ours[key]
    assert theirs["items_per_second"] * theirs["real_time"] == pytest.approx(
        ours["items_per_second"] * ours["real_time"]
    )
    assert tour(name).context["cpu"] == results.context["cpu"]


def test_the_gpu_peers_cover_the_champions_cells(tally, problems):
    names = [name.split("/") for name in runner(tally)("--dry-run").out.splitlines()]
    champions = tally("bench", "--matrix", "full", "--variant", "champion", "--dry-run").out.splitlines()
    resident = [name.split("/") for name in champions if "/resident/" in name]
    for problem in problems:
        wanted = {
            (shape, size) for p, _, shape, size, *_ in resident if p == problem and int(size) >= 1 << 20
        }
        peer_files = peer_files_of(problem)
        assert {"torch", "cupy", "numpy"} <= {peer_file.peer.library for peer_file in peer_files}
        for peer_file in peer_files:
            got = {
                (shape, size) for p, peer, shape, size, *_ in names if (p, peer) == (problem, peer_file.name)
            }
            at_16_mib = {cell for cell in wanted if cell[1] == str(16 << 20)}
            assert got == wanted if peer_file.backend == "cuda" else at_16_mib <= got < wanted
    assert ["word_count", "python_split", "bible", "101250379", "resident", "threads:1"] in names


def test_a_search_counts_the_bytes_up_to_its_match(tally, bible, tmp_path):
    cell = ("--problem", "find_first", "--param", "needle=early", "--size", "5MB", "--backend", "cpu")
    results = PeerResults(runner(tally)(*cell, "--out", tmp_path), tmp_path, "find_first")
    for row in results.where(status="ok"):
        assert row["bytes_per_second"] * row["real_time"] / 1e9 == pytest.approx(50_000)
        assert row["repeated"]
    assert results.row(variant="grep")["status"] == "ok"


def test_a_faulty_peer_costs_its_own_cell(tally, package, tmp_path):
    right = "len(data.split())"
    faults = {
        "aborts": ("os.abort()", "crashed", "Aborted during the first call"),
        "hangs": (
            f"calls.append(0); time.sleep(600 * (len(calls) > 1)); return {right}",
            "timeout",
            "timed call",
        ),
        "hoards": ("return bytearray(1 << 60)", "skipped", "too little memory"),
        "miscounts": (f"return {right} + 1", "wrong", "call 1: the answer is"),
        "raises": ("return 1 / 0", "crashed", "ZeroDivisionError"),
        "slips": (f"calls.append(0); return {right} + (len(calls) == 5)", "wrong", "call 5"),
        "slow": (f"time.sleep(0.2); return {right}", "skipped", "over the time budget"),
    }
    for name, (body, _, _) in faults.items():
        add_peer(package, f"a_{name}", body)
    add_peer(package, "a_library_is_absent", "pass", '"no_such_module"')
    add_peer(package, "a_program_is_absent", "pass", '"no-such-program", command=True')
    add_peer(package, "a_talks", f"print('chatter'); return {right}")
    limits = ("--budget", 0.5, "--timeout", 2)
    run = runner(tally, package)(*ONE_INPUT, "--variant", "a_*", *limits, "--out", tmp_path, code=1)
    results = PeerResults(run, tmp_path)
    for name, (_, status, reason) in faults.items():
        row = results.row(variant=f"a_{name}")
        assert row["status"] == status and reason in row["reason"]
        assert row["reason"] in run.out
    assert results.row(variant="a_slow")["projected_ns"] >= 2e8
    assert results.row(variant="a_library_is_absent")["reason"] == "no_such_module is not installed"
    assert results.row(variant="a_program_is_absent")["reason"] == "no-such-program is not installed"
    assert results.row(variant="a_talks")["status"] == "ok"
    assert "chatter" not in run.out and "Traceback" not in run.err


def test_a_large_input_is_projected_from_a_smaller_one(tally, package, tmp_path):
    add_peer(package, "steady", "time.sleep(0.01); return 1")
    cell = ("--problem", "word_count", "--dataset", "constant", "--size", "16GiB", "--variant", "steady")
    row = PeerResults(runner(tally, package)(*cell, "--out", tmp_path), tmp_path).row()
    assert row["status"] == "skipped" and row["projected_ns"] >= 1024 * 1e7


def test_float32_that_passes_the_limit_is_inaccurate(tally, package, tmp_path):
    body = """b, n = np.zeros(setup[0], np.float32), data.astype(int)
  np.add.at(b, n, 1 - data % 1); np.add.at(b, n + 1, data % 1); return b, 0"""
    for sums in ("float32", "float64"):
        add_peer(
            package, f"says_{sums}", body, f'"numpy", sums="{sums}"', "linear_binning", "import numpy as np"
        )
    cell = ("--problem", "linear_binning", "--dataset", "constant", "--size", "1MiB", "--variant", "says_*")
    results = PeerResults(
        runner(tally, package)(*cell, "--out", tmp_path, code=1), tmp_path, "linear_binning"
    )
    row = results.row(variant="says_float32")
    assert row["status"] == "inaccurate" and row["error"] > row["error_limit"] == 1e-4
    assert results.row(variant="says_float64")["status"] == "wrong"


PRETENDS_A_GPU = """#!{python}
import json, pathlib, subprocess, sys
code = subprocess.call(["{tally}", *sys.argv[1:]])
for path in pathlib.Path(sys.argv[-1]).glob("*.json") if sys.argv[1] == "bench" else ():
    run = json.loads(path.read_text())
    del run["context"]["no_gpu_reason"]
    run["context"]["gpu"] = dict(model="Pretended", driver="0", mig=False, memory_bytes=1 << 40)
    path.write_text(json.dumps(run))
sys.exit(code)
"""


def test_the_gpu_path_with_a_pretended_device(tally, package, tmp_path):
    wrapper = tmp_path / "tally"
    wrapper.write_text(PRETENDS_A_GPU.format(python=sys.executable, tally=tally.path))
    wrapper.chmod(0o755)
    (tmp_path / "cupy.py").write_text(
        "import sys, peers_fake_cupy as fake\nsys.modules['cupy'] = fake.with_device(fake.make())"
    )
    add_peer(package, "a_scribbles", "data[0] = 98; return 1", '"cupy"')
    add_peer(package, "b_checks", "return int(data[0] == 97)", '"cupy"')
    add_peer(package, "c_waits", "return 1", '"cupy", synchronises=True')
    add_peer(package, "d_is_compiled", "return 1", '"cupy", compiled=True')
    once = f"if not os.path.exists('{tmp_path}/once'): os.mkdir('{tmp_path}/once'); time.sleep(600)"
    add_peer(package, "e_stalls_in_rehearsal", f"{once}\n  return 1", '"cupy"')
    peers = runner(replace(tally, path=wrapper), package, PYTHONPATH=str(HARNESS / "tests"))
    cell = ("--problem", "word_count", "--dataset", "constant", "--size", "16MiB", "--variant", "?_*")
    results = PeerResults(peers(*cell, "--timeout", 3, "--verbose", "--out", tmp_path, code=1), tmp_path)
    assert "cupy for word_count is not ready" in results.run.err
    assert results.row(variant="e_stalls_in_rehearsal")["status"] == "ok"
    assert "--compiled" in results.row(variant="d_is_compiled")["reason"]
    assert results.row(variant="a_scribbles")["reason"] == "it changed its input"
    assert results.row(variant="b_checks")["clock"] == "events"
    assert results.row(variant="c_waits")["clock"] == "wall"
    assert results.context["libraries"]["cupy"] == "0.fake"


def test_an_interrupted_run_keeps_its_cells_and_leaves_nothing_behind(tally, package, tmp_path):
    started, scratch = tmp_path / "started", tmp_path / "scratch"
    scratch.mkdir()
    add_peer(package, "a_ends", "return len(data.split())")
    add_peer(package, "b_waits", f"os.symlink(str(os.getpid()), '{started}'); time.sleep(600)")
    peers = runner(tally, package, TMPDIR=str(scratch))
    with peers.start(*ONE_INPUT, "--variant", "?_*", "--out", tmp_path) as process:
        while not started.is_symlink() and process.poll() is None:
            time.sleep(0.05)
        process.send_signal(signal.SIGTERM)
        assert b"Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode == 130
    assert [row["status"] for row in PeerResults(None, tmp_path).rows] == ["ok", "skipped"]
    assert list(scratch.iterdir()) == []
    assert not Path("/proc", started.readlink()).exists()


@pytest.mark.parametrize(
    ("words", "saying"),
    [
        (("--problem", "words"), "unknown problem 'words'; known: byte_histogram"),
        (("--variant", "jax*"), "unknown peer 'jax*'"),
        (("--dataset", "dna"), "unknown dataset 'dna'"),
        (("--param", "bins=3"), "unknown param 'bins=3'"),
        (("--size", "lots"), "lots"),
        (("--size", "0"), "above 0"),
        (("--budget", "nan"), "--budget"),
        (("--variant", "wc", "--backend", "cuda"), "no cell"),
        (("--tally", "absent"), "absent is not built"),
        (("--out", "file/run"), "cannot write to the folder file/run"),
        (("--out", "held"), "--overwrite"),
        (("--out", "locked"), "another run is writing"),
        (("--out", "new", "--require-gpu"), "no usable GPU"),
    ],
)
def test_bad_usage_is_refused(tally, here, words, saying):
    for name in ("held", "locked"):
        Path(name).mkdir()
    Path("file").touch()
    Path("held/word_count.peers.json").write_text("old")
    lock = os.open("locked", os.O_RDONLY)
    fcntl.flock(lock, fcntl.LOCK_EX)
    run = runner(tally)("--problem", "word_count", *words, code=2)
    os.close(lock)
    assert saying in run.err.splitlines()[-1] and run.out == ""
    assert Path("held/word_count.peers.json").read_text() == "old"


def test_a_python_without_numpy_is_told_so():
    done = subprocess.run(
        [sys.executable, "-S", HARNESS / "peers"], capture_output=True, text=True, check=False
    )
    assert done.returncode == 2 and "need NumPy" in done.stderr


def test_the_interval_is_the_programs():
    published = json.loads((HARNESS.parent / "results/h100/word_count.json").read_text())["benchmarks"]
    assert len({row["iterations"] for row in published}) > 10
    for row in published:
        assert list(interval(row["samples_ns"])) == row["interval_ns"]


def test_sampling_stops_when_precise_or_spent():
    assert next_batch([100], 0, 1) == 5
    assert next_batch([100] * 5 + [101], 1e-6, 1) == 0
    assert next_batch([100] * 5 + [102], 1e-6, 1) == 3
    assert next_batch([100] * 5 + [102], 1, 1) == 0
    assert next_batch([100, 200] * 99, 1e-6, 1) == 2
    assert next_batch([10**9], 1, 1) == 1
    with pytest.raises(OverBudget):
        next_batch([10**9] * 2, 2, 1)


@pytest.mark.gpu
def test_the_peers_run_on_a_device(tally, tmp_path):
    cell = ("--problem", "byte_histogram", "--dataset", "prose", "--size", "16MiB", "--backend", "cuda")
    results = PeerResults(runner(tally).with_gpu()(*cell, "--out", tmp_path), tmp_path, "byte_histogram")
    if not results.where(status="ok"):
        pytest.skip(results.rows[0]["reason"])
    for row in results.where(status="ok"):
        assert row["clock"] == ("events" if row["variant"] == "cupy_histogram" else "wall")
        assert row["sm_clock_mhz"] > 0


def test_runs_that_start_in_one_second_get_a_folder_each(here):
    assert {new_folder() for _ in range(3)} == set(Path("results/local").iterdir())
    assert len(list(here.glob("results/local/peers-*"))) == 3


def test_results_that_are_replaced_keep_their_permissions(tmp_path):
    path = tmp_path / "p.peers.json"
    path.touch(0o600)
    write_results(path, {}, [])
    assert json.loads(path.read_text())["benchmarks"] == [] and path.stat().st_mode & 0o777 == 0o600
