"""The Python package. It is one file, so that one worker builds it."""

import itertools
import mmap
import multiprocessing
import os
import pickle
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pytest

pytestmark = pytest.mark.builds
RANDOM = np.random.default_rng(1)
BOX = (-1.0, 2.0)
TEXT = "Straße, STRASSE cafe\u0301\u00a0café «да» да a a a"


def by_hand(points, weights, shape, periodic):
    shape = np.array(shape)
    places = (points.astype(float) - BOX[0]) / (BOX[1] - BOX[0]) * (shape if periodic else shape - 1)
    kept = periodic | ((places >= 0) & (places <= shape - 1)).all(axis=1)
    below, fraction = np.divmod(places[kept], 1)
    grid = np.zeros(shape)
    for corner in itertools.product((0, 1), repeat=len(shape)):
        shares = np.where(corner, fraction, 1 - fraction).prod(axis=1) * weights[kept]
        np.add.at(grid, tuple(((below.astype(int) + corner) % shape).T), shares)
    return grid


@pytest.mark.parametrize("periodic", [False, True])
@pytest.mark.parametrize(("shape", "dtype"), [((9,), "f4"), ((5, 8), "f8"), ((40, 33, 37), "f4")])
def test_binning_is_right_and_interpolation_is_its_transpose(tb, kind, shape, dtype, periodic):
    rows = RANDOM.uniform(-1.2, 2.2, (150_000, len(shape) + 1)).astype(dtype)
    given = kind.array(rows)
    grid = kind.host(tb.linear_binning(given[:, :-1], shape, BOX, given[:, -1], periodic))
    assert grid == pytest.approx(by_hand(rows[:, :-1], rows[:, -1], shape, periodic), rel=1e-6, abs=1e-5)
    field = RANDOM.random(shape)
    values = kind.host(tb.interpolate(kind.array(field), given[:, :-1], BOX, periodic))
    assert values @ rows[:, -1] == pytest.approx((grid * field).sum(), rel=1e-6)


def test_the_default_range_is_the_extremes(tb, kind):
    assert kind.host(tb.linear_binning(kind.array([1.0, 1.5, 3.0]), 3)).tolist() == [1.5, 0.5, 1]
    samples = kind.array(np.array([0, 0.25, 2, 9, np.nan], "f4"))
    assert kind.host(tb.linear_binning(samples, 3, (0, 2))).tolist() == [1.75, 0.25, 1]


def test_no_points_give_an_empty_grid(tb, kind):
    none = kind.array(np.zeros((0, 2)))
    grid = tb.linear_binning(none, 2, BOX, none[:, 0])
    assert kind.host(grid).tolist() == [[0, 0], [0, 0]] and len(tb.interpolate(grid, none, BOX)) == 0


def test_an_infinite_cell_spoils_only_the_points_near_it(tb):
    assert tb.interpolate([1, np.inf, 3], [0.0, 1, 2], np.array([0, 2], "f4")).tolist() == [1, np.inf, 3]


def test_any_layout_gives_the_same_bits(tb):
    rows = RANDOM.random((1000, 2))
    want = tb.linear_binning(rows, 7, BOX)
    unaligned = np.frombuffer(b"x" + rows.tobytes(), offset=1).reshape(-1, 2)
    for same in (
        rows[::-1],
        np.asfortranarray(rows),
        rows[:, ::-1].copy()[:, ::-1],
        unaligned,
        rows.tolist(),
    ):
        assert np.array_equal(tb.linear_binning(same, 7, BOX), want)
    assert np.array_equal(tb.linear_binning(rows, 7, BOX, np.broadcast_to(np.float32(2), 1000)), 2 * want)


def test_texts(tb, kind):
    data = TEXT.encode()
    text = kind.array(np.frombuffer(data, np.uint8))
    assert kind.host(tb.byte_histogram(text)).tolist() == [data.count(byte) for byte in range(256)]
    assert kind.host(tb.byte_histogram(text[::2]))[32] == data[::2].count(32)
    assert (tb.word_count(text), tb.word_count(text[:0])) == (9, 0)
    assert (tb.find_first(text, "да"), tb.find_first(text, b"no")) == (data.index("да".encode()), None)
    top = tb.word_frequency(text, fold_case=True, strip_punctuation=True)
    assert list(top.items()) == [("a", 3), ("café", 2), ("strasse", 2), ("да", 2)]
    assert tb.word_frequency(text, top=2) == {"a": 3, "café": 2}


