"""`tally solve grid_binning` on users' files, and linear binning's use of it."""

import gzip
import io
import itertools

import numpy as np
import pytest

XY = ("--column", "x", "--column", "y")
ROWS = np.array([[0.25, 1.5, 2], [1, 0, -4], [0, 2, 0.5]])  # x, y and a weight
BINS = [0, 0.75, 1.25, -4, 0.25, 0.25]  # on 2 x 3 grid points over the extremes


def saved(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def solve(tally, content, *words):
    return tally.solve("grid_binning", content, *words)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"x,y,w\n.25,1.5,2\n1,0,-4\n0,2,.5\n", (*XY, "--weight-column", "w")),
        (b"id;W;Y (m);X\r\na;2;1,5;0,25\r\nb;-4;0;1\r\nc;0,5;2;0\r\n", (*XY, "--weight-column", "w")),
        (b"n,x,y,w\na,.25,1.5,2\nb,1,0,-4\nc,0,2,.5\nTotal,,,-1.5\n", (*XY, "--weight-column", "w")),
        (b"x,y,w\n.25,1.5,2\n1,0,-4\n0,2,.5\nTotal,,-1.5\n", (*XY, "--weight-column", "w")),
        (b'"x" "y" "w"\n"1" .25 1.5 2\n"2" 1 0 -4\n"3" 0 2 .5\n', (*XY, "--weight-column", "w")),
        (
            b"x,y,w\n.25,1.5,2\n1,0,-4\n0,2,.5\nTotal (kg),,-1.5\nMean,,-.5\n,,\n",
            (*XY, "--weight-column", "w"),
        ),
        (
            b'"x"\t"y"\t"w"\t"note"\n"1"\t.25\t1.5\t2\t\n"2"\t1\t0\t-4\t\n"3"\t0\t2\t.5\t\n',
            (*XY, "--weight-column", "w"),
        ),
        (
            b'"x" "y" "w"\n"a" .25 1.5 2\n"b" 1 0 -4\n"c" 0 2 .5\n',
            ("--column", 2, "--column", "y", "--weight-column", 4),
        ),
        (b"x,y,w\n.25,1.5,2\n1,0,-4\n0,2,.5\n", ("--column", 1, "--column", "y", "--weight-column", 3)),
        (b"# x y w\n.25 1.5 2\n1 0 -4\n0 2 .5\n", ("--column", 1, "--column", 2, "--weight-column", 3)),
        (saved(ROWS), ("--weight-column", 3)),
        (saved(ROWS.astype(">f4")), ("--weight-column", 3)),
        (saved(ROWS[:, ::-1].astype("f4")), ("--column", 3, "--column", 2, "--weight-column", 1)),
        (gzip.compress(saved(np.asfortranarray(ROWS))), ("--weight-column", 3)),
    ],
    ids=range(14),
)
def test_every_form_of_a_file_gives_the_same_grid(tally, content, words):
    want = {"shape": [2, 3], "range": [[0, 1], [0, 2]], "bins": BINS, "rejected": 0}
    assert solve(tally, content, *words, "--bins", "2,3") == want


def test_a_gap_rejects_its_point_and_leaves_the_rows_in_step(tally):
    answer = solve(tally, b"x,y\n0,0\n,1\n1,NA\n1,1\n", *XY, "--bins", 2)
    assert (answer["bins"], answer["rejected"]) == ([1, 0, 0, 1], 2)


def test_a_periodic_grid_wraps_from_any_distance(tally):
    answer = solve(tally, b"x\n3.5\n-0.25\n4\n-4001\n", "--bins", 4, "--range", 0, 4, "--periodic")
    assert answer == {"shape": [4], "range": [[0, 4]], "bins": [2.25, 0, 0, 1.75], "rejected": 0}


def test_the_extremes_land_on_the_ends_and_a_constant_axis_on_its_first_point(tally):
    bins = solve(tally, b"x,y\n0.1,7\n49.1,7\n", *XY, "--bins", 2)["bins"]
    assert bins == [1, 0, 1, 0]


def test_the_grid_is_printed_with_its_positions_or_written_as_an_array(tally, here):
    np.save("points.npy", ROWS)
    words = ("solve", "grid_binning", "points.npy", "--weight-column", 3, "--bins", "2,3")
    lines = tally(*words, "--csv").out.splitlines()
    assert (lines[0], lines[3], len(lines)) == ("x,y,weight", "0,2,1.25", 7)
    assert tally(*words).out.splitlines()[3].split() == ["1", "0", "-4"]
    assert "wrote grid.npy" in tally(*words, "--out", "grid.npy").out
    assert np.load("grid.npy").tolist() == [BINS[:3], BINS[3:]]
    tally.rejects(*words, "--out", "./points.npy", saying=["would replace the input"])
    assert np.array_equal(np.load("points.npy"), ROWS)


