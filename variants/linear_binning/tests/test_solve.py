"""`tally solve` and `tally bench --input`, against a computation in NumPy."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

SOLVE = ("solve", "linear_binning")
GRID = ("--range", 0, 4000)


def reference(samples, bins):
    """The weights, the rejected count, and the samples less than 1 from each bin."""
    values = np.asarray(samples, float)
    kept = values[(values >= 0) & (values <= bins - 1)]
    weights, near = np.zeros(bins), np.zeros(bins)
    for point in range(bins):
        share = 1 - abs(kept - point)
        weights[point], near[point] = share[share > 0].sum(), (share > 0).sum()
    return weights, len(values) - len(kept), near


def assert_right(answer, want, limit=1e-7):
    weights, rejected, near = want
    assert answer["rejected"] == rejected
    assert len(answer["bins"]) == len(weights)
    assert (abs(answer["bins"] - weights) / np.maximum(1, near)).max() <= limit


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    """A file with ordinary and awkward samples for 4001 bins, and its answer."""
    random = np.random.default_rng(1)
    awkward = [0, -0.0, 4000, 4000.001, -1e-30, 1e-40, np.nan, np.inf, -np.inf, 3e38]
    samples = np.concatenate([random.uniform(-50, 4050, 20_001), np.full(500, 100.2), awkward])
    path = tmp_path_factory.mktemp("solve") / "mixed.f32"
    random.permutation(samples).astype("<f4").tofile(path)
    return path, reference(samples.astype("<f4"), 4001)


def test_100_point_2_gives_four_fifths_to_bin_100_and_the_rest_to_101(tally):
    answer = tally(*SOLVE, "-", "--json", *GRID, stdin=b"100.2\n").json()
    assert answer == {
        "bins": pytest.approx([0] * 100 + [0.8, 0.2] + [0] * 3899, abs=1e-5),
        "rejected": 0,
        "range": [0, 4000],
    }


def test_the_ends_of_the_grid_are_kept_and_what_lies_beyond_is_rejected(tally):
    samples = b"-0.0\n2\n2.00000001\n-1e-60\nnan\ninf\n-inf\n"
    run = tally(*SOLVE, "-", "--bins", 3, "--range", 0, 2, "--json", stdin=samples)
    assert run.json() == {"bins": [1, 0, 1], "rejected": 5, "range": [0, 2]}
    assert "7 samples, 5 rejected" in run.err


def test_a_float32_just_outside_the_range_is_rejected(tally):
    samples = np.array([-7.3, 0, 7.3], "<f4").tobytes()
    answer = tally.solve("linear_binning", samples, "--format", "f32", "--bins", 3, "--range", -7.3, 7.3)
    assert (answer["bins"], answer["rejected"]) == ([0, 1, 0], 2)


def test_every_format_gives_the_positions_of_bins_that_span_the_samples(tally):
    def out(*flags):
        return tally(*SOLVE, "-", "--bins", 4, *flags, stdin=b"-0.1\nNA\n0.2\n0.2\n").out.splitlines()

    assert out("--json") == ['{"bins": [1, 0, 0, 2], "rejected": 1, "range": [-0.1, 0.2]}']
    assert out("--csv") == ["bin,weight,position", "0,1,-0.1", "1,0,0", "2,0,0.1", "3,2,0.2"]
    *rows, last = out()
    assert [row.split() for row in rows] == [
        ["bin", "position", "weight"],
        ["0", "-0.1", "1.000000"],
        ["3", "0.2", "2.000000"],
    ]
    assert last.startswith("4 samples, 1 rejected")


def test_the_default_is_the_champion(tally, mixed):
    path, want = mixed
    (champion,) = tally.variants(problem="linear_binning", backend="cpu", champion=True)
    run = tally(*SOLVE, path, "--json", *GRID)
    assert_right(run.json(), want)
    assert f"solved by {champion} on the CPU" in run.err


def test_every_cpu_variant_is_right(tally, mixed):
    path, want = mixed
    for variant in tally.variants(problem="linear_binning", backend="cpu"):
        run = tally(*SOLVE, path, "--json", *GRID, "--variant", variant)
        assert_right(run.json(), want)
        assert f"solved by {variant}" in run.err and "float32" not in run.err


def test_a_float32_variant_is_right_or_refused(tally_with_fixtures):
    flags = ("--variant", "odd_float32", "--format", "f32", "--bins", 2, "--range", 0, 1)
    sample = np.float32(0.1).tobytes()
    assert tally_with_fixtures.solve("linear_binning", sample, *flags)["bins"] == pytest.approx([0.9, 0.1])
    tally_with_fixtures.rejects(*SOLVE, "-", *flags, stdin=sample * 250_000, saying=["float32", "--variant"])


@pytest.mark.parametrize(
    ("words", "saying"),
    [
        ("--variant odd_refuses --bins 777", ["odd_refuses", "refuses this shape"]),
        ("--variant odd_greedy --bins 777", ["too little host memory", "PiB", "available"]),
        ("--variant shared_private", ["shared_private", "no usable GPU"]),
        ("--variant seriel", ["unknown variant 'seriel'", "serial", "openmp"]),
        ("--device 0", ["no usable GPU"]),
        ("--bins 1", ["bins", "2 to 16777216"]),
        ("--bins 16777217", ["bins", "2 to 16777216"]),
        ("--bins 2.5", ["bins", "'2.5'"]),
        ("--format hdf5", ["unknown format 'hdf5'", "f32", "npy", "text"]),
    ],
)
def test_a_request_that_cannot_be_met_exits_2(tally_with_fixtures, words, saying):
    tally_with_fixtures.rejects(*SOLVE, "-", *words.split(), stdin=b"1\n", saying=saying)


@pytest.mark.parametrize(
    ("words", "low", "high"),
    [
        ("linear_binning FILE --range 0 10", 0, 10),
        ("linear_binning --range 0 10 FILE", 0, 10),
        ("--range 0 10 linear_binning FILE", 0, 10),
        ("linear_binning --range -8 8 FILE", -8, 8),
        ("linear_binning FILE --range -8 -1", -8, -1),
        ("linear_binning FILE --range -.5 1e1", -0.5, 10),
        ("linear_binning FILE --range=-8 +8", -8, 8),
        ("linear_binning --range -8 8 -", -8, 8),
        ("linear_binning FILE", -3, 7.5),
        ("linear_binning FILE --range auto", -3, 7.5),
        ("linear_binning --range auto FILE", -3, 7.5),
        ("linear_binning --range=auto FILE", -3, 7.5),
        ("--range auto linear_binning FILE", -3, 7.5),
        ("linear_binning --range auto -", -3, 7.5),
    ],
)
def test_range_maps_values_onto_the_grid_wherever_it_stands(tally, here, words, low, high):
    values = np.array([1.3, -3, np.inf, 7.5, np.nan, 0, -1])
    np.savetxt("FILE", values)
    run = tally("solve", *words.split(), "--bins", 11, "--json", stdin=(here / "FILE").read_bytes())
    assert_right(run.json(), reference((values - low) / (high - low) * 10, 11))


@pytest.mark.parametrize(
    ("text", "bins", "rejected"),
    [
        pytest.param("1700000000\n1700000001.5\n1700000002\n", [1, 0.5, 1.5], 0, id="maps in double"),
        pytest.param("-1.7e308\n0\n1.7e308\n", [1, 1, 1], 0, id="wider than a double"),
        pytest.param("0\n2e-309\n4e-309\n", [1, 1, 1], 0, id="almost nothing"),
        pytest.param("7\n7\ninf\n", [2, 0, 0], 1, id="equal extremes"),
        pytest.param("NA\ninf\n", [0, 0, 0], 2, id="nothing finite"),
    ],
)
def test_range_auto_at_the_extremes(tally, text, bins, rejected):
    run = tally(*SOLVE, "-", "--range", "auto", "--bins", 3, "--json", stdin=text.encode())
    assert (run.json()["bins"], run.json()["rejected"]) == (bins, rejected)


@pytest.mark.parametrize("words", ["", "4", "4 4", "5 4", "0 inf", "nan 1", "0,4", "low high"])
def test_a_bad_range_exits_2(tally, words):
    tally.rejects(*SOLVE, "-", "--range", *words.split(), stdin=b"1\n", saying=["--range"])


def test_bench_times_a_file_as_the_samples_in_it(tally, here):
    flags = ("--variant", "serial", "--budget", 60, "--feed", "resident")
    shape = ("--dataset", "zipf", "--size", 4096, "--param", "bins=257")
    generated = tally.bench(here / "generated", *flags, *shape).row()
    for name in ("mine.f32", "mine.txt"):
        tally("generate", "linear_binning", *shape, "--out", name)
        row = tally.bench(
            here / f"from_{name}", *flags, "--input", here / name, "--bins", 257, "--range", 0, 256
        ).row()
        assert (row["status"], row["dataset"], row["size"]) == ("ok", f"file:{name}", 4096)
        assert row["params"] == {"bins": 257, "range": "0 256"}
        assert row["input_checksum"] == generated["input_checksum"]


def test_bench_reads_standard_input_and_records_the_range(tally, tmp_path):
    words = ("--variant", "serial", "--input", "-", "--range", -5, 5)
    row = tally.bench(tmp_path, *words, stdin=b"-5\nNA\n2.5\n").row()
    assert (row["status"], row["dataset"], row["size"]) == ("ok", "file:stdin", 12)
    assert row["params"] == {"bins": 4001, "range": "-5 5"}


@pytest.mark.gpu
def test_every_gpu_variant_is_right_and_naming_a_device_picks_the_champion(tally, mixed):
    path, want = mixed
    variants = tally.variants(problem="linear_binning", backend="cuda")
    in_float32 = tally.variants(problem="linear_binning", sums="float32")
    (champion,) = tally.variants(problem="linear_binning", backend="cuda", champion=True)

    def solve(variant):
        return tally.with_gpu()(
            *SOLVE,
            path,
            "--json",
            *GRID,
            *(("--device", 0) if variant == champion else ("--variant", variant)),
        )

    with ThreadPoolExecutor(len(variants)) as pool:
        for variant, run in zip(variants, pool.map(solve, variants), strict=True):
            assert f"solved by {variant} on" in run.err
            assert_right(run.json(), want, 1e-4 if variant in in_float32 else 1e-7)


@pytest.mark.gpu
def test_a_gpu_variant_refuses_more_bins_than_it_can_hold(tally):
    words = ("--variant", "shared_private", "--bins", 1048577)
    tally.with_gpu().rejects(*SOLVE, "-", *words, stdin=b"1\n", saying=["refuses", "shared memory"])
