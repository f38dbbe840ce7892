"""Honest variants that the harness must treat in some special way."""

import re

import pytest

BUDGET = 2
AMOUNT = r"[\d.]+ [KMGTP]iB"


def group(variants, **axes):
    return {"variants": variants, "params": {"bins": 777}, "sizes": "4KiB"} | axes


@pytest.fixture(scope="module")
def results(tally_with_fixtures, tmp_path_factory):
    groups = [
        group(["odd_greedy", "odd_prints", "odd_refuses", "odd_wobbles"]),
        group(["odd_float32", "serial"], datasets="constant", sizes="16MiB"),
        group("odd_slow", datasets="constant", sizes="16MiB", budget=BUDGET),
        group("serial", sizes="1024TiB"),
    ]
    folder = tmp_path_factory.mktemp("oddities")
    return tally_with_fixtures.bench_groups(folder, groups, code=None)


def test_skipped_and_inaccurate_cells_do_not_fail_the_run(results):
    assert results.run.code == 0, results.run.err


def test_a_variant_over_the_budget_is_skipped_with_its_projected_time(results):
    row = results.row(variant="odd_slow")
    assert row["status"] == "skipped"
    assert re.match(r"over the time budget: about [\d.]+ m?s a call", row["reason"])
    assert 6 * row["projected_ns"] > BUDGET * 1e9


def test_a_refusal_is_skipped_in_the_variant_s_words(results):
    row = results.row(variant="odd_refuses")
    assert row["status"] == "skipped"
    assert re.match("refuses.*it dislikes this number of bins", row["reason"])


@pytest.mark.parametrize("cell", [{"variant": "odd_greedy"}, {"size": 2**50}], ids=["scratch", "input"])
def test_too_little_memory_is_skipped_with_both_amounts(results, cell):
    row = results.row(**cell)
    assert row["status"] == "skipped"
    assert re.fullmatch(rf"too little host memory: needs 1(\.0)? PiB, {AMOUNT} available", row["reason"])


def test_float32_rounding_is_inaccurate_with_time_and_error(results):
    row = results.row(variant="odd_float32")
    assert row["status"] == "inaccurate"
    assert row in results.document["benchmarks"]
    assert row["real_time"] > 0
    assert row["error"] > row["error_limit"] == 1e-4


def test_an_inaccurate_cell_is_shown_but_not_ranked(results):
    table = results.run.out.split("constant bins=777")[1].splitlines()
    assert table[2].split()[:2] == ["1", "serial"]
    error = results.row(variant="odd_float32")["error"]
    assert re.fullmatch(rf" +- +odd_float32 .* [\d.]+ [mu]?s .* {error:.2g} +inaccurate", table[3])


def test_a_variant_s_printing_stays_off_standard_output(results):
    assert results.row(variant="odd_prints")["status"] == "ok"
    assert "chatter" in results.run.err
    assert "chatter" not in results.run.out


def test_reproducible_must_be_both_declared_and_observed(results, tally_with_fixtures):
    declared = tally_with_fixtures.variants(reproducible=True)
    assert "odd_wobbles" in declared and "serial" in declared and "odd_prints" not in declared
    assert results.row(variant="odd_wobbles")["reproducible"] is False
    assert results.row(variant="odd_prints")["reproducible"] is False
    assert results.row(variant="serial", status="ok")["reproducible"] is True
