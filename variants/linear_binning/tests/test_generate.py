"""`tally generate`: the same bytes everywhere, in the shape that each dataset promises."""

import hashlib

import numpy as np
import pytest

# Of 8 MiB, which is more than one thread's piece. A change makes stored results incomparable.
SHA256 = {
    "uniform": "c29272f078ee4d38fd111718d91c32913ad5d0fab9de32ce10732a015ebfe824",
    "narrow": "a97ee35c64f3991a5462a39f4f009873c9509377cbe9a01dbcf68178b94425dc",
    "zipf": "5e694532bc461ccebc8510f6013c1d5669372e0295f62f0cbc0a0c4305c49ace",
    "sorted": "c44bb53bf3f94109354c1215abf966bb0df0bb6de713d5ef2f1635555f240517",
    "constant": "e095d8743e02bda7228e42b41da7f0757aaffe835e8f73ee29f8048db68ee4ae",
    "half_zeros": "8f6417d07b9a7468eed04a4380e435e84cc821ee9ff15f4b96f8539219e0a158",
    "five_values": "6167c6b9549b08b090450f8e5fd1bff152dde222501e458cf871b55d051cb482",
}
TOP = 4000


def generate(program, dataset, *words, size="1MiB", out="-"):
    return program(
        "generate", "linear_binning", "--dataset", dataset, "--size", size, "--out", out, *words
    ).raw


def samples(program, dataset, *words, **options):
    return np.frombuffer(generate(program, dataset, *words, **options), "<f4").astype(float)


def assert_even(values, top):
    assert values.mean() == pytest.approx(top / 2, rel=0.01)
    assert values.std() == pytest.approx(top / 12**0.5, rel=0.01)
    assert np.histogram(values, 10, (0, top))[0] == pytest.approx(len(values) / 10, rel=0.03)


def assert_unordered(values):
    assert abs(np.corrcoef(values[:-1], values[1:])[0, 1]) < 0.01


@pytest.mark.parametrize("dataset", SHA256)
def test_the_bytes_are_pinned_whatever_the_thread_count(tally, dataset):
    for program in (tally, tally.on_one_core()):
        assert hashlib.sha256(generate(program, dataset, size="8MiB")).hexdigest() == SHA256[dataset]


@pytest.mark.parametrize("bins", [2, 257, 4001, 2**24])
@pytest.mark.parametrize("dataset", SHA256)
def test_every_sample_is_on_the_grid(tally, dataset, bins):
    values = samples(tally, dataset, "--param", f"bins={bins}")
    assert values.min() >= 0 and values.max() <= bins - 1


@pytest.mark.parametrize("bins", [257, 4001])
def test_uniform_is_even_and_unordered(tally, bins):
    values = samples(tally, "uniform", "--param", f"bins={bins}")
    assert_even(values, bins - 1)
    assert_unordered(values)


def test_narrow_is_normal_with_a_deviation_of_a_hundredth_of_the_range(tally):
    values = samples(tally, "narrow")
    assert values.mean() == pytest.approx(TOP / 2, abs=0.5)
    assert values.std() == pytest.approx(TOP / 100, rel=0.01)
    within = [np.mean(abs(values - TOP / 2) < k * TOP / 100) for k in (1, 2, 3)]
    assert within == pytest.approx([0.6827, 0.9545, 0.9973], abs=0.01)
    assert_unordered(values)


def test_zipf_is_log_uniform(tally):
    values = np.log1p(samples(tally, "zipf"))
    assert_even(values, np.log1p(TOP))
    assert_unordered(values)


def test_sorted_is_even_and_ascending(tally):
    values = samples(tally, "sorted")
    assert_even(values, TOP)
    assert (np.diff(values) >= 0).all()


def test_constant_is_100_point_2(tally):
    assert set(samples(tally, "constant")) == {float(np.float32(100.2))}


def test_half_zeros_is_uniform_with_a_random_half_set_to_zero(tally):
    values = samples(tally, "half_zeros")
    assert np.mean(values == 0) == pytest.approx(0.5, abs=0.005)
    assert_even(values[values != 0], TOP)
    assert_unordered(values)


def test_five_values_are_equally_likely_and_lie_between_grid_points(tally):
    values = samples(tally, "five_values")
    distinct, counts = np.unique(values, return_counts=True)
    assert list(distinct // (TOP / 5)) == [0, 1, 2, 3, 4]
    assert (distinct % 1 != 0).all()
    assert counts == pytest.approx(len(values) / 5, rel=0.02)
    assert_unordered(values)


@pytest.mark.parametrize("size", [0, 4, 4100])
def test_a_file_has_the_size_asked_for_and_nothing_is_left_beside_it(tally, here, size):
    assert generate(tally, "uniform", size=size, out="samples.f32") == b""
    assert [(path.name, path.stat().st_size) for path in here.iterdir()] == [("samples.f32", size)]
    assert (here / "samples.f32").read_bytes() == generate(tally, "uniform", size=size)


@pytest.mark.parametrize("name", ["samples.txt", "samples.csv"])
def test_text_reads_back_as_the_same_samples(tally, here, name):
    for out in (name, "samples.f32"):
        generate(tally, "zipf", size="64KiB", out=out)
    assert np.array_equal(np.loadtxt(name).astype("<f4"), np.fromfile("samples.f32", "<f4"))
    text, raw = (
        tally("solve", "linear_binning", file, "--json", "--range", 0, TOP, "--variant", "serial").out
        for file in (name, "samples.f32")
    )
    assert text == raw


@pytest.mark.parametrize(
    ("words", "saying"),
    [
        ("--dataset uniforn --size 4 --out a.f32", ["unknown dataset 'uniforn'", *SHA256, "real"]),
        ("--dataset uniform --size 6 --out a.f32", ["'6'", "multiples of 4"]),
        ("--dataset uniform --size 4 --param bins=1 --out a.f32", ["bins", "2 to 16777216"]),
        ("--dataset uniform --size 4 --param bins=5 --param bins=6 --out a.f32", ["bins", "twice"]),
        ("--dataset uniform --size 1024TiB --out a.f32", ["too little host memory", "PiB", "available"]),
        ("--dataset uniform --size 4 --out absent/a.f32", ["absent/a.f32", "No such file"]),
        ("--dataset uniform --size 4", ["--out"]),
    ],
)
def test_a_bad_request_writes_nothing(tally, here, words, saying):
    tally.rejects("generate", "linear_binning", *words.split(), saying=saying)
    assert not list(here.iterdir())
