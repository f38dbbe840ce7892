"""Python variants from files of the user's own."""

import json
from dataclasses import replace

import pytest

pytestmark = pytest.mark.uninstrumented  # the interpreter is not built with the sanitizers

PROBLEM = "byte_histogram"
COUNT = "output.counts[:] = np.bincount(data.text, minlength=256)"
EDGES = ("--case", "small/edges")


def write(folder, name="mine", body=COUNT, traits="", head="", init="pass", problem=PROBLEM):
    path = folder / f"{name}.py"
    path.write_text(
        '"""Counts with NumPy.\n\nMore."""\n'
        f"import numpy as np\nfrom tally_variant import Refusal, variant\n{head}\n"
        f'@variant("{problem}", {traits})\nclass Mine:\n'
        f"    def __init__(self, setup, capacity, resources):\n        {init}\n"
        f"    def __call__(self, data, output, stream):\n        {body}\n"
    )
    return path


def verdict(program, path, code=0):
    return program("verify", "--load", path, *EDGES, code=code).verdicts(PROBLEM)[path.stem]


def test_one_command_verifies_a_file_and_ranks_it_beside_the_champion(tally, here):
    path = write(here, traits="reproducible=True")
    run = tally("bench", "--load", path, "--size", "64KiB", "--budget", 0.1, "--out", "run")
    assert [file.name for file in (here / "run").iterdir()] == [f"{PROBLEM}.json"]
    rows = {
        row["variant"]: row for row in json.loads((here / f"run/{PROBLEM}.json").read_text())["benchmarks"]
    }
    assert {name: row["champion"] for name, row in rows.items()} == {"mine": False, "pair_table": True}
    mine = rows["mine"]
    assert (mine["language"], mine["library"], mine["summary"]) == ("python", "numpy", "Counts with NumPy")
    assert (set(mine["versions"]), mine["reproducible"], len(mine["rounds"])) == (
        {"python", "numpy"},
        True,
        3,
    )
    assert mine["input_checksum"] == rows["pair_table"]["input_checksum"]
    assert " mine " in run.out


def test_a_dropped_last_item_fails_verify_with_a_command_that_repeats_it(tally, tmp_path):
    path = write(tmp_path, body=COUNT.replace("data.text", "data.text[:-1]"))
    run = tally("verify", "--load", path, code=1)
    assert run.verdicts(PROBLEM)["mine"]["status"] == "wrong"
    words = run.out.split("repeat: ")[1].splitlines()[0].split()[1:]
    assert tally(*words, code=1).verdicts(PROBLEM)["mine"] == run.verdicts(PROBLEM)["mine"]


@pytest.mark.parametrize("where", ["head", "init", "body"])
def test_an_exception_is_recorded_with_its_traceback_and_no_folder(tally_with_fixtures, tmp_path, where):
    path = write(tmp_path, **{where: "int('\\x1b')"})
    results = tally_with_fixtures.bench(
        tmp_path / "run", "--load", path, "--size", 4096, "--budget", 0.1, problem=PROBLEM, code=1
    )
    row = results.row(variant="mine")
    assert (row["status"], "ValueError" in row["reason"]) == ("crashed", True)
    assert row["traceback"][1].startswith('  File "mine.py", line ')
    assert row["traceback"][1] in results.run.out
    assert str(tmp_path) not in results.path.read_text()
    assert results.row(variant="pair_table")["status"] == "ok"


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        ("import ctypes; ctypes.string_at(8)", "crashed", "signal 11"),
        ("raise SystemExit(0)", "crashed", "SystemExit"),
        ("data.text[:] = 0", "crashed", "read-only"),
        ("pass", "wrong", "never written"),
        ("output.counts = np.zeros(256)", "crashed", "write into the array"),
        ("output.count[:] = 0", "crashed", "it has counts"),
        ("return np.zeros(255, int)", "crashed", "has the length 256, and not 255"),
        ("return np.zeros(256)", "crashed", "holds float64, and not int64"),
        ("return 1, 2", "crashed", "returned 2 values"),
    ],
)
def test_a_mistake_is_named(tally, tmp_path, body, status, words):
    found = verdict(tally, write(tmp_path, body=body), code=1)
    assert (found["status"], words in found["reason"]) == (status, True), found


