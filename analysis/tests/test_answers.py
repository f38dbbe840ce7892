import pytest
import synthetic
import synthetic_peers
from synthetic import GIB, MIB
from synthetic_advice import cell, cpu, gpu, serial, stored

from tally_report.analysis import answers, caveats, extremes, trips
from tally_report.analysis.answers import Way


@pytest.fixture
def answer(tmp_path):
    return lambda *cells: answers.find(stored(tmp_path, binning=cells).runs[0])


@pytest.mark.parametrize(
    ("speed", "changes", "winner"),
    [
        (45, {}, "GPU"),
        (55, {}, "CPU"),
        (50.5, {}, "tie"),
        (80, {"spread": 0.7}, "tie"),
        (95, {"rounds": [6]}, "tie"),
        (26, {"rounds": [6]}, "tie"),
        (105, {"rounds": [6]}, "CPU"),
        (24, {"rounds": [6]}, "GPU"),
        (80, {"shard": "2/2"}, "tie"),
    ],
)
def test_the_trip_takes_interleaved_rounds_with_intervals_apart_or_a_twofold_lead(
    answer, speed, changes, winner
):
    found = answer(gpu(3000), gpu(8, feed="copy"), gpu(50, feed="pinned_ring"), cpu(speed, **changes))
    assert bool(answers.doubt_note([found])) == ("rounds" in changes or "shard" in changes)
    assert (found.winner, found.gpu_speedup.value) == (winner, pytest.approx(50 / speed))


@pytest.mark.parametrize(("speed", "name"), [(3050, "kernel"), (3300, "mine")])
def test_a_rival_is_the_answer_only_if_it_beats_the_champion(answer, speed, name):
    assert answer(gpu(3000), cell("mine", speed)).ways[Way.GPU].variant.name == name


def test_an_inaccurate_cell_is_never_the_answer(answer):
    assert answer(gpu(3000), cell("sloppy", 9000, error=1)).ways[Way.GPU].variant.name == "kernel"
    assert answers.sentences(answer(serial(2), cell("sloppy", 9000, error=1)))[0] == (
        "No GPU variant is ranked (inaccurate)."
    )


def test_the_size_is_the_largest_at_which_both_processors_ran(answer):
    assert answer(gpu(3000, size=GIB), gpu(900, size=MIB), cpu(50, size=MIB)).subject == "1 MiB of uniform"


def test_without_feeds_a_sweep_of_small_inputs_does_not_displace_the_largest(answer):
    sweep = [gpu(444, size=size, params={"bins": 24}) for size in (MIB, 16 * MIB)]
    assert answer(*sweep, gpu(525)).subject == "1 GiB of uniform"
    assert answer(*sweep).subject == "16 MiB of uniform, bins=24"


def test_the_sentences_give_speeds_shares_and_the_peer(answer):
    found = answer(gpu(3093), cell("library", 1546.5, like="cub_sort_reduce"), cpu(43.65))
    assert answers.sentences(found) == [
        "With the data on the GPU, kernel runs at 3,093 GB/s, which is 100% of its memory's read speed. "
        "That is 2\N{MULTIPLICATION SIGN} the speed of the best peer, library.",
        "On 16 CPU threads, vectors runs at 43.6 GB/s, which is 50.0% of its memory's read speed.",
        "The trip from host memory to the GPU was not measured against the CPU.",
    ]


def test_gaps_name_what_a_run_lacks(tmp_path):
    cells = [
        synthetic.in_one_round(serial(2)),
        synthetic.unmeasured("sort_scan"),
        synthetic.unmeasured("openmp", status="wrong"),
    ]
    context = {"has_gpu": False, "matrix": "quick", "shard": "1/2"}
    assert caveats.sentences(stored(tmp_path, context, my_sums=cells)) == [
        "my_sums.json is only shard 1/2 of a run.",
        "Run without a GPU: my sums.",
        "Not a run of the full matrix: my sums.",
        "No CPU cell ran on all threads: my sums.",
        "No Python peer was timed: my sums.",
        "Wall-clock cells that were not sampled in rounds: my sums.",
        "My sums has 1 wrong cell: openmp.",
        "Skipped, 1 of 3 cells: no CUDA device (1).",
    ]