def test_each_word_is_respelled_alone(tb):
    text = "é \u0301a «» e \u0301a (É) \u212a k! -— ...".encode()
    assert tb.word_frequency(text + b" \xff") == dict.fromkeys(
        ["é", "«»", "e", "(É)", "K", "k!", "-—", "...", "\udcff"], 1
    ) | {"\u0301a": 2}
    assert tb.word_frequency(text, None, True, True) == {"k": 2, "é": 2, "\u0301a": 2, "e": 1}
    assert tb.word_frequency(b"", None, True, True) == tb.word_frequency(b"... -", None, True, True) == {}


def test_a_str_counts_characters_and_a_mapping_can_be_closed(tb, tmp_path):
    assert tb.find_first(TEXT, "да") == TEXT.index("да")
    (tmp_path / "text").write_text(TEXT)
    with (tmp_path / "text").open() as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as mapped:
        assert tb.word_count(mapped) == tb.word_count(bytearray(TEXT.encode())) == 9


def test_portfolios(tb, kind):
    table = tb.PriceTable(["A", "Bé"], [2, 10], [0.5, -1])
    arguments = (["A", "a long unknown name", "Bé", "A"], kind.array([1.0, 5, 2, 3]), [0, 2, 2, 4])
    assert [kind.host(each).tolist() for each in table.value(*arguments)] == [
        [2, 0, 26],
        [0.5, 0, -0.5],
        [1, 0, 0],
    ]
    table.update(["A"], kind.array([4.0]))
    assert kind.host(pickle.loads(pickle.dumps(table)).value(*arguments).value).tolist() == [4, 0, 32]


def test_prices_change_in_place_by_name_or_index_and_new_names_keep_the_indices(tb, kind):
    table = tb.PriceTable(np.array(["A", "B"]), kind.array([1.0, 2]))
    rows = kind.array(np.array([b"B", b"?", b"A"], "S8").view(np.uint8).reshape(3, 8))
    indices, weights = table.resolve(rows), kind.array([1.0, 10, 100])
    assert kind.host(indices).tolist() == table.resolve(["B", "much too long", b"A"]).tolist() == [1, -1, 0]
    table.update(indices, kind.array([3.0, 4, 5]), kind.array([1.0, 1, 1]))
    assert [kind.host(each).tolist() for each in table.value(rows, weights)] == [[503], [101], [1]]
    table.update(None, [6, 7])
    assert kind.host(table.value(indices, weights, kind.array([0, 1, 3])).value).tolist() == [7, 600]
    with pytest.raises(ValueError, match="price 1 is not finite"):
        table.update(["A", "new"], [0, np.nan])
    with pytest.raises(ValueError, match="up to 32 bytes"):
        table.update(["A", "Z" * 40], [0, 0])
    with pytest.raises(ValueError, match=r"never fall|less than the one before"):
        table.value(indices, weights, kind.array([0, 2, 1, 3]))
    table.update(["a much longer name", "B", "a much longer name"], [8, 9, 10])
    assert (len(table), table.name_bytes) == (3, 32)
    assert table.value([0, 1, 2], [1, 10, 100]).value.tolist() == [1096]


@pytest.mark.parametrize("odd", ["", "é", "longer than eight"])
@pytest.mark.parametrize("holder", [list, np.array, lambda names: np.array(names[::-1], ">U20")[::-1]])
def test_many_names_resolve_alike_from_a_list_or_an_array_of_text(tb, holder, odd):
    count = 10_001  # enough for several threads, and no multiple of a batch
    table = tb.PriceTable([f"N{i}" for i in range(count)], np.zeros(count))
    order = np.random.default_rng(0).permutation(count).tolist()
    assert table.resolve(holder([*(f"N{i}" for i in order), odd])).tolist() == [*order, -1]
    prices = np.ones(count)
    prices[[9_000, 700]] = np.inf
    with pytest.raises(ValueError, match="price 700 is not finite"):
        table.update(None, prices)


