"""Every peer that takes arrays, on awkward inputs, against plain Python; and that the checks catch slips.

The GPU's peers run here on the host: PyTorch's on CPU tensors, CuPy's on NumPy. The tests marked `gpu` run
them on a device.
"""

import itertools
import math
import random
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import peers_fake_cupy
import pytest
from python_words import words_of

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from peers.api import Data
from peers.problems.linear_binning.problem import count_near
from peers.problems.word_frequency.problem import ordered, tables_of
from peers.runner.catalogue import load_problem, peer_files_of, problem_names
from peers.runner.errors import Wrong
from peers.runner.judge import Judge
from peers.runner.places import Place
from peers.runner.session import PLACES, construct

PEER_FILES = [
    peer_file for name in problem_names() for peer_file in peer_files_of(name) if not peer_file.peer.command
]


def text_data(text, *setup):
    return Data((np.frombuffer(text, np.uint8),), setup)


def texts():
    draw = random.Random(1)
    yield from (b"a", b" ", b"\0", b" a", b"a ", b"\x08\t\n\v\f\r\x0e\x1c\x1f !\x85\xa0\xc2\xa0 \xff")
    yield b"a a\0 a\0\0 \0a abcdefgh abcdefg abcdefgh\0 abcdefghi abcdefgh " + b"\xff" * 8
    yield (
        b" ".join(b"w" * length + end for length in range(70) for end in (b"x", b"y", b"x"))
        + b" "
        + b"z" * 999
    )
    yield from (bytes(draw.choices(b"ab \n", k=size)) for size in (1023, 1024, 1025, (1 << 14) + 1))
    yield "".join(f"a{chr(code)}" for code in range(0x80, 0x3003)).encode() + b"\xe2\x80"
    yield draw.randbytes((1 << 19) + 3)  # past every block


def searches():
    draw = random.Random(2)
    text = bytes(draw.choices(b"ab", k=(1 << 18) + 500))
    for first in (0, (1 << 18) - 30, 1 << 18, len(text) - 64):
        yield text, text[first : first + 64]
    yield from ((text, needle) for needle in (b"bab", b"abc", b"a" * 64))
    yield from ((b"ab", b"abc"), (b"abc", b"abc"), (b"\0\xff\0\xff\xff", b"\0\xff\xff"), (b"a" * 999, b"aaa"))
    yield (b"a" * 63 + b"b") * 50 + b"a" * 64, b"a" * 64
    yield (b"a" * 63 + b"b") * 50, b"a" * 64


def binnings():
    draw = np.random.default_rng(3)
    odd = [math.nan, math.inf, -math.inf, -0.0, -1e-30, 0, 1, 1.5, 4000, 4000.001, 4001, 3e38]
    for bins, samples in ((4001, odd), (2, odd), (300, draw.integers(-80, 2500, 70_000) / 8)):
        samples = np.array(samples, np.float32)
        weights, near, rejected = np.zeros(bins), np.zeros(bins, int), 0
        for sample in samples.tolist():
            if not 0 <= sample <= bins - 1:
                rejected += 1
                continue
            for point in {math.floor(sample), math.ceil(sample)}:
                weights[point] += 1 - abs(sample - point)
                near[point] += 1
        yield Data((samples,), (bins,)), (weights, rejected, near)


def portfolios():
    draw = random.Random(4)
    for words, table_size, lengths in ((1, 50, [0, 3, 0, 0, 40, 1, 0]), (2, 50, [5, 0, 90]), (4, 1, [2, 9])):
        stem = b"A" * (8 * words - 8)
        names = [(stem + draw.randbytes(8 - n % 3)).ljust(8 * words, b"\0") for n in range(2 * table_size)]
        quotes = {name: (draw.uniform(1, 500), draw.uniform(-5, 5)) for name in names[:table_size]}
        held = [[(draw.choice(names), draw.random()) for _ in range(length)] for length in lengths]
        terms = [[[w * quotes[n][part] for n, w in one if n in quotes] for one in held] for part in (0, 1)]
        missing = [sum(name not in quotes for name, _ in one) for one in held]
        totals = np.array([*([math.fsum(one) for one in part] for part in terms), missing])
        magnitudes = np.array([[sum(map(abs, one)) for one in part] for part in terms], float)
        held_names, weights = zip(*itertools.chain(*held), strict=True)
        rows = [np.frombuffer(b"".join(some), np.int64).reshape(-1, words) for some in (held_names, quotes)]
        columns = rows[0], np.array(weights), np.cumsum([0, *lengths])
        yield Data(columns, (rows[1], np.array(list(quotes.values())))), (totals, magnitudes)


def word_tables(words):
    return ordered(tables_of(words.items()))


CASES = {
    "byte_histogram": lambda: ((text_data(t), np.array([t.count(b) for b in range(256)])) for t in texts()),
    "word_count": lambda: ((text_data(t), len(words_of(t))) for t in texts()),
    "word_frequency": lambda: ((text_data(t), word_tables(Counter(words_of(t)))) for t in texts()),
    "find_first": lambda: ((text_data(t, n), t.index(n) if n in t else None) for t, n in searches()),
    "linear_binning": binnings,
    "portfolio_value": portfolios,
}


