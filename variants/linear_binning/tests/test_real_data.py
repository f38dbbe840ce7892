"""The dataset `real`, with a copy of the program whose data folder the tests control."""

import numpy as np
import pytest

GROUPS = [{"variants": "serial", "datasets": ["real", "uniform"], "sizes": [12, 4096]}]


@pytest.fixture
def bare(tally, tmp_path):
    return tally.copied_to(tmp_path / "bare")


def test_without_the_data_its_cells_are_skipped_and_the_rest_run(bare, tmp_path):
    results = bare.bench_groups(tmp_path, GROUPS)
    assert [row["status"] for row in results.where(dataset="uniform")] == ["ok", "ok"]
    assert [row["status"] for row in results.where(dataset="real")] == ["skipped", "skipped"]
    reason = results.row(dataset="real", size=12)["reason"]
    assert "no data" in reason and "make datasets" in reason and str(tmp_path) not in reason


def test_without_the_data_generate_says_how_to_get_it(bare):
    words = ("generate", "linear_binning", "--dataset", "real", "--size", 4, "--out", "-")
    bare.rejects(*words, saying=["no data", "make datasets"])


def test_the_data_is_stretched_over_the_grid_repeated_and_marked_so(bare, tmp_path):
    data = bare.path.parent / "share" / "data"
    data.mkdir(parents=True)
    (data / "seattle_temperatures.txt").write_text("40\n60\n45\n")
    raw = bare("generate", "linear_binning", "--dataset", "real", "--size", 20, "--out", "-").raw
    assert list(np.frombuffer(raw, "<f4")) == [0, 4000, 1000, 0, 4000]
    rows = bare.bench_groups(tmp_path, GROUPS).rows
    assert [(row["dataset"], row["size"]) for row in rows if row["repeated"]] == [("real", 4096)]
