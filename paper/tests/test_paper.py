"""The paper's source, and the PDF that other results than the published ones make of it."""

import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from tally_report import tables
from tally_report.analysis import study, trips
from tally_report.paper import sentences
from tally_report.tables.formats import as_latex

ROOT = Path(__file__).resolve().parents[2]
PUBLISHED = ROOT / "results/h100"
PROSE = sorted(set(ROOT.glob("paper/*.tex")) - {ROOT / "paper/preamble.tex", ROOT / "paper/references.tex"})
TIMES = "\N{MULTIPLICATION SIGN}"
NAME = r"\input{absent}$#&%~^[--<|"


@pytest.fixture(scope="module")
def published():
    return study.load([PUBLISHED])[0]


def changed(folder, change, names):
    """A copy of some published files, with `change` applied to each document."""
    folder.mkdir()
    for path in (PUBLISHED / f"{name}.json" for name in names):
        document = json.loads(path.read_text())
        change(document)
        (folder / path.name).write_text(json.dumps(document))
    return folder


def without_gpu(document):
    document["context"] |= {"gpu": None, "cuda_startup_seconds": None}
    document["context"]["ceilings"].pop("device_read", None)
    rows, document["benchmarks"] = document["benchmarks"], []
    for row in rows:
        if row["backend"] == "cpu":
            document["benchmarks"].append(row)
        else:
            document["unmeasured"].append(row | {"status": "skipped", "reason": "no CUDA device"})