def test_columns_and_outputs_of_the_callers(tb, kind):
    x, y = kind.array([0.0, 0.5, 9]), kind.array(np.array([1, 1, 1], "f4"))
    want = [[0, 1.5], [0, 0.5]]
    assert kind.host(tb.linear_binning((x, y), 2, (0, 1))).tolist() == want
    assert kind.host(tb.interpolate(kind.array(want), (x, y), (0, 1))).tolist() == [1.5, 1, 0]
    with pytest.raises(ValueError, match="a number for each of 3 points"):
        tb.interpolate(kind.array(want), (x, y[:2]), (0, 1))
    grid, count, text = (
        kind.array(np.ones((2, 2))),
        kind.array([7]),
        kind.array(np.frombuffer(b"a b", np.uint8)),
    )
    if kind.name == "jax":
        with pytest.raises(TypeError, match="never change"):
            tb.word_count(text, out=count)
        return
    assert tb.linear_binning((x, y), 2, (0, 1), out=grid, rejected=count) is grid
    assert (kind.host(grid).tolist(), kind.host(count)) == (want, 1)
    tb.word_count(text, out=count[0, None])
    assert kind.host(count) == 2
    with pytest.raises(ValueError, match="overlap"):
        tb.linear_binning(x, 3, (0, 1), out=x)
    assert kind.host(tb.find_first(text, "c", out=count)) == -1
    with pytest.raises(ValueError, match="contiguous"):
        tb.linear_binning((x, y), 2, (0, 1), out=grid.T)


def test_a_reader_never_sees_a_new_name_without_its_price(tb):
    table, names = tb.PriceTable([], []), [str(number) for number in range(300)]
    with ThreadPoolExecutor(1) as pool:
        adding = pool.submit(lambda: [table.update([name], [1]) for name in names])
        while not adding.done():
            totals = table.value(names, np.ones(len(names)))
            assert totals.value + totals.missing == len(names)
    assert len(table) == len(adding.result())


@pytest.mark.gpu
def test_a_graph_follows_the_prices_and_keeps_its_table(tb):
    torch = pytest.importorskip("torch")
    prices = torch.ones(2, dtype=torch.float64, device="cuda")
    table, held = tb.PriceTable(["A", "B"], prices), torch.tensor([1, 1], device="cuda")
    with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
        table.update(None, prices)
        totals = table.value(held, prices)
    prices[1] = 3
    graph.replay()
    assert totals.value.item() == 12
    with pytest.raises(RuntimeError, match="CUDA graph uses"):
        table.update(["C"], [1])


@pytest.mark.gpu
def test_host_arrays_can_be_worked_on_by_the_gpu(tb):
    rows = RANDOM.random((1_000_000, 3))
    grid = tb.linear_binning(rows[:, :2], 300, BOX, rows[:, 2], device="cuda")
    assert grid == pytest.approx(tb.linear_binning(rows[:, :2], 300, BOX, rows[:, 2]), rel=1e-9)
    assert tb.interpolate(grid, rows[:, :2], BOX, device="cuda") == pytest.approx(
        tb.interpolate(grid, rows[:, :2], BOX)
    )
    text = (TEXT + " ") * 1_000_000 + "end"
    for call in (tb.word_count, tb.word_frequency, partial(tb.find_first, needle="end")):
        assert call(text, device="cuda") == call(text)
    assert np.array_equal(tb.byte_histogram(text, device="cuda"), tb.byte_histogram(text))
    assert tb.PriceTable(["A"], [2], device="cuda").value(["A", "A"], [1, 2]).value.tolist() == [6]


@pytest.mark.gpu
@pytest.mark.parametrize("periodic", [False, True])
def test_a_grid_that_outgrows_l2_is_interpolated_alike_in_any_order(tb, periodic):
    grid, points = RANDOM.random((203, 200, 200)), RANDOM.uniform(-1.2, 2.2, (3_000_001, 3))
    for ordered in (points, points[np.argsort(points[:, 0])]):
        got = tb.interpolate(grid, ordered, BOX, periodic, device="cuda")
        assert np.allclose(got, tb.interpolate(grid, ordered, BOX, periodic), rtol=0, atol=1e-12)


