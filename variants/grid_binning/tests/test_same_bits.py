"""The champions' answers do not depend on the order of the points or the number of threads."""

import numpy as np
import pytest

CHAMPIONS = ["bucketed_fixed_point", pytest.param("tiled_fixed_point", marks=pytest.mark.gpu)]


def grid_of(tally, rows, *words):
    np.save("points.npy", rows)
    weights = ("--weight-column", rows.shape[1])
    tally.with_gpu()("solve", "grid_binning", "points.npy", *weights, *words, "--out", "grid.npy")
    return np.load("grid.npy")


@pytest.mark.parametrize("variant", CHAMPIONS)
@pytest.mark.parametrize(("dims", "side"), [(1, 100), (3, 50)])
@pytest.mark.parametrize(("dtype", "decades"), [("f4", 2), ("f4", 60), ("f8", 2), ("f8", 500)])
def test_any_order_and_any_threads_give_the_same_bits(tally, here, variant, dims, side, dtype, decades):
    random = np.random.default_rng(2)
    rows = random.normal(size=(200_000, dims + 1))
    rows[:, -1] = np.sign(rows[:, -1]) * 10 ** random.uniform(-decades / 2, decades / 2, len(rows))
    rows = rows.astype(dtype)
    words = ("--variant", variant, "--bins", side, "--range", -2, 2, "--periodic", "--threads")
    grid = grid_of(tally, rows, *words, 1)
    assert grid.sum() == pytest.approx(rows[:, -1].sum(dtype="f8"))
    assert grid.tobytes() == grid_of(tally, random.permutation(rows), *words, 2).tobytes()


@pytest.mark.parametrize("variant", CHAMPIONS)
def test_light_points_in_a_heavy_cell_add_up_where_doubles_would_lose_them(tally, here, variant):
    rows = np.tile([0, 2.0**-60], (2**18 + 1, 1))
    rows[0, 1] = 1
    assert grid_of(tally, rows, "--variant", variant, "--bins", 2).tolist() == [1 + 2.0**-42, 0]