def require_tex():
    if not (shutil.which("pdflatex") and shutil.which("pdftotext")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs pdflatex and pdftotext")


def typeset(results, out):
    require_tex()
    variables = os.environ | {"TALLY_REPORT": f"{sys.executable} -m tally_report"}
    done = subprocess.run(
        [ROOT / "scripts/paper.sh", results, out], env=variables, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return subprocess.check_output(["pdftotext", out / "tallybench.pdf", "-"], text=True)


def words(text):
    return " ".join(text.split())


def test_the_source_types_no_number():
    text = re.sub(r"float32|CPU_ONLY=1|\d+pt|a4paper", "", "".join(path.read_text() for path in PROSE))
    assert re.findall(r".*\d.*", text) == []


def test_every_finding_is_used_and_no_other(published):
    source = "".join(path.read_text() for path in PROSE)
    given = set(sentences(published))
    assert set(re.findall(r"\\finding\{(.*?)\}", source)) == {name for name in given if "." not in name}
    tabled = {name.partition(".")[0] for name in given if "." in name}
    assert set(re.findall(r"\\findingrows\{(.*?)\}", source)) == tabled


def test_every_reference_is_cited():
    cited = {key for path in PROSE for key in re.findall(r"\\cite\{(.*?)\}", path.read_text())}
    assert cited == set(re.findall(r"\\bibitem\{(.*?)\}", (ROOT / "paper/references.tex").read_text()))


def said_of(tmp_path, speeds):
    """What is said of just these GPU cells of binning: GB/s and changes, by variant and dataset."""

    def change(document):
        model = next(row for row in document["benchmarks"] if row["backend"] == "cuda" and row["champion"])
        document["benchmarks"], document["unmeasured"] = [], []
        for (variant, dataset), (speed, changes) in speeds.items():
            time, exact = 2**30 / speed, variant == "fixed"
            row = {"name": f"{variant}/{dataset}", "variant": variant, "dataset": dataset, "size": 2**30}
            row |= {"champion": exact, "sums": "exact" if exact else "float32", "feed": "resident"}
            row |= {"real_time": time, "interval_ns": [time, time], "bytes_per_second": speed * 1e9}
            document["benchmarks"].append(model | row | changes)

    return sentences(*study.load([changed(tmp_path / "run", change, ["linear_binning"])]))


def test_binning_counts_ties_and_losses_and_an_inaccurate_rival(tmp_path):
    said = said_of(
        tmp_path,
        {
            ("fixed", "uniform"): (100, {}),
            ("fixed", "zipf"): (100, {"reproducible": False}),
            ("fixed", "sorted"): (100, {}),
            ("fixed", "real"): (100, {}),
            ("atomics", "uniform"): (25, {}),
            ("slower", "uniform"): (1, {}),
            ("atomics", "zipf"): (102, {}),
            ("atomics", "sorted"): (200, {"status": "inaccurate"}),
        },
    )
    assert "wins 1, ties 1 and loses 1 of 3 comparisons" in said["binning"]
    assert f"0.5{TIMES} to 4{TIMES}" in said["binning"]
    assert "against atomics on 1 GiB of sorted in linear binning." in said["binning-worst"]
    assert "in 3 of 4 timed cells" in said["same-bits"]
    assert [said[f"binning.0.{column}"] for column in (3, 5, 6)] == ["3", "1 to 2", "atomics"]


def test_a_lowest_ratio_within_the_noise_is_called_a_tie(tmp_path):
    said = said_of(tmp_path, {("fixed", "zipf"): (100, {}), ("atomics", "zipf"): (102, {})})
    assert said["binning-worst"].endswith("which is a tie.")


def test_a_tie_that_looks_like_a_loss_gives_its_interval(tmp_path):
    noisy = {"interval_ns": [2**30 / 400, 2**30 / 50]}
    said = said_of(tmp_path, {("fixed", "zipf"): (100, {}), ("atomics", "zipf"): (200, noisy)})
    assert said["binning-worst"].endswith(f"so noisy that they allow 0.25{TIMES} to 2{TIMES}.")


def test_skew_compares_only_correct_cells_with_their_own_baseline(tmp_path):
    said = said_of(
        tmp_path,
        {
            ("fixed", "uniform"): (100, {}),
            ("fixed", "zipf"): (90, {}),
            ("fixed", "narrow"): (1, {"params": {"bins": 7}}),
            ("atomics", "uniform"): (200, {}),
            ("atomics", "zipf"): (20, {}),
            ("atomics", "constant"): (1, {"status": "inaccurate"}),
        },
    )
    assert f"1 of 2 GPU implementations by 2{TIMES} or more, and at worst by 10{TIMES}." in said["skew"]
    assert "Of 1 pair with a winner on uniform data, another dataset reverses 1." in said["skew-order"]
    assert "missed on other data by atomics in linear binning" in said["skew-accuracy"]


def test_the_findings_follow_the_results(published, tmp_path):
    def slow_gpu_champion(document):
        for row in document["benchmarks"]:
            if row["champion"] and row["backend"] == "cuda":
                row["real_time"] *= 1000
                row["interval_ns"] = [1000 * end for end in row["interval_ns"]]
                row["bytes_per_second"] /= 1000

    files = ["word_frequency", "word_frequency.peers"]
    before = sentences(replace(published, runs=(published.run("word_frequency"),)))
    after = sentences(*study.load([changed(tmp_path / "after", slow_gpu_champion, files)]))
    assert before["trip.0.1"] == "Depends on the input" and "ahead in none" in before["peers"]
    assert after["trip.0.1"] == "CPU" and "ahead in none" not in after["peers"]


def test_the_trip_has_the_verdicts_of_all_inputs_like_the_headline_table(published):
    said, rows = sentences(published), tables.of_folder(published)["headline"].rows
    for i, run in enumerate(published.runs):
        assert (said[f"trip.{i}.1"], said[f"trip.{i}.2"]) == trips.verdict(run)
        assert rows[i][-1].text == said[f"trip.{i}.1"]


def test_advice_is_given_in_words(published):
    said = sentences(published)
    listed = " ".join(said[name] for name in ("holding", "depending", "failing"))
    assert "(1) Block-private shared-memory binning is 25 times the CPU loop." in said["holding"]
    assert listed.count("(7) Float32 is enough for the sums.") == 1


def test_the_published_paper_fits_its_pages(tmp_path):
    text = typeset(PUBLISHED, tmp_path)
    assert 6 <= text.count("\f") <= 10
    assert "The Tallybench project" in text and "??" not in text and "Not drawn" not in text
    assert not re.search("Overfull|Float too large", (tmp_path / "tallybench.log").read_text("latin-1"))


def test_a_run_without_a_gpu_says_so_and_odd_names_stay_text(tmp_path):
    def change(document):
        without_gpu(document)
        document["context"]["cpu"]["model"] = f"{NAME}数\n"
        for row in document["benchmarks"]:
            row |= {"variant": f"[{row['variant']}}}", "summary": NAME, "dataset": f"*{row['dataset']}{NAME}"}

    text = words(
        typeset(changed(tmp_path / "run", change, ["byte_histogram", "linear_binning"]), tmp_path / "out")
    )
    assert "No GPU variant was timed" in text and "Run without a GPU: every problem." in text
    assert "fixed-point binning was not timed" in text and "both uniform and other data" in text
    assert "Not drawn: it needs both champions" in text and "H100" not in text
    assert rf"CPU: {NAME}\u6570\n," in text


def test_an_empty_run_gives_a_paper_that_is_the_same_each_time(tmp_path):
    """analysis/tests checks that what TeX includes is the same each time too."""
    results = changed(tmp_path / "run", lambda run: run.update(benchmarks=[], unmeasured=[]), ["word_count"])
    first, second = tmp_path / "first one", tmp_path / "second"
    assert "These results have no cell." in words(typeset(results, first))
    shutil.copytree(first, second, ignore=shutil.ignore_patterns("tallybench.pdf"))
    subprocess.run(["pdflatex", "-interaction=batchmode", "tallybench"], cwd=second, check=True)
    assert (first / "tallybench.pdf").read_bytes() == (second / "tallybench.pdf").read_bytes()


def without_repeats(table):
    """Keeps the rows that have an entry of a new width. All digits are equally wide."""
    examples = {
        (column, re.sub(r"\d", "0", entry.text), entry.strong): row
        for row in table.rows
        for column, entry in enumerate(row)
    }
    return replace(table, rows=tuple(dict.fromkeys(examples.values())))


def test_every_table_fits_a_page_with_the_documented_packages(published, tmp_path):
    require_tex()
    found = list(map(without_repeats, tables.of(published).values()))
    body = "".join(map(as_latex, [*found, replace(found[0], name=NAME)]))
    (tmp_path / "all.tex").write_text(
        r"\documentclass{article}\usepackage[T1]{fontenc}\usepackage{lmodern,array,booktabs,longtable}"
        rf"\textwidth=16.8cm \begin{{document}}{body}\end{{document}}"
    )
    subprocess.run(["pdflatex", "-interaction=batchmode", "-halt-on-error", "all"], cwd=tmp_path, check=True)
    assert re.findall(r"Overfull \\hbox.*\n.*", (tmp_path / "all.log").read_text("latin-1")) == []
