import pytest
import synthetic
import synthetic_text
from synthetic import GIB, MIB, measured, results, unmeasured

from tally_report.selection import select, select_feeds, select_largest_feeds, select_sweep, shared_sizes


def test_only_default_cells_on_the_most_threads_are_compared(load):
    selection = select(load(synthetic.full()))
    assert (selection.feed, selection.dataset, selection.largest_size) == ("resident", "uniform", GIB)
    assert shared_sizes(selection.cells) == [16 * MIB, GIB]
    assert len(selection.cells) == 12 * 17
    assert max(getattr(cell, "bytes_per_second", 0) for cell in selection.cells) < 3100e9


def test_a_faster_inaccurate_cell_follows_every_ok_cell(load):
    statuses = [cell.status for _, cell in select(load(synthetic.troubled())).ranked()]
    assert statuses[:2] == ["ok", "inaccurate"]
    assert sorted(statuses[2:]) == ["crashed", "skipped", "timeout", "wrong"]


def test_a_variant_is_not_ranked_by_a_cell_of_another_size(load):
    rows = select(load(results([measured("serial"), measured("sort_scan", size=MIB)]))).ranked()
    assert [(variant.name, cell and cell.size) for variant, cell in rows] == [
        ("serial", GIB),
        ("sort_scan", None),
    ]


def test_a_size_that_every_variant_skipped_is_not_the_headline(load):
    run = load(results([measured("serial", size=MIB), unmeasured("serial", reason="too little memory")]))
    assert select(run).largest_size == MIB


def test_a_run_off_every_default_is_still_shown(load):
    changes = {"params": {"bins": 7}, "feed": "copy", "tuning": {"block": 64}, "default_tuning": False}
    selection = select(load(results([measured("sort_scan", "zipf", **changes), unmeasured("serial")])))
    assert (selection.feed, selection.dataset, len(selection.cells)) == ("copy", "zipf", 1)


def test_each_dataset_keeps_params_of_its_own(load):
    cells = [measured("serial", "zipf", params={"bins": bins, "skew": 2}) for bins in (257, 4001)]
    selection = select(load(results([measured("serial"), *cells])))
    assert [dict(cell.params) for cell in selection.cells] == [{"bins": 4001}, {"bins": 4001, "skew": 2}]


def test_the_interval_counts_the_bytes_that_the_throughput_counts(load):
    early_match = measured("serial") | {"real_time": 100, "interval_ns": [50, 200], "bytes_per_second": 8e9}
    assert load(results([early_match])).cells[0].throughput_interval == pytest.approx((4e9, 16e9))


def test_the_sweep_and_the_feeds_are_found_off_the_default_dataset(load):
    run = load(synthetic_text.search())
    selection = select(run)
    assert selection.dataset == "prose"
    for cells in (select_sweep(selection).cells, select_feeds(run)):
        assert {cell.input for cell in cells} == {("bible", (("needle", "long"),))}
        assert {cell.size for cell in cells} == set(synthetic_text.SIZES)


def test_a_sweep_of_small_inputs_does_not_displace_the_largest_trip(load):
    small = [measured("sort_scan", "zipf", feed="copy", size=size) for size in (MIB, 16 * MIB)]
    run = load(results([measured("sort_scan", feed="copy"), *small]))
    assert {cell.dataset for cell in select_feeds(run)} == {"zipf"}
    assert [(cell.dataset, cell.size) for cell in select_largest_feeds(run)] == [("uniform", GIB)]


def test_a_sweep_that_was_skipped_gives_way_to_the_default(load):
    assert select_sweep(select(load(synthetic_text.text_without_data()))).dataset == "prose"


def test_a_named_choice_is_an_alternative_and_a_number_is_not(load):
    alternatives = select(load(synthetic_text.search())).alternatives
    assert {dict(cell.params)["needle"] for cell in alternatives} == {"short", "phrase", "early"}
    assert select(load(synthetic.full())).alternatives == ()
