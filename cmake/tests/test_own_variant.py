"""The commands of docs/own-variant.md, in a copy of the checkout and against an installation."""

import json
import os
import re
import runpy
import shutil
from pathlib import Path

import pytest

from tally_report.results.sources import source_hash

ROOT = Path(__file__).resolve().parents[2]
page_commands = runpy.run_path(str(ROOT / "docs/tests/pages.py"))["page_commands"]
IN_CHECKOUT, OUT_OF_TREE, CHECK_AND_RANK, WHOLE_PROBLEM = page_commands("own-variant.md")


def context(folder, run, problem):
    return json.loads((folder / "results/local" / run / f"{problem}.json").read_text())["context"]


def assert_checked_ranked_and_drawn(shell, folder):
    out = shell(CHECK_AND_RANK, folder).stdout
    assert re.search(r"^word_count/mine +ok: \d+ cases", out, re.M)
    assert re.search(r"^ +[12] +mine .* \d+\.\d+x ", out, re.M)
    assert re.search(r"^ +[12] +\w+ .* 1\.00x .* champion$", out, re.M)
    drawings = [path.read_text() for path in (folder / "figures").rglob("*ranking*.svg")]
    assert drawings and all("mine" in drawing for drawing in drawings)


def test_in_a_checkout(shell, copy_checkout, tmp_path):
    variables = copy_checkout(tmp_path)
    before = set((tmp_path / "variants").rglob("*"))
    shell(IN_CHECKOUT, tmp_path, **variables)
    assert set((tmp_path / "variants").rglob("*")) - before == {tmp_path / "variants/word_count/mine.cpp"}
    assert_checked_ranked_and_drawn(shell, tmp_path)
    assert context(tmp_path, "mine", "word_count")["source_hash"] == source_hash(
        tmp_path / "variants/word_count"
    )


@pytest.fixture(scope="module")
def project(shell, problems, tmp_path_factory):
    """One program for all: the page's variant and problem, every template, and the page's wrong variant."""
    folder = Path(os.environ.get("TALLY_OWN_PROJECT") or tmp_path_factory.mktemp("own") / "a project")
    folder.mkdir()
    shell(OUT_OF_TREE, folder)
    for problem in problems:
        if problem != "word_count":
            shell(f"tally-new-variant {problem} mine cpu", folder)
        shell(f"tally-new-variant {problem} mine_on_gpu cuda", folder)
    right = (folder / "variants/word_count/mine.cpp").read_text()
    (folder / "variants/word_count/late_start.cpp").write_text(right.replace("u64 i = 0", "u64 i = 1"))
    cores = str(min(8, len(os.sched_getaffinity(0))))
    (folder / "whole_problem.out").write_text(
        shell(WHOLE_PROBLEM, folder, CMAKE_BUILD_PARALLEL_LEVEL=cores).stdout
    )
    return folder


def test_against_an_installation(shell, project):
    assert_checked_ranked_and_drawn(shell, project)


def test_every_template_is_listed_and_the_cpu_s_pass(shell, project, tally, problems):
    entries = json.loads(shell("build/tally list --json", project).stdout)
    has_cuda = bool(tally.variants(backend="cuda", built=True))
    listed = {
        (e["problem"], e["variant"], e["backend"], e["built"]) for e in entries if "mine" in e["variant"]
    }
    kinds = [("mine", "cpu", True), ("mine_on_gpu", "cuda", has_cuda)]
    assert listed == {(problem, *kind) for problem in problems for kind in kinds}
    out = shell("build/tally verify --variant mine", project).stdout
    assert out.endswith(f"{len(problems)} passed, 0 failed, 0 skipped\n")


@pytest.mark.gpu
def test_the_cuda_templates_pass(project, tally, problems):
    program = type(tally)(project / "build/tally").with_gpu()
    out = program("verify", "--variant", "mine_on_gpu", "--require-gpu").out
    assert out.endswith(f"{len(problems)} passed, 0 failed, 0 skipped\n")


@pytest.mark.parametrize("matrix", ["quick", "full"])
def test_the_shipped_matrices_take_a_new_variant(shell, project, problems, matrix):
    cells = shell(f"build/tally bench --matrix {matrix} --dry-run", project).stdout
    for problem in problems:
        assert f"{problem}/mine/" in cells and f"{problem}/mine_on_gpu" in cells


def test_a_wrong_variant_is_reported_as_the_page_shows(shell, project):
    out = shell("build/tally verify --problem word_count --variant late_start", project, code=1).stdout
    report, repeat, _ = out.splitlines()
    shown = " ".join(f"{report} {repeat}".replace("late_start", "mine").split())
    assert shown in " ".join((ROOT / "docs/own-variant.md").read_text().split())
    assert shell(repeat.split("repeat: ")[1], project, code=1).stdout == out


def test_a_whole_problem_is_timed_and_solves_a_file(project):
    out = (project / "whole_problem.out").read_text()
    assert re.search(r"^ +1 +serial .* champion$", out, re.M)
    assert out.splitlines()[-1] == str((project / "CMakeLists.txt").read_text().count("\n"))


def test_results_say_what_the_program_was_built_from(shell, project, tmp_path):
    words = "bench --problem word_count --variant serial --size 4KiB --out results/local/plain"
    shell(f"'{project}/build/tally' {words}", tmp_path)
    own = context(tmp_path, "plain", "word_count")
    shell(f"tally {words} --overwrite", tmp_path)
    shipped = context(tmp_path, "plain", "word_count")
    assert own["dirty"] and own["commit"] == shipped["commit"]
    assert "-O3" in own["compilers"]["own_cxx_flags"] and "own_cxx" not in shipped["compilers"]

    assert shipped["source_hash"] == source_hash(ROOT / "variants/word_count")

    # The hashes are those of a checkout that also holds the project's files.
    tree = tmp_path / "tree"
    for folder in ("variants", "harness/api", "datasets"):
        shutil.copytree(ROOT / folder, tree / folder, ignore=shutil.ignore_patterns("cache"))
    shutil.copytree(project / "variants", tree / "variants", dirs_exist_ok=True)
    assert own["source_hash"] == source_hash(tree / "variants/word_count") != shipped["source_hash"]
    assert context(project, "lines", "line_count")["source_hash"] == source_hash(tree / "variants/line_count")


def test_a_folder_named_after_no_problem_is_refused(shell, project):
    stray = project / "variants/word_cuont"
    stray.mkdir()
    try:
        err = shell("cmake -B build", project, code=1).stderr
    finally:
        stray.rmdir()
    assert "word_cuont is not named after a shipped problem" in " ".join(err.split())


def test_the_installed_script_refuses_a_shipped_name(shell, tmp_path):
    assert (
        "ships word_count/serial.cpp"
        in shell("tally-new-variant word_count serial cuda", tmp_path, code=2).stderr
    )
    assert not list(tmp_path.iterdir())
