import pytest
import synthetic
import synthetic_tables
from synthetic import GIB, MIB
from synthetic_tables import lookup, lookups

from tally_report import payback, sweeps
from tally_report.payback import Cost, Outcome, Payback
from tally_report.selection import select


def cost(setup_ns, item_ns):
    return Cost(setup_ns, item_ns, (0.99 * item_ns, 1.01 * item_ns))


@pytest.fixture
def points(load):
    return lambda document: payback.find(sweeps.find(select(load(document))))


@pytest.mark.parametrize(
    ("setup_ns", "item_ns", "expected"),
    [
        (9000, 2, Payback(Outcome.AFTER, 1000)),
        (1000, 2, Payback(Outcome.ALWAYS)),
        (10, 2, Payback(Outcome.ALWAYS)),
        (10, 10.1, Payback(Outcome.ALWAYS)),
        (200, 14, Payback(Outcome.UNTIL, 200)),
        (1000, 14, Payback(Outcome.NEVER)),
        (9000, 14, Payback(Outcome.NEVER)),
        (9000, 9.9, Payback(Outcome.TIE)),
        (1000, 10, Payback(Outcome.TIE)),
    ],
)
def test_each_pairing_of_set_up_and_rate_has_its_outcome(setup_ns, item_ns, expected):
    assert payback.compare(cost(setup_ns, item_ns), cost(1000, 10)) == expected


def test_the_totals_meet_at_the_count_and_the_start_up_adds_to_the_set_up(points):
    point = points(synthetic_tables.portfolios())[-1]
    gpu, baseline = point.contenders[-1], Cost.of(point.baseline)
    for startup_ns in (0, 200e6):
        items = point.payback(gpu, startup_ns).items
        total_ns = startup_ns + gpu.setup_ns + items / gpu.items_per_second * 1e9
        assert total_ns == pytest.approx(baseline.total_ns(items))


def test_a_point_has_the_baselines_the_champions_and_the_best_rivals_at_their_largest_sizes(points):
    found = points(synthetic_tables.portfolios())
    assert tuple(point.value for point in found) == synthetic_tables.NAMES
    assert [(cell.variant.name, cell.feed, cell.threads, cell.size) for cell in found[1].cells] == [
        ("absl_flat_hash_map", "resident", 1, GIB),
        ("uthash", "resident", 1, 256 * MIB),
        ("serial", "resident", 1, 256 * MIB),
        ("prefetched_buckets", "resident", 1, GIB),
        ("openmp", "resident", 16, GIB),
        ("host_lookup_soa", "own", 16, GIB),
        ("bucketed_segments", "pinned_ring", 1, GIB),
        ("prefetched_buckets", "resident", 16, GIB),
        ("chained", "resident", 1, GIB),
        ("perfect_hash", "resident", 1, GIB),
        ("bucketed_segments", "resident", 1, GIB),
    ]


def test_the_baseline_is_the_plain_variant_quickest_to_set_up_at_each_table_size(points):
    setups = {
        500: {"serial": 1e3, "uthash": 2e3, "prefetched_buckets": 1},
        100_000: {"serial": 9e6, "uthash": 8e6, "prefetched_buckets": 1},
    }
    cells = [
        lookup(variant, size=MIB, names=names) | {"setup_ns": setup_ns}
        for names, by_variant in setups.items()
        for variant, setup_ns in by_variant.items()
    ]
    assert [point.baseline.variant.name for point in points(lookups(cells))] == ["serial", "uthash"]


def test_an_inaccurate_cell_and_a_value_without_a_baseline_are_left_out(points):
    cells = [lookup(v, size=MIB, names=names) for v in ("serial", "chained") for names in (500, 100_000)]
    cells += [lookup("chained", names=500) | {"status": "inaccurate"}, lookup("chained", names=4000)]
    found = points(lookups(cells))
    assert [(point.value, [cell.size for cell in point.contenders]) for point in found] == [
        (500, [MIB]),
        (100_000, [MIB]),
    ]


@pytest.mark.parametrize("setups_ns", [(3e6, 4e6), (20, 900)], ids=["steady", "too short"])
def test_set_up_that_builds_no_table_has_no_payback(setups_ns, points):
    cells = [
        synthetic.measured(variant, params={"bins": bins}) | {"setup_ns": setup}
        for bins, setup_ns in zip((257, 65537), setups_ns, strict=True)
        for variant, setup in (("serial", setup_ns), ("packed_fixed_point", 1000 * bins))
    ]
    assert points(synthetic.results(cells)) == []
