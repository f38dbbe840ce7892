import csv
import io
import json
import subprocess
import sys
from pathlib import Path

import pytest
import synthetic
import synthetic_peers
from synthetic import GIB, MIB, measured, unmeasured

COMPARE = Path("/usr/share/benchmark/compare.py")
PUBLISHED = Path(__file__).parents[2] / "results/h100"
needs_compare = pytest.mark.skipif(not COMPARE.exists(), reason="libbenchmark-tools is not installed")


pytestmark = pytest.mark.usefixtures("here")


def write(folder, cells):
    return synthetic.write(Path(folder), synthetic.results(cells))


def google_compare(a, b):
    command = [sys.executable, "-B", COMPARE, "--no-color", "--dump_to_json", "dump", "benchmarks", a, b]
    text = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return text, {row["name"]: row for row in json.loads(Path("dump").read_text())}


def test_each_sample_gets_a_row_with_its_own_rate(report):
    # A search that ends at its match counts fewer bytes than its size.
    search = measured("serial", speed=1) | {
        "bytes_per_second": 5e8,
        "samples_ns": [GIB, GIB / 2, 0],
        "rounds": [2, 1],
    }
    write("run", [search, unmeasured("sort_scan")])
    synthetic_peers.write(Path("run"), [synthetic_peers.peer("numpy", measured("serial"))])
    document = json.loads(report("export", "run").out)
    rows = document["benchmarks"]
    assert [(row["variant"], row["peer"]) for row in rows] == [("serial", False)] * 3 + [("numpy", True)] * 6
    assert [(row["language"], row["round"]) for row in rows[1:4]] == [("c++", 0), ("c++", 1), ("python", 0)]
    keys = ("name", "repetition_index", "repetitions", "real_time", "bytes_per_second")
    assert [tuple(row[key] for key in keys) for row in rows[:3]] == [
        (search["name"], 0, 3, GIB, 5e8),
        (search["name"], 1, 3, GIB / 2, 1e9),
        (search["name"], 2, 3, 0, 0),
    ]
    assert [row["reason"] for row in document["unmeasured"]] == ["no CUDA device"]
    assert [run.get("peers") for run in document["context"]["runs"]] == [None, True]
    assert len(json.loads(report("export", "run", "--variant", "peer").out)["benchmarks"]) == 6


@needs_compare
def test_google_benchmark_gets_the_p_values_of_the_u_test(report):
    def run(name, shifts):
        samples = [[1000 + 10 * i + shift for i in range(6)] for shift in shifts]
        cells = [measured("serial", size=MIB + i) | {"samples_ns": own} for i, own in enumerate(samples)]
        report("export", write(name, [*cells, unmeasured("sort_scan")]), "--out", f"{name}.json")
        return [cell["name"] for cell in cells]

    names = run("a", [0, 0, 0])
    run("b", [0, 5, 100])
    text, rows = google_compare("a.json", "b.json")
    # Of the 924 orders of six and six samples, 323 have a U of 15 or less, and one has a U of 0.
    expected = pytest.approx([1, 2 * 323 / 924, 2 / 924])
    assert [rows[name]["utest"]["time_pvalue"] for name in names] == expected
    assert text.count("U Test, Repetitions: 6 vs 6") == 3


@needs_compare
def test_google_benchmark_reads_published_results_and_finds_a_planted_slowdown():
    path = PUBLISHED / "word_count.json"
    document = json.loads(path.read_text())
    chosen = {"backend": "cuda", "champion": True, "feed": "resident", "size": GIB}
    slowed = [row for row in document["benchmarks"] if chosen.items() <= row.items()]
    for row in slowed:
        row.update(real_time=1.1 * row["real_time"], samples_ns=[1.1 * time for time in row["samples_ns"]])
    Path("slowed.json").write_text(json.dumps(document))
    names = {row["name"] for row in slowed}

    _, rows = google_compare(path, "slowed.json")
    changes = {row["name"]: rows[row["name"]]["measurements"][0]["time"] for row in document["benchmarks"]}
    assert names and changes == {name: pytest.approx(0.1 * (name in names)) for name in changes}


def test_csv_keeps_text_as_text(report):
    reasons = ["=1+1", " @SUM(A1)", "-2", "007", "true", "Mar 3", "'", 'plain; "so", it stays', "a\nb\udcff"]
    cells = [unmeasured("sort_scan", size=i, reason=reason) for i, reason in enumerate(reasons)]
    write("run", [measured("serial", speed=1), *cells])
    report("export", "run", "--out", "new/samples.CSV")
    text = Path("new/samples.CSV").read_text()
    assert text == report("export", "run", "--format", "csv").out
    rows = list(csv.DictReader(io.StringIO(text)))
    assert [row["sample"] for row in rows[:7]] == [*"012345", ""]
    assert (rows[1]["params"], float(rows[1]["time_ns"]), rows[6]["time_ns"]) == ("bins=4001", GIB, "")
    guarded = [f"'{reason}" for reason in reasons[:7]]
    assert [row["reason"] for row in rows[6:]] == [*guarded, reasons[7], r"a\nb\udcff"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run/binning.json --out run/binning.json", "is among the results to export"),
        ("run --out link", "is among the results to export"),
        ("run --out run/samples.json", "would pass for a results file"),
        ("run --out run", "run: cannot write the file: Is a directory"),
        ("run --out run/binning.json/a", "cannot write the file"),
        ("run --variant nothing", "has no cell that the flags choose"),
    ],
)
def test_bad_input_exits_2_and_loses_nothing(arguments, message, report):
    path = write("run", [measured("serial")])
    before = path.read_bytes()
    Path("link").symlink_to(path)
    assert message in report("export", *arguments.split(), code=2).err
    assert list(Path("run").iterdir()) == [path] and path.read_bytes() == before