@pytest.mark.gpu
def test_scratch_comes_from_pytorch_and_goes_back(tb):
    torch = pytest.importorskip("torch")
    points = torch.rand(4_000_000, 3, device="cuda")
    before = torch.cuda.memory_allocated()
    torch.cuda.reset_peak_memory_stats()
    with torch.cuda.stream(side := torch.cuda.Stream()):
        side.wait_stream(torch.cuda.default_stream())
        assert round(tb.linear_binning(points, 64, BOX).sum().item()) == len(points)
    assert torch.cuda.max_memory_allocated() > before + points.nbytes
    assert torch.cuda.memory_allocated() == before


@pytest.mark.gpu
def test_a_word_table_comes_from_jax_and_goes_back(tb):
    jax = pytest.importorskip("jax")
    text = jax.numpy.frombuffer(" ".join(map(str, [7, *range(1_000_000)])).encode(), "uint8")
    before = text.block_until_ready().device.memory_stats()
    assert tb.word_frequency(text, top=2) == {"7": 2, "0": 1}
    after = text.device.memory_stats()
    assert (
        after["num_allocs"] > before["num_allocs"] and after["bytes_in_use"] < before["bytes_in_use"] + 2**20
    )


ONES = np.ones((4, 2))


@pytest.mark.parametrize(
    ("call", "error", "saying"),
    [
        (lambda tb: tb.linear_binning(np.ones(3, int)), TypeError, "float32 or float64, not int64"),
        (lambda tb: tb.linear_binning(ONES.astype(">f8")), TypeError, "not >f8"),
        (lambda tb: tb.linear_binning(np.ma.array(ONES)), TypeError, "mask"),
        (lambda tb: tb.linear_binning(ONES.T), ValueError, "a row for each point"),
        (lambda tb: tb.linear_binning(ONES, (2, 3, 4)), ValueError, "each of 2"),
        (lambda tb: tb.linear_binning(ONES, 10**6), ValueError, "2^30"),
        (lambda tb: tb.linear_binning(ONES, 4, (1, 0)), ValueError, "rise"),
        (lambda tb: tb.linear_binning(ONES, periodic=True), ValueError, "need a range"),
        (lambda tb: tb.linear_binning(ONES * np.nan), ValueError, "finite range"),
        (lambda tb: tb.linear_binning(ONES, weights=np.ones(3)), ValueError, "each of 4 points"),
        (lambda tb: tb.interpolate(np.ones(3), ONES, BOX), ValueError, "grid must have 2 dimensions"),
        (lambda tb: tb.word_count("a", device="gpu"), ValueError, "'cpu' or 'cuda'"),
        (lambda tb: tb.PriceTable(["A" * 33], [1]), ValueError, "up to 32 bytes"),
        (lambda tb: tb.linear_binning(ONES[0], [ONES[:, 0]]), TypeError, "cannot list edges"),
        (lambda tb: tb.PriceTable(np.array([["A"]]), [1]), ValueError, "one column"),
        (lambda tb: tb.word_count(ONES), TypeError, "uint8"),
        (lambda tb: tb.find_first("text", b"x"), TypeError, "must be a str"),
        (lambda tb: tb.find_first(b"text", b"x" * 70_000), ValueError, "65536"),
        (lambda tb: tb.word_frequency(b"caf\xe9", fold_case=True), ValueError, "utf-8"),
        (lambda tb: tb.PriceTable(["A", "A"], [1, 2]), ValueError, "0 and 1 are equal"),
        (lambda tb: tb.PriceTable(["A"], [1]).value(["A"], [1], [0, 2]), ValueError, "positions, 1"),
        (lambda tb: tb.PriceTable(["A"], [1]).value(["A"], [1], [0, -1, 1]), ValueError, "[1] is less"),
        (lambda tb: tb.PriceTable(["A"], [1]).value([], [], [3]), ValueError, "start at 0"),
    ],
)
def test_an_error_says_what_was_expected(tb, call, error, saying):
    with pytest.raises(error, match=re.escape(saying)):
        call(tb)


@pytest.mark.filterwarnings("ignore:.*fork")
def test_threads_and_forked_workers_get_the_same_answers(tb):
    points = RANDOM.random((200_000, 2))
    table = tb.PriceTable(["A"], [2])

    def work(bins):
        return tb.linear_binning(points, bins, BOX).tobytes(), table.value(
            ["A"] * 99_999, np.ones(99_999)
        ).value[0]

    want = [work(bins) for bins in range(2, 14)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(2, 14))) == want
    child = multiprocessing.get_context("fork").Process(
        target=lambda: os._exit(work(2) != want[0]), daemon=True
    )
    child.start()
    child.join(60)
    assert child.exitcode == 0