def test_a_hang_times_out(tally, tmp_path):
    path = write(tmp_path, body="while True: pass")
    assert (
        "timeout" in tally("verify", "--load", path, "--timeout", 0.25, "--case", "small/edges:2", code=1).out
    )


@pytest.mark.parametrize("where", ["head", "init"])
def test_a_missing_library_is_skipped_by_name(tally, tmp_path, where):
    found = verdict(tally, write(tmp_path, **{where: "import no_such_library"}), code=2)
    assert found == {"status": "skipped", "reason": "needs no_such_library"}


def test_a_refusal_is_skipped(tally, tmp_path):
    found = verdict(tally, write(tmp_path, init="raise Refusal('too odd')"), code=2)
    assert found == {"status": "skipped", "reason": "refuses this shape: too odd"}


def test_a_file_may_return_its_answer_import_a_neighbour_and_be_named_like_a_library(tally, tmp_path):
    (tmp_path / "neighbour.py").write_text("VALUES = 256")
    body = "return np.bincount(data.text, minlength=neighbour.VALUES).tolist()"
    assert verdict(tally, write(tmp_path, "numpy", body, head="import neighbour"))["status"] == "ok"


def test_loaded_files_keep_their_own_helpers_and_a_link_its_own_name(tally, tmp_path):
    for name, values in (("right", 256), ("wrong", 257)):
        (tmp_path / name).mkdir()
        (tmp_path / name / "helper.py").write_text(f"VALUES = {values}")
        path = write(tmp_path / name, body=COUNT.replace("256", "helper.VALUES"), head="import helper")
        path.with_stem(name).symlink_to(path)
    loads = (f"--load={tmp_path / name / name}.py" for name in ("right", "wrong"))
    found = tally("verify", *loads, *EDGES, code=1).verdicts(PROBLEM)
    assert {name: said["status"] for name, said in found.items()} == {"right": "ok", "wrong": "crashed"}


def test_a_crash_is_seen_though_a_forked_process_lives_on(tally, tmp_path):
    body = "import ctypes, os, time; time.sleep(500) if os.fork() == 0 else ctypes.string_at(8)"
    assert verdict(tally, write(tmp_path, body=body), code=1)["status"] == "crashed"


def test_a_file_as_windows_saves_it_loads_from_any_folder(tally, tmp_path):
    (tmp_path / "é 'x'").mkdir()
    path = write(tmp_path / "é 'x'")
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert verdict(tally, path)["status"] == "ok"


def test_tunables_are_swept_and_scratch_is_counted(tally_with_fixtures, tmp_path):
    path = write(
        tmp_path,
        traits='tunables={"rows": [8, 2]}',
        init='resources.buffer(resources.tuning("rows"), "int64")',
    )
    words = ("--load", path, "--tuning", "rows=2", "--tuning", "rows=8", "--size", 4096, "--budget", 0.1)
    rows = tally_with_fixtures.bench(tmp_path / "run", *words, problem=PROBLEM).where(variant="mine")
    assert [(row["scratch_bytes"], row["default_tuning"]) for row in rows] == [(16, False), (64, True)]


def test_it_solves_a_streamed_file(tally, tmp_path):
    text = bytes(range(256)) * 20_000
    assert tally.solve(PROBLEM, text, "--load", write(tmp_path)) == tally.solve(PROBLEM, text)


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"head": "def broken("}, "line"),
        ({"problem": "byte_histograms"}, "byte_histogram"),
        ({"traits": "backend='gpu'"}, "not one of cpu, cuda"),
        ({"traits": "block=256"}, "'block'"),
        ({"traits": "threaded=bool(1)"}, "as a literal"),
        ({"traits": "tunables={'block': 256}"}, "list of whole numbers"),
        ({"traits": "role='champion'"}, "not one of rival, peer"),
        ({"name": "serial"}, "is taken"),
        ({"name": "champion"}, "is taken"),
    ],
)
def test_a_bad_declaration_is_refused_with_the_file(tally, tmp_path, given, words):
    path = write(tmp_path, **given)
    tally.rejects("verify", "--load", path, saying=[path.name, words])


