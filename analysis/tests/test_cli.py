import stat
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
import synthetic

from tally_report.analysis import study
from tally_report.cli import main
from tally_report.results.sources import source_hash

pytestmark = pytest.mark.usefixtures("quick_builds")


def build(*arguments):
    return main(["build", *map(str, arguments)])


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def figures_in(folder):
    return {name: data for name, data in contents(folder).items() if name.endswith(".svg")}


def test_each_folder_gets_its_own_figures(tmp_path):
    synthetic.write(tmp_path / "laptop", synthetic.one_cell())
    synthetic.write(tmp_path / "server", synthetic.nothing_measured())
    assert build(tmp_path / "laptop", tmp_path / "server", "--out", tmp_path / "out") == 0
    assert "binning-ranking.svg" in contents(tmp_path / "out/laptop")
    assert figures_in(tmp_path / "out/server") == {}
    headline = (tmp_path / "out/tables/headline.md").read_text()
    assert "| Binning | laptop | 1 GiB of uniform |" in headline and "| Binning | server |" in headline
    assert "The answers: server" in (tmp_path / "out/report.html").read_text()


def test_a_damaged_manifest_lists_no_file(tmp_path, capsys):
    run, out = tmp_path / "run", tmp_path / "out"
    synthetic.write(run, synthetic.nothing_measured())
    assert build(run, "--out", out) == 0
    (out / ".tally-report").write_text("garbage")
    assert build(run, "--out", out) == 2 and "--overwrite" in capsys.readouterr().err
    assert build(run, "--out", out, "--overwrite") == 0


def test_folders_of_one_name_are_told_apart():
    assert study.names([Path("/a/old/run"), Path("/a/new/run")]) == ["old-run", "new-run"]


def test_a_figure_that_cannot_be_drawn_gets_a_note_and_leaves_no_older_one(tmp_path, capsys):
    out = tmp_path / "out"
    synthetic.write(tmp_path / "run", synthetic.one_cell())
    assert build(tmp_path / "run", "--out", out) == 0
    (out / "other-ranking.svg").touch()
    synthetic.write(tmp_path / "run", synthetic.nothing_measured())
    assert build(tmp_path / "run", "--out", out) == 0
    assert (
        "ranking is not drawn: the run has no measured cell (1 skipped, 1 wrong)" in capsys.readouterr().err
    )
    assert list(figures_in(out)) == ["other-ranking.svg"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("absent --out out", "absent: cannot read"),
        ("empty --out out", "empty: holds no <problem>.json"),
        ("run newer --out out", "newer/binning.json: context.schema_version: 2 is newer"),
        ("run ./run --out out", "named twice"),
        ("run --out run/binning.json/out", "run/binning.json/out: cannot write the output folder"),
        ("run --out blocked --overwrite", "blocked/binning-ranking.svg: cannot write the figure"),
        ("run --out out --sources absent", "absent: no such folder"),
    ],
)
def test_bad_input_exits_2(arguments, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    synthetic.write(Path("run"), synthetic.one_cell())
    synthetic.write(Path("newer"), synthetic.results([], schema_version=2))
    Path("empty").mkdir()
    Path("blocked/binning-ranking.svg").mkdir(parents=True)
    assert build(*arguments.split()) == 2
    assert message in capsys.readouterr().err
    assert not Path("out").exists()


def test_changed_sources_get_a_warning(tmp_path, capsys):
    problem = tmp_path / "variants/binning"
    problem.mkdir(parents=True)
    (problem / "a.cu").write_text("first")
    synthetic.write(tmp_path / "run", synthetic.results([], source_hash=source_hash(problem)))

    def complaints():
        assert build(tmp_path / "run", "--out", tmp_path / "out", "--sources", problem.parent) == 0
        return capsys.readouterr().err

    assert "warning" not in complaints()
    (problem / "a.cu").write_text("changed")
    assert "binning.json: context.source_hash is stale" in complaints()
    problem.rename(problem.with_name("renamed"))
    assert "cannot check context.source_hash" in complaints()


def test_a_build_leaves_nothing_of_the_last_one_and_all_else(tmp_path):
    first, second, out = tmp_path / "tables", tmp_path / "second", tmp_path / "out"
    synthetic.write(first, synthetic.one_cell())
    synthetic.write(second, synthetic.results([], problem="other"))
    assert build(first, second, "--out", out) == 0
    assert "tables.results/binning-ranking.svg" in contents(out)
    (out / "second/mine.svg").write_text("mine")
    assert build(second, "--out", out) == build(second, "--out", tmp_path / "fresh") == 0
    assert contents(out) == contents(tmp_path / "fresh") | {"second/mine.svg": b"mine"}
    assert not (out / "tables.results").exists()


@pytest.fixture
def empty_run(tmp_path):
    """It has no figure, and so is quick."""
    return synthetic.write(tmp_path / "run", synthetic.nothing_measured()).parent


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("build", "report.html"),
        ("build", "overview.svg"),
        ("build", "tables/headline.csv"),
        ("paper", "findings.tex"),
        ("paper", "overview.pdf"),
    ],
)
def test_a_file_that_it_did_not_write_goes_only_with_the_flag(command, name, empty_run, tmp_path, report):
    out = tmp_path / "out"
    (out / name).parent.mkdir(parents=True)
    (out / name).write_text("mine")
    assert f"{out / name} would be replaced" in report(command, empty_run, "--out", out, code=2).err
    assert contents(out) == {name: b"mine"}
    report(command, empty_run, "--out", out, "--overwrite")
    assert b"mine" not in contents(out).values()
    report(command, empty_run, "--out", out)