def run_python(site, code, folder):
    variables = os.environ | {"PYTHONPATH": str(site)}
    return subprocess.run(
        [sys.executable, "-c", code], cwd=folder, env=variables, check=True, capture_output=True, text=True
    ).stdout


@pytest.mark.gpu
def test_jax_bins_on_a_gpu_that_is_not_its_default(site, tmp_path):
    pytest.importorskip("jax")
    code = """import jax, tallybench
jax.config.update("jax_platforms", "cpu,cuda")
points = jax.numpy.ones((100_000, 2), device=jax.devices("cuda")[0])
print(jax.default_backend(), round(float(tallybench.linear_binning(points, 1024, (0, 2)).sum())))"""
    assert run_python(site, code, tmp_path).split() == ["cpu", "100000"]


def test_a_table_copies_unaligned_changes_beside_any_prices(tb, kind):
    table = tb.PriceTable(["A"], [1])
    table.update(None, kind.array([2.0]), np.frombuffer(b"x" + np.float64(3).tobytes(), offset=1))
    assert table.value(["A"], [10]).change.tolist() == [30]


def test_a_child_that_is_the_first_to_import_it_does_not_wait_for_its_parents_threads(site, tmp_path):
    code = """import ctypes, os, signal, numpy
ctypes.CDLL("libgomp.so.1").GOMP_parallel(ctypes.CDLL(None).getpid, None, 2, 0)
if os.fork() == 0:
    signal.alarm(60)
    import tallybench
    print(round(tallybench.linear_binning(numpy.ones((400_000, 2))).sum()))
else:
    os.wait()"""
    assert run_python(site, code, tmp_path) == "400000\n"


def test_importing_it_imports_no_framework(site, tmp_path):
    modules = run_python(site, "import sys, tallybench; print(*sys.modules)", tmp_path).split()
    assert "tallybench" in modules and not {"numpy", "torch", "cupy", "jax"} & set(modules)


@pytest.mark.parametrize("number", range(3))
def test_the_manuals_examples_run(site, tmp_path, number):
    manual = (Path(__file__).parents[3] / "docs/python.md").read_text()
    code = re.findall(r"```python\n(.*?)```", manual.partition("## Examples")[2], re.DOTALL)[number]
    for name in re.findall(r"^import (torch|matplotlib)", code, re.MULTILINE):
        pytest.importorskip(name)
    (tmp_path / "a.txt").write_text(TEXT)
    assert run_python(site, code, tmp_path) or (tmp_path / "density.png").exists()


def energy(tb, points, weights, periodic=True):
    grid = tb.linear_binning(points, (5, 4), BOX, weights, periodic)
    return (tb.interpolate(grid**2, points, BOX, periodic) * weights).sum()


def particles(kind):
    return kind.array(RANDOM.uniform(-1.2, 2.2, (9, 2))), kind.array(RANDOM.random(9))


@pytest.mark.parametrize("periodic", [False, True])
def test_torch_gradients(tb, torch_kind, periodic):
    torch = torch_kind.module
    inputs = [each.requires_grad_() for each in particles(torch_kind)]
    assert torch.autograd.gradcheck(partial(energy, tb, periodic=periodic), inputs)
    line, grid = (each.detach().requires_grad_() for each in (inputs[0][:, 0], inputs[1]))
    assert torch.autograd.gradcheck(lambda x: tb.linear_binning(x, 4, BOX, periodic=periodic), [line])
    assert torch.autograd.gradcheck(lambda g, x: tb.interpolate(g, x, BOX, periodic).sum(), [grid, line])


@pytest.mark.filterwarnings("ignore")
def test_torch_transforms_are_right_or_refused(tb, torch_kind):
    torch = torch_kind.module
    points, weights = particles(torch_kind)
    (want,) = torch.autograd.grad(energy(tb, points.requires_grad_(), weights), points, create_graph=True)
    torch.testing.assert_close(torch.func.grad(partial(energy, tb))(points, weights), want)
    (batched,) = torch.autograd.grad(torch.vmap(lambda p: energy(tb, p, weights))(points[None]).sum(), points)
    torch.testing.assert_close(batched, want)
    assert torch.autograd.gradgradcheck(partial(energy, tb, points.detach()), [weights.requires_grad_()])
    with pytest.raises(NotImplementedError, match="differentiated again"):
        want.sum().backward()
    with pytest.raises((NotImplementedError, RuntimeError), match="jvp"):
        torch.func.jvp(partial(energy, tb), (points, weights), (points, weights))