def test_gaps_count_the_separate_runners_cells_and_blame_no_others(tmp_path):
    own = [cpu(50), gpu(3000), synthetic_peers.peer("in_both", cpu(50))]
    names = ("in_both", "numpy", "pandas")
    synthetic_peers.write(tmp_path, [synthetic_peers.peer(name, cpu(50)) for name in names], problem="sums")
    (gap,) = caveats.sentences(stored(tmp_path, sums=own))
    assert "took 2 of 5 timed cells." in gap and "repeated one input, left host caches warm" in gap


def test_a_ceiling_that_a_cell_passes_is_a_gap(tmp_path):
    found = caveats.sentences(stored(tmp_path, sums=[cpu(87.3 * 1.2), gpu(3093 * 1.01)]))
    assert found[1:] == [
        "In sums, a cell reaches 120% of the ceiling host_read, so shares of it may be too high."
    ]


@pytest.mark.parametrize("lost", [("packed_fixed_point", "resident"), ("shared_fixed_point", "pinned_ring")])
def test_the_answer_moves_to_a_size_at_which_both_sides_ran_at_their_best(answer, lost):
    def row(variant, feed, speed, size):
        if (variant, feed) == lost and size == GIB:
            return synthetic.unmeasured(variant, feed=feed, status="timeout")
        return synthetic.measured(variant, size=size, feed=feed, speed=speed)

    speeds = [("serial", "resident", 2), ("packed_fixed_point", "resident", 50)]
    speeds += [
        ("shared_fixed_point", *each) for each in (("resident", 3000), ("copy", 8), ("pinned_ring", 50))
    ]
    found = answer(*(row(*each, size) for each in speeds for size in (16 * MIB, GIB)))
    assert (found.subject, found.winner) == ("16 MiB of uniform", "tie")


@pytest.mark.parametrize(
    ("feed", "speed", "threads", "winner"),
    [
        ("pinned_ring", 3, 1, "not settled"),
        ("pinned_ring", 300, 1, "CPU"),
        ("copy", 300, 16, "not settled"),
        ("copy", 3, 16, "GPU"),
        ("own", 3, 16, "GPU"),
    ],
)
def test_a_side_below_its_best_can_only_win(answer, feed, speed, threads, winner):
    assert answer(gpu(3000), gpu(50, feed=feed), cpu(speed, threads=threads)).winner == winner


@pytest.mark.parametrize(
    ("cpu_speeds", "verdict"),
    [
        ([], "Not settled: no input of 16 MiB or more ran through the pinned ring and on all threads"),
        ([10], "Not settled: GPU on uniform (4x), the only input"),
        ([10, 20], "GPU: 2x to 4x on 2 inputs"),
        ([80, 80, 160], "CPU: 0.25x to 0.5x on 3 inputs"),
        ([10, 40, 80], "Depends on the input: GPU on uniform (4x); tie on zipf (1x); CPU on sorted (0.5x)"),
        ([80, 160, 10], "Depends on the input: GPU on sorted (4x); CPU on uniform and zipf (0.25x to 0.5x)"),
    ],
)
def test_a_verdict_needs_several_inputs_that_agree(answer, cpu_speeds, verdict):
    cells = [gpu(3000), cpu(999, size=MIB), gpu(1, size=MIB, feed="pinned_ring")] if cpu_speeds else [cpu(5)]
    for dataset, speed in zip(("uniform", "zipf", "sorted"), cpu_speeds, strict=False):
        cells += [cpu(speed, dataset=dataset), gpu(40, dataset=dataset, feed="pinned_ring")]
    cells += [cpu(99, dataset="narrow", threads=1), gpu(40, dataset="narrow", feed="pinned_ring")]  # unfair
    assert ": ".join(trips.verdict(answer(*cells).run)) == verdict.replace("x", "\N{MULTIPLICATION SIGN}")


def test_without_a_transfer_there_is_no_verdict(answer):
    assert trips.verdict(answer(gpu(3000), cpu(50)).run) == ("Not measured", "")


def test_a_champions_worst_is_of_every_dataset_and_param_at_its_largest_size(answer):
    cells = [gpu(3000), gpu(9, size=MIB), gpu(2000, dataset="zipf"), gpu(600, params={"bins": 9})]
    cells += [cpu(50), cpu(2, threads=1), cpu(30, dataset="zipf", size=MIB)]
    cells.append(gpu(5, dataset="sorted") | {"bytes_per_second": 1e6})  # It ended early.
    found = extremes.find(answer(*cells).run)
    assert [
        cell.bytes_per_second / 1e9 for each in found for cell in (each.worst, each.best)
    ] == pytest.approx([600, 3000, 30, 50])