@pytest.mark.parametrize(
    ("content", "words", "saying"),
    [
        (b"x,y\n0,0\n", (*XY, "--bins", 10**6), ["--bins", "GiB", "2^30"]),
        (b"x,y\n0,0\n", (*XY, "--bins", "2,3,4"), ["--bins has 3 values", "gives 2"]),
        (b"x,y\n0,0\n", (*XY, "--bins", "1,x"), ["--bins", "'1,x'"]),
        (b"x,y\n0,0\n", (*XY, "--periodic"), ["--periodic needs --range"]),
        (b"x,y\n0,0\n", (*XY, *XY), ["at most 3"]),
        (b"x,y\n0,0\n", (*XY, "--out", "grid.csv"), ["--out", ".npy"]),
        (b"x,y\n0,0\n", ("--weight-column", "y"), ["--column"]),
        (b"x,y\n0,0\n1,1\n", (), ["several columns", "--column"]),
        (b"x,y\n0,0\n1,one\n", XY, ["line 3", "'one'"]),
        (b"x\n-1e300\n1e300\n", (), ["1e290", "--range"]),
        (b"x,w\n0,1e308\n0,1e308\n", ("--column", "x", "--weight-column", "w"), ["more than a double"]),
        (b"# x, y\n1.0e+00 2.0e+00\n3.0e+00 4.0e+00\n", XY, ["line 2", "no row fits"]),
        (b'"x";"y"\n"7";5;1\n"8";6;0\n', XY, ["line 2", "row names"]),
        (b"x,y\n1,10\n2,20\n4,30\n7,60\n", XY, ["--last-row"]),
        (b"0,1,2\n.5,1.5,7\n", ("--column", 2, "--column", 3, "--first-row", "header"), ["given already"]),
        (saved(np.zeros((2, 100))), (), ["(2, 100)", "one row for each point"]),
        (saved(np.zeros((2, 2, 2))), (), ["(2, 2, 2)"]),
        (saved(ROWS), ("--column", "x"), ["no column 'x'", "1 to 3"]),
        (saved(ROWS)[:-8], (), ["cut off"]),
    ],
    ids=range(19),
)
def test_bad_input_is_refused_with_its_cause(tally, content, words, saying):
    tally.rejects("solve", "grid_binning", "-", *words, stdin=content, saying=saying)


@pytest.mark.uninstrumented
def test_a_grid_that_does_not_fit_is_refused_with_its_size(tally):
    limited = type(tally)(tally.path, launcher=("prlimit", f"--as={2**32}"))
    tally_words = ("solve", "grid_binning", "-", *XY, "--bins", 2**15)
    limited.rejects(*tally_words, stdin=b"x,y\n0,0\n", saying=["--bins", "needs 36 GiB"])


@pytest.mark.parametrize("name", ["points.npy", "points.csv"])
def test_generated_points_can_be_solved(tally, here, name):
    tally("generate", "grid_binning", "--dataset", "blob", "--param", "dims=2", "--size", 1200, "--out", name)
    answer = tally("solve", "grid_binning", name, "--column", 1, "--column", 2, "--bins", 4, "--json").json()
    assert sum(answer["bins"]) == pytest.approx(100)


@pytest.mark.parametrize("shape", [[301], [31, 20], [9, 12, 7]])
def test_the_answer_agrees_with_kdepy(tally, shape):
    kdepy = pytest.importorskip("KDEpy.binning")
    rows = np.random.default_rng(1).random((5000, len(shape) + 1))
    grid = np.array(list(itertools.product(*(np.linspace(-0.1, 1.2, size) for size in shape))))
    want = kdepy.linear_binning(rows[:, :-1], grid, rows[:, -1]) * rows[:, -1].sum()
    words = ("--weight-column", len(shape) + 1, "--bins", ",".join(map(str, shape)), "--range", -0.1, 1.2)
    assert solve(tally, saved(rows), *words)["bins"] == pytest.approx(want, abs=1e-9)


@pytest.mark.parametrize("as_text", [False, True])
def test_linear_binning_keeps_the_digits_of_doubles_and_tables(tally, as_text):
    samples = np.array([1000000.123456, 3.5])
    content = b"1000000.123456\n3.5\n" if as_text else saved(samples)
    bins = tally.solve("linear_binning", content, "--bins", 2**20 + 1, "--range", 0, 2**20)["bins"]
    assert bins[1000000:1000002] == pytest.approx([0.876544, 0.123456], abs=1e-9)