def test_a_file_that_was_changed_since_is_neither_replaced_nor_deleted(empty_run, tmp_path, report):
    out = tmp_path / "out"
    report("build", empty_run, "--out", out)
    for name in ("report.html", "tables/binning-cells.md"):
        (out / name).write_text("mine")
    before = contents(out)
    assert "report.html and 1 more would be" in report("build", empty_run, "--out", out, code=2).err
    assert contents(out) == before
    (out / "report.html").unlink()
    other = synthetic.write(tmp_path / "other", synthetic.results([], problem="other")).parent
    report("build", other, "--out", out)
    assert [name for name in contents(out) if "binning" in name] == ["tables/binning-cells.md"]


def test_a_build_that_was_killed_can_be_repeated(empty_run, tmp_path, report):
    kill = "import os; from tally_report import cli, webpage; webpage.render = lambda *_: os._exit(9)"
    words = ["build", empty_run, "--out", tmp_path / "out"]
    killed = subprocess.run([sys.executable, "-c", f"{kill}; cli.main()", *words], capture_output=True)
    assert killed.returncode == 9 and "tables/headline.csv" in contents(tmp_path / "out")
    report(*words)


def test_a_file_that_is_replaced_keeps_its_permissions(empty_run, tmp_path, report):
    page = tmp_path / "out/report.html"
    report("build", empty_run, "--out", page.parent)
    page.chmod(0o600)
    report("build", empty_run, "--out", page.parent)
    assert stat.S_IMODE(page.stat().st_mode) == 0o600


def test_a_quiet_build_says_only_where_the_report_is(empty_run, tmp_path, report):
    printed = report("build", empty_run, "--out", tmp_path / "out", "--quiet")
    assert printed == (f"Report: {tmp_path}/out/report.html\n", "")


def test_control_characters_reach_neither_the_terminal_nor_a_figure(tmp_path, report):
    odd = "\x1b[2J\x00\x9b\ud800\uffff"
    cells = [
        synthetic.measured("shared_fixed_point", f"data{odd}", params={f"key{odd}": odd}, summary=odd),
        synthetic.unmeasured("block_tree", f"data{odd}", params={f"key{odd}": odd}, reason=odd),
    ]
    cells[0]["variant"] = f"mine{odd}"
    document = synthetic.results(cells, item_name=odd)
    document["context"]["cpu"]["model"] = odd
    run = synthetic.write(tmp_path / "run", document).parent
    printed = [*report("build", run, "--out", tmp_path / "out"), *report("compare", run, run, "--all")]
    assert "".join(printed).replace("\n", "").isprintable()
    for path in (tmp_path / "out").glob("*.svg"):
        assert ElementTree.parse(path).getroot().tag.endswith("svg")
    assert r"mine\x1b[2J" in (tmp_path / "out/binning-ranking.svg").read_text()
