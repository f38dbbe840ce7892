"""Raw float32 and NumPy files, which are streamed."""

import io

import numpy as np
import pytest

TYPES = ["f2", "f4", "f8", "longdouble", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8"]


def saved(array, **options):
    file = io.BytesIO()
    np.lib.format.write_array(file, np.asanyarray(array), **options)
    return file.getvalue()


def binned(values, bins, low, high):
    samples = (values.astype(float) - low) / (high - low) * (bins - 1)
    if values.dtype == "<f4":
        samples = samples.astype("f4").astype(float)
    samples = samples[(samples >= 0) & (samples <= bins - 1)]
    below = samples.astype(int)
    weights = np.bincount(below, 1 - (samples - below), bins + 1) + np.bincount(
        below + 1, samples - below, bins + 1
    )
    return weights[:bins], values.size - samples.size


def answers(tally, here, content, *flags, name="a.npy"):
    (here / name).write_bytes(content)
    yield tally("solve", "linear_binning", name, "--json", *flags).json()
    yield tally.solve("linear_binning", content, *flags)


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("kind", TYPES)
def test_every_real_type_is_read(tally, here, kind, order):
    dtype = np.dtype(kind).newbyteorder(order)
    values = {"f": [0.25, 3, -1, np.nan, np.inf], "i": [0, 3, -1, -128, 127], "u": [0, 3, 4, 128, 255]}[
        dtype.kind
    ]
    bins = [0.75, 0.25, 0, 1] if dtype.kind == "f" else [1, 0, 0, 1]
    for answer in answers(tally, here, saved(np.array(values, dtype)), "--bins", 4, "--range", 0, 3):
        assert answer == {"bins": bins, "rejected": 3, "range": [0, 3]}


def test_every_half_is_read(tally):
    values = np.arange(1 << 16, dtype="u2").view("f2")
    for high in (2.0**-14, 65504):
        with np.errstate(invalid="ignore"):
            bins, rejected = binned(values, 101, -high, high)
        answer = tally.solve("linear_binning", saved(values), "--bins", 101, "--range", -high, high)
        assert (answer["bins"], answer["rejected"]) == (pytest.approx(bins, abs=1e-3), rejected)


@pytest.mark.parametrize(
    ("content", "bins"),
    [
        (saved([True, False, True]), [1, 2]),
        (saved(1.0), [0, 1]),
        (saved(np.zeros((0, 3))), [0, 0]),
        (saved(np.asfortranarray([[0, 1, 1], [1, 1, 0.5]])), [1.5, 4.5]),
        (saved([0.5], version=(2, 0)), [0.5, 0.5]),
        (saved([0.5], version=(3, 0)), [0.5, 0.5]),
    ],
    ids=["bool", "scalar", "empty", "matrix", "version 2", "version 3"],
)
def test_every_shape_and_version_is_read_under_any_name(tally, here, content, bins):
    for answer in answers(tally, here, content, "--bins", 2, "--range", 0, 1, name="a.f32"):
        assert answer == {"bins": bins, "rejected": 0, "range": [0, 1]}


@pytest.mark.parametrize("kind", ["f4", "f8", "i8"])
@pytest.mark.parametrize("auto", [True, False])
def test_a_long_file_or_pipe_is_mapped_onto_the_grid_in_double(tally, here, kind, auto):
    values = (1.7e9 + np.random.default_rng(1).uniform(0, 1e5, 1_500_001)).astype(kind)
    low, high = (float(values.min()), float(values.max())) if auto else (1.7e9, 1.7e9 + 5e4)
    bins, rejected = binned(values, 11, low, high)
    for answer in answers(
        tally, here, saved(values), "--bins", 11, "--range", *(["auto"] if auto else [low, high])
    ):
        assert (answer["bins"], answer["rejected"]) == (pytest.approx(bins, rel=1e-7), rejected)


def test_a_long_array_of_floats_is_mapped_from_past_its_header(tally, here):
    tally("generate", "linear_binning", "--dataset", "uniform", "--size", "6MB", "--out", "a.npy")
    bins, rejected = binned(np.load(here / "a.npy"), 4001, 0, 4000)
    run = tally("solve", "linear_binning", "a.npy", "--json", "--range", 0, 4000)
    assert (run.json()["bins"], run.json()["rejected"]) == (pytest.approx(bins, rel=1e-7), rejected)
    assert "feed file_mmap" in run.err


GOOD = saved(np.zeros(4, "f4"))
LONG = saved(np.zeros(400_000, "f4"))
BAD = {
    "complex": (saved([1j]), ["'<c16'", "real numbers"]),
    "text": (saved(["a"]), ["'<U1'", "real numbers"]),
    "objects": (saved([None]), ["'|O'", "real numbers"]),
    "dates": (saved(np.zeros(1, "M8[s]")), ["M8", "astype"]),
    "records": (saved(np.zeros(1, [("x", "f4")])), ["('x', '<f4')", "one field"]),
    "cut in the data": (GOOD[:-4], ["cut off", "4 numbers", "has 3"]),
    "cut far in": (LONG[:-1], ["cut off", "400000 numbers", "has 399999"]),
    "cut in the header": (GOOD[:40], ["header", "cut off"]),
    "two arrays": (GOOD * 2, ["after its NumPy array"]),
    "two long arrays": (LONG * 2, ["after its NumPy array"]),
    "a later version": (GOOD[:6] + b"\4" + GOOD[7:], ["version is 4"]),
    "no shape": (GOOD.replace(b"shape", b"shame"), ["no 'shape'"]),
    "a negative length": (GOOD.replace(b"(4,)", b"(-4)"), ["shape"]),
    "an endless header": (GOOD[:6] + b"\2\0\xff\xff\xff\xff", ["limit of 1 MiB"]),
}


@pytest.mark.parametrize("fault", BAD)
def test_a_bad_array_is_named_with_the_cause(tally, here, fault):
    content, saying = BAD[fault]
    (here / "a.npy").write_bytes(content)
    tally.rejects("solve", "linear_binning", "a.npy", saying=["a.npy", *saying])
    tally.rejects("solve", "linear_binning", "-", stdin=content, saying=["standard input", *saying])


@pytest.mark.parametrize("flags", [[], ["--range", 0, 1], ["--range", "auto"]])
def test_a_cut_sample_at_the_end_of_a_pipe_is_an_error(tally, flags):
    words = ("solve", "linear_binning", "-", "--format", "f32", *flags)
    tally.rejects(*words, stdin=bytes(3_000_003), saying=["3000003 bytes", "4-byte"])


def test_other_files_and_a_tables_options_are_refused(tally, here):
    np.savez(here / "a.npz", np.zeros(1))
    (here / "a.npy").write_text("1\n")
    (here / "a.f32").write_bytes(bytes(4))
    tally.rejects("solve", "linear_binning", "a.npz", saying=["a.npz", "np.save"])
    tally.rejects("solve", "linear_binning", "a.npy", saying=["a.npy", "not a NumPy file"])
    tally.rejects("solve", "linear_binning", "a.f32", "--column", "x", saying=["--column", "binary"])