class Tensors(Place):
    def put(self, array):
        return sys.modules["torch"].from_numpy(np.array(array))

    def get(self, output):
        if isinstance(output, tuple | list):
            return tuple(map(self.get, output))
        return output.numpy() if hasattr(output, "numpy") else output


def hold_to_the_cases(peer_file, place):
    try:
        module = peer_file.module()
    except ModuleNotFoundError as error:
        pytest.skip(f"{error.name} is not installed")
    for data, want in CASES[peer_file.problem]():
        place.hold(data.columns, None)
        judge = Judge(load_problem(peer_file.problem), want, peer_file.peer.sums)
        call, _ = construct(module, place, data)
        for _ in range(2):
            judge.check(place.get(call()))
        assert judge.worst <= 1e-12
        assert place.is_intact()


def name_of(peer_file):
    return f"{peer_file.problem}-{peer_file.name}"


@pytest.mark.parametrize("peer_file", PEER_FILES, ids=name_of)
def test_a_peer_is_right_on_the_host(peer_file, monkeypatch):
    library = peer_file.peer.library
    if library == "cupy":
        monkeypatch.setitem(sys.modules, "cupy", peers_fake_cupy.make())
        sparse = peers_fake_cupy.sparse(pytest.importorskip("scipy.sparse"))
        monkeypatch.setitem(sys.modules, "cupyx.scipy.sparse", sparse)
    before = set(sys.modules)
    try:
        hold_to_the_cases(
            peer_file, {"torch": Tensors, "cupy": Place}.get(library, PLACES.get(library, Place))(library)
        )
    finally:  # so that a test on a device imports the real CuPy
        for name in set(sys.modules) - before:
            if name.endswith(peer_file.name):
                del sys.modules[name]


@pytest.mark.gpu
@pytest.mark.parametrize(
    "peer_file", [peer_file for peer_file in PEER_FILES if peer_file.backend == "cuda"], ids=name_of
)
def test_a_peer_is_right_on_a_device(peer_file):
    library = peer_file.peer.library
    pytest.importorskip(library)
    hold_to_the_cases(peer_file, PLACES[library](library))


def test_the_samples_near_each_bin_are_counted():
    for data, (_, _, near) in binnings():
        assert count_near(*data.columns, *data.setup).tolist() == near.tolist()


BINS = np.array([500.0, 500.0]), 0, np.array([1000, 1000])
TOTALS = np.array([[10.0, 0], [1, 0], [0, 2]]), np.array([[10.0, 0], [5, 0]])
WORDS = word_tables({b"a": 2, b"b": 1, b"longer than": 1})


@pytest.mark.parametrize(
    ("name", "want", "got", "saying"),
    [
        ("word_count", 3, 4, "is 4, want 3"),
        ("find_first", None, 0, "is 0, want None"),
        ("byte_histogram", np.ones(256), np.ones(255), "shape"),
        ("byte_histogram", np.ones(256), np.arange(256) != 9, "byte 9"),
        ("linear_binning", BINS, (np.array([500, math.nan]), 0), "bin 1 is nan"),
        ("linear_binning", BINS, (np.array([500.001, 500]), 0), "bin 0"),
        ("linear_binning", BINS, (BINS[0], 1), "rejected is 1"),
        ("portfolio_value", TOTALS, [[10 + 1e-7, 0], [1, 0], [0, 2]], "portfolio 0"),
        ("portfolio_value", TOTALS, [[10, 0], [1, math.nan], [0, 2]], "portfolio 1"),
        ("portfolio_value", TOTALS, [[10, 1e-30], [1, 0], [0, 2]], "portfolio 1"),
        ("portfolio_value", TOTALS, [[10, 0], [1, 0], [0, 1]], "portfolio 1"),
        ("word_frequency", WORDS, {b"a": 1, b"b": 2, b"longer than": 1}, "should have"),
        ("word_frequency", WORDS, {b"a": 2, b"b": 1, b"longer thaw": 1}, "longer thaw"),
        ("word_frequency", WORDS, {b"a": 2, b"b": 1}, "2 distinct words, want 3"),
    ],
)
def test_a_slip_is_wrong(name, want, got, saying):
    with pytest.raises(Wrong, match=saying):
        Judge(load_problem(name), want, "float64").check(got)


def test_float32_is_excused_only_what_rounding_can_cause():
    judge = Judge(load_problem("linear_binning"), BINS, "float32")
    judge.check((np.array([500.11, 500]), 0))
    assert judge.limit == 1e-4 < judge.worst
    with pytest.raises(Wrong):
        judge.check((np.array([501, 500]), 0))


def test_an_output_that_is_used_again_is_checked_again():
    counts = np.ones(256)
    judge = Judge(load_problem("byte_histogram"), np.ones(256), "exact")
    judge.check(counts)
    counts += 1
    with pytest.raises(Wrong, match="call 2"):
        judge.check(counts)