def test_a_file_that_is_no_variant_is_refused(tally, here):
    (here / "plain.py").write_text("print(1)")
    tally.rejects("bench", "--load", "plain.py", saying=["plain.py", "@variant"])
    tally.rejects("bench", "--load", "absent.py", saying=["absent.py", "No such file"])
    tally.rejects("bench", "--load", write(here), "--problem", "word_count", saying=[PROBLEM])


def test_resume_refuses_a_file_that_has_changed(tally_with_fixtures, tmp_path):
    (tmp_path / "helper.py").touch()
    words = ("--load", write(tmp_path, head="import helper"), "--size", 4096, "--budget", 0.1, "--rounds", 2)
    before = tally_with_fixtures.bench(tmp_path / "run", *words, problem=PROBLEM).rows
    assert tally_with_fixtures.bench(tmp_path / "run", *words, "--resume", problem=PROBLEM).rows == before
    (tmp_path / "helper.py").write_text("# changed")
    tally_with_fixtures.rejects(
        "bench", *words, "--out", tmp_path / "run", "--resume", saying=["Python variant"]
    )


def test_without_python_the_rest_runs(tally_with_fixtures, tmp_path):
    program = replace(tally_with_fixtures, variables={"TALLY_PYTHON": "no_such_python"})
    words = ("--variant", "serial", "--variant", "numpy_*", "--size", 4096, "--budget", 0.1)
    results = program.bench(tmp_path / "run", *words, problem=PROBLEM)
    assert results.row(variant="serial")["status"] == "ok"
    assert "needs Python" in results.row(variant="numpy_bincount")["reason"]
    program.rejects("verify", "--load", write(tmp_path), saying=["needs Python", "TALLY_PYTHON"])


def test_python_peers_run_only_when_they_are_asked_for(tally):
    def chosen(*patterns):
        words = (f"--variant={pattern}" for pattern in patterns)
        names = tally("bench", "--problem", PROBLEM, "--size", 4096, "--dry-run", *words).out.splitlines()
        return {name.split("/")[1].partition("[")[0] for name in names}

    python = set(tally.variants(problem=PROBLEM, language="python"))
    compiled = set(tally.variants(problem=PROBLEM, language="c++"))
    peers = {
        name
        for kind in ("c++", "python")
        for name in tally.variants(problem=PROBLEM, peer=True, language=kind)
    }
    assert chosen() == compiled | (python - peers)
    assert (chosen("python"), chosen("peer"), chosen("peer", "!python")) == (python, peers, peers - python)
    assert chosen("!serial") == chosen() - {"serial"}


GPU_LIBRARIES = {
    "torch": """t = torch.from_dlpack(data.text)
        torch.from_dlpack(output.counts).copy_(t.bincount(minlength=256))""",
    "cupy": "t = cupy.from_dlpack(data.text); return numpy.bincount(t.get(), minlength=256)",
    "numba": """s = cuda.external_stream(stream); clear[1, 256, s](output.counts)
        if len(data.text): count[64, 256, s](data.text, output.counts)""",
}
NUMBA = """np.row_stack = np.vstack  # numba-cuda may be older than NumPy
from numba import cuda
@cuda.jit
def clear(counts):
    counts[cuda.grid(1)] = 0
@cuda.jit
def count(text, counts):
    for i in range(cuda.grid(1), len(text), cuda.gridsize(1)):
        cuda.atomic.add(counts, text[i], 1)
"""


@pytest.mark.gpu
@pytest.mark.parametrize("library", GPU_LIBRARIES)
def test_device_arrays_suit_each_library_on_each_feed(tally_with_fixtures, tmp_path, library):
    pytest.importorskip(library)
    head = NUMBA if library == "numba" else f"import numpy, {library}"
    traits = f"backend='cuda', uses_host={library != 'numba'}"
    path = write(tmp_path, body=GPU_LIBRARIES[library], traits=traits, head=head)
    groups = [{"variants": "mine", "feeds": ["resident", "copy", "pinned_ring"], "sizes": "16MiB"}]
    results = tally_with_fixtures.with_gpu().bench_groups(
        tmp_path, groups, "--load", path, "--variant", "mine", problem=PROBLEM
    )
    assert [row.get("reason") for row in results.rows] == [None] * 3
    assert results.row(feed="resident")["graph"] == (library == "numba")
