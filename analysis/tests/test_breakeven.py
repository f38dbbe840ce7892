import pytest
import synthetic
import synthetic_text
from synthetic import GIB, MIB, measured, results, unmeasured

from tally_report import verdicts
from tally_report.breakeven import Lead, find

CPU, GPU = "packed_fixed_point", "shared_fixed_point"
SIZES = [MIB * 4**step for step in range(6)]
# The CPU does 10 GB/s, and every interval is 1% either way. A tie's median favours the GPU.
SPEEDS = {"c": 5, "t": 10.1, "g": 20}


def cells_with(leads, feed="copy"):
    """One letter per size: the CPU leads, a tie, the GPU leads, or the GPU is skipped."""
    cells = []
    for size, lead in zip(SIZES, leads, strict=False):
        cells.append(measured(CPU, size=size, speed=10))
        if lead == "-":
            cells.append(unmeasured(GPU, size=size, feed=feed, reason="over budget", projected_ns=1))
        else:
            cells.append(measured(GPU, size=size, speed=SPEEDS[lead], feed=feed))
    return cells


@pytest.mark.parametrize(
    ("leads", "leads_from", "crossing", "words"),
    [
        ("ggg", 1, None, "GPU always leads, 1 MiB to 16 MiB"),
        ("ccc", None, None, "GPU never leads, 1 MiB to 16 MiB"),
        ("ctt", None, None, "GPU never leads, 1 MiB to 16 MiB"),
        ("ccgg", 16, (4, 16), "GPU overtakes between 4 MiB and 16 MiB"),
        ("cttg", 64, (1, 64), "GPU overtakes between 1 MiB and 64 MiB"),
        ("gcgg", 16, (4, 16), "GPU overtakes between 4 MiB and 16 MiB"),
        ("c-gg", 16, (1, 16), "GPU overtakes between 1 MiB and 16 MiB"),
        ("tgg", 4, None, "GPU leads from 4 MiB to 16 MiB"),
        ("cgtg", 64, None, "GPU leads at 64 MiB"),
        ("cggc", None, None, "GPU leads only from 4 MiB to 16 MiB"),
        ("gcgt", None, None, "GPU leads only at 1 MiB and at 16 MiB"),
        ("cc-", None, None, "GPU never leads, 1 MiB to 4 MiB"),
        ("g", 1, None, "GPU leads at 1 MiB, the one size compared"),
        ("--", None, None, "No size could be compared"),
    ],
)
def test_verdicts(leads, leads_from, crossing, words, load):
    (result,) = find(load(results(cells_with(leads))))
    assert result.leads_from == (leads_from and leads_from * MIB)
    assert result.crossing == (crossing and tuple(size * MIB for size in crossing))
    assert verdicts.headline(result) == words
    assert (result.payback_bytes is None) == (leads_from is None)


@pytest.mark.parametrize(
    ("interval", "lead"),
    [([80, 89], Lead.GPU), ([80, 90], Lead.TIE), ([110, 120], Lead.TIE), ([111, 120], Lead.CPU)],
)
def test_intervals_that_touch_are_a_tie(interval, lead, load):
    cpu = measured(CPU) | {"real_time": 100, "interval_ns": [90, 110]}
    gpu = measured(GPU) | {"real_time": interval[0], "interval_ns": interval}
    assert find(load(results([cpu, gpu])))[0].pairs[0].lead is lead


@pytest.mark.parametrize(("speed", "lead"), [(4.5, Lead.CPU), (6, Lead.TIE), (19, Lead.TIE), (22, Lead.GPU)])
def test_without_rounds_a_lead_must_be_over_twofold(speed, lead, load):
    cells = [measured(CPU, speed=10), synthetic.in_one_round(measured(GPU, speed=speed, feed="copy"))]
    assert find(load(results(cells)))[0].pairs[0].lead is lead


def test_each_feed_has_its_rival_on_all_threads(load):
    found = find(load(synthetic_text.search()))
    assert [result.feed for result in found] == ["resident", *synthetic_text.FEEDS]
    for result in found:
        rival = result.feed if result.feed.startswith("file_") else "resident"
        assert {(pair.cpu.feed, pair.cpu.threads, pair.gpu.feed) for pair in result.pairs} == {
            (rival, 16, result.feed)
        }


def test_one_thread_does_not_stand_in_for_all(load):
    cells = [*cells_with("c"), measured(CPU, speed=1, threads=1), measured(GPU, speed=5, feed="copy")]
    (result,) = find(load(results(cells)))
    assert result.lead_ranges == [(Lead.CPU, [MIB])]
    assert verdicts.gaps(result) == ["Not compared at 1 GiB: CPU not run."]


def test_an_inaccurate_cell_wins_nothing(load):
    (result,) = find(load(results([measured(CPU), measured(GPU, error=0.25)])))
    assert not result.pairs
    assert verdicts.gaps(result) == ["Not compared at 1 GiB: GPU inaccurate."]


def test_gaps_are_joined_only_where_they_are_neighbours(load):
    assert verdicts.gaps(find(load(results(cells_with("-g--"))))[0]) == [
        "Not compared at 1 MiB: GPU skipped.",
        "Not compared from 16 MiB to 64 MiB: GPU skipped.",
    ]


def test_payback_follows_the_rates_at_the_largest_size(load):
    # 0.2 s of start-up, at a saving of 1/10 - 1/20 ns a byte.
    (result,) = find(load(results(cells_with("cgg"))))
    assert result.payback_bytes == pytest.approx(4e9)
    assert verdicts.payback(result) == ["One-off run: ≈ 3.7 GiB wins the start-up back (extrapolated)."]
    (unknown,) = find(load(results(cells_with("cgg"), cuda_startup_seconds=None)))
    assert (unknown.payback_bytes, verdicts.payback(unknown)) == (None, [])


def test_a_cpu_variant_that_beats_the_leading_gpu_is_named(load):
    rivals = [measured("serial", size=MIB, speed=30), measured("serial", size=4 * MIB, speed=15)]
    (result,) = find(load(results(cells_with("gg") + rivals)))
    assert verdicts.cpu_wins(result) == ["But the GPU loses to serial (CPU, 1 thread) at 1 MiB."]


def test_cells_off_the_defaults_stay_out(load):
    last = find(load(synthetic.full()))[0].pairs[-1]
    assert (last.size, last.speedup) == (GIB, pytest.approx(2987 / 62, rel=0.01))


@pytest.mark.parametrize("scenario", ["cpu_only", "one_cell", "empty_input", "nothing_measured"])
def test_a_run_with_nothing_to_compare_has_no_verdict(scenario, load):
    assert all(not result.pairs for result in find(load(synthetic.SCENARIOS[scenario]())))