def test_a_range_in_a_tensor_may_change_between_calls(tb):
    torch = pytest.importorskip("torch")
    points, end = torch.tensor([1.0]), torch.tensor(1.0)
    assert tb.linear_binning(points, 2, (0, end)).tolist() == [0, 1]
    end += 1
    assert tb.linear_binning(points, 2, (0, end)).tolist() == [0.5, 0.5]


@pytest.mark.filterwarnings("ignore")
def test_a_data_loaders_workers_can_bin(tb):
    torch = pytest.importorskip("torch")
    clouds = torch.rand(4, 100_000, 2)
    bin_it = partial(tb.linear_binning, bins=9, range=BOX)
    want = torch.stack([bin_it(cloud) for cloud in clouds])
    loader = torch.utils.data.DataLoader(clouds, None, num_workers=2, collate_fn=bin_it, timeout=60)
    assert torch.equal(torch.stack(list(loader)), want)


@pytest.mark.filterwarnings("ignore")
def test_torch_compiles_it_whole(tb, torch_kind):
    torch = torch_kind.module
    inputs = [each.float().requires_grad_() for each in particles(torch_kind)]
    backend = (
        "inductor" if torch_kind.device == "cuda" else "aot_eager"
    )  # the CPU's takes a minute to compile
    compiled = torch.compile(lambda *given: energy(tb, *given), fullgraph=True, backend=backend)
    got, want = (torch.autograd.grad(each(*inputs), inputs) for each in (compiled, partial(energy, tb)))
    torch.testing.assert_close(got, want)


def test_a_compiled_call_takes_one_tensor_twice_and_a_grid_that_changes(tb, torch_kind):
    torch = torch_kind.module

    def loss(x, bins):
        grid = tb.linear_binning(x, bins, (0, 1), weights=x)
        return (grid**2).sum() + tb.interpolate(x, x, (0, 1)).sum() + tb.interpolate(grid, x, (0, 1)).sum()

    compiled = torch.compile(loss, fullgraph=True, backend="aot_eager")
    for bins in (4, 5, 6):
        x = torch_kind.array(np.linspace(0.13, 0.82, bins - 1)).requires_grad_()
        torch.testing.assert_close(*(torch.autograd.grad(each(x, bins), x) for each in (compiled, loss)))
    at = partial(tb.interpolate, range=(0, 1))
    inputs = torch_kind.array(np.eye(4)), torch_kind.array(np.full((5, 2), 0.4))
    assert torch.equal(torch.compile(at, fullgraph=True, dynamic=True, backend="eager")(*inputs), at(*inputs))


@pytest.mark.gpu
def test_a_cuda_graph_follows_its_inputs_while_other_calls_come_and_go(tb):
    torch = pytest.importorskip("torch")
    points = torch.rand(300_000, 3, device="cuda")

    def step():
        return tb.interpolate(tb.linear_binning(points, 64, BOX), points, BOX)

    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        values = step()
    for bins in range(40, 52):
        points.uniform_()
        tb.linear_binning(points, bins, BOX)
        graph.replay()
        assert torch.equal(values, step())


@pytest.mark.parametrize("x64", [True, False])
def test_jax_gradients_inside_jit(tb, jax_kind, x64):
    import jax

    points, weights = (np.array(each.tolist()) for each in particles(jax_kind))
    along = RANDOM.normal(size=points.shape), RANDOM.normal(size=weights.shape)
    above, below = (energy(tb, points + h * along[0], weights + h * along[1]) for h in (1e-6, -1e-6))
    with jax.enable_x64(x64):
        gradients = jax.jit(jax.grad(partial(energy, tb), (0, 1)))(
            jax_kind.array(points), jax_kind.array(weights)
        )
    slope = sum((np.asarray(gradient) * way).sum() for gradient, way in zip(gradients, along, strict=True))
    assert slope == pytest.approx((above - below) / 2e-6, rel=1e-3)
