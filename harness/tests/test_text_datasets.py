"""`tally generate` for texts: the same bytes everywhere, and what each dataset's summary promises."""

import hashlib
import re
from collections import Counter
from datetime import datetime, timedelta

import numpy as np
import pytest

MIB = 2**20
OWNERS = {
    "prose": ["byte_histogram", "word_count", "find_first"],
    "bible": ["byte_histogram", "word_count", "find_first"],
    "random": ["byte_histogram", "word_count"],
    "constant": ["byte_histogram", "word_count"],
    "log": ["word_frequency", "find_first"],
    "long_tail": ["word_frequency"],
    "dna": ["find_first"],
    "periodic": ["find_first"],
    "near_miss": ["find_first"],
}
# Of 4 MiB, which is more than one thread's piece. A change makes stored results incomparable.
SHA256 = {
    "prose": "da76636d127941440b122300f8ed5d4d1d98d4e71e1a7a882cc0fdea405cd4bc",
    "random": "229dd36743651395a5d0366b67babf129da223231f86eb067f2ef9c3f773f4d3",
    "constant": "299285fc41a44cdb038b9fdaf494c76ca9d0c866672b2b266c1a0c17dda60a05",
    "log": "4718e19a78297bf66c37d851db07229626a87639c50987ec80326574dd9136c9",
    "long_tail": "2ea20fa931ab34998079f4999a26971f434eb98eef66e82756c535dbc7b7e2ef",
    "dna": "493c7dc9f2221bcc630c9b428cea401569ca32a281476cbd333b945017a10628",
    "periodic": "299285fc41a44cdb038b9fdaf494c76ca9d0c866672b2b266c1a0c17dda60a05",
    "near_miss": "cb59b76e6a8d120e7d9e5e7c4bc784cbac53dd0ad85034a793f466451d8eb5d8",
}


def text_of(program, dataset, size):
    return program.generate(OWNERS[dataset][0], dataset, size).raw


def assert_even_and_independent(text, alphabet):
    """Pearson's statistic of neighbouring pairs is within five deviations of its mean."""
    assert set(text) == set(alphabet)
    pairs = np.unique(np.frombuffer(text[1:-1], "<u2"), return_counts=True)[1]
    freedom = len(alphabet) ** 2 - 1
    statistic = ((pairs - pairs.mean()) ** 2).sum() / pairs.mean()
    assert len(pairs) == freedom + 1
    assert abs(statistic - freedom) < 5 * (2 * freedom) ** 0.5


@pytest.mark.parametrize("dataset", SHA256)
def test_the_bytes_are_pinned_whatever_the_problem_and_thread_count(tally, dataset):
    runs = [(tally.on_one_core(), OWNERS[dataset][0]), *((tally, problem) for problem in OWNERS[dataset])]
    for program, problem in runs:
        assert hashlib.sha256(program.generate(problem, dataset, "4MiB").raw).hexdigest() == SHA256[dataset]


@pytest.mark.parametrize("dataset", OWNERS)
def test_a_shorter_text_is_the_start_of_a_longer(tally, request, dataset):
    if dataset == "bible":
        request.getfixturevalue("bible")
    longer = text_of(tally, dataset, MIB)
    assert len(longer) == MIB
    for size in (0, 1, 63, 65_537, 300_001):
        assert text_of(tally, dataset, size) == longer[:size]


def test_unique_is_pinned(tally):
    digest = hashlib.sha256(tally.generate("word_frequency", "unique", "4MiB").raw).hexdigest()
    assert digest == "21f8768cad3b44b1f14da0d4714ed5ddebe5f04bed529bcd329326baab4f7a74"


def test_prose_is_lines_of_words_drawn_by_zipfs_law(tally):
    text = text_of(tally, "prose", 4 * MIB)
    assert re.fullmatch(rb"[a-z \n]+", text)
    assert np.median([len(line.split()) for line in text.splitlines()]) == 12
    words, counts = zip(*Counter(text.split()).most_common(), strict=True)
    assert 40_000 < len(words) <= 50_000
    ranks = np.arange(10, 1000)
    slope = np.polyfit(np.log(ranks), np.log(np.array(counts)[ranks - 1]), 1)[0]
    assert slope == pytest.approx(-1, abs=0.05)
    assert np.mean([len(word) for word in words[:100]]) < np.mean([len(word) for word in words[-100:]])


def test_log_is_in_the_common_log_format_with_zipf_hosts_and_pages(tally):
    form = r'(10(?:\.\d+){3}) - - \[(\S+ \+0000)\] "(?:GET|POST) (/\S+) HTTP/1\.1" (?:200|404) \d+'
    lines = filter(None, text_of(tally, "log", 4 * MIB).decode().splitlines())
    hosts, times, paths = zip(*(re.fullmatch(form, line).groups() for line in lines), strict=True)
    moments = [datetime.strptime(time, "%d/%b/%Y:%H:%M:%S %z") for time in dict.fromkeys(times)]
    assert set(np.diff(moments)) == {timedelta(seconds=1)}
    assert np.mean([len(path) for path in paths]) == pytest.approx(40, abs=2)
    for column in (hosts, paths):
        counts = sorted(Counter(column).values(), reverse=True)
        assert counts[9] / counts[99] == pytest.approx(10, rel=0.2)


@pytest.mark.parametrize("size", [MIB, 16 * MIB])
def test_long_tail_keeps_gaining_words_as_source_code_does(tally, size):
    words = text_of(tally, "long_tail", size).split()
    distinct = set(words)
    assert size / len(words) == pytest.approx(10, rel=0.05)
    assert np.mean([len(word) > 16 for word in words]) == pytest.approx(0.1, rel=0.05)
    assert (len(distinct) - 5000) / size == pytest.approx(0.01, rel=0.05)
    assert sum(len(word) > 16 for word in distinct) / size == pytest.approx(0.005, rel=0.05)


@pytest.mark.parametrize("owner", ["word_count", "word_frequency"])
@pytest.mark.parametrize(
    ("dataset", "size", "words", "distinct"),
    [("russian", 3_546_027, 324_581, 69_639), ("chinese", 1_968_625, 76_105, 34_430)],
)
def test_a_real_text_is_whole_and_is_utf_8_at_any_size(tally, owner, dataset, size, words, distinct):
    if not (tally.path.parent / "share" / "data" / f"{dataset}.txt.gz").exists():
        pytest.skip("needs 'make datasets'")
    text = tally.generate(owner, dataset, size).raw.decode()
    assert (len(text.split()), len(set(text.split()))) == (words, distinct)
    for cut in range(size, size + 8):
        raw = tally.generate(owner, dataset, cut).raw
        assert len(raw) == cut and (text * 2).startswith(raw.decode().rstrip(" "))


def test_random_has_every_byte_value_equally_often(tally):
    assert_even_and_independent(text_of(tally, "random", 4 * MIB), range(256))


def test_dna_has_four_letters_equally_often(tally):
    assert_even_and_independent(text_of(tally, "dna", MIB), b"ACGT")


@pytest.mark.parametrize(
    ("dataset", "period"), [("constant", b"a"), ("periodic", b"a"), ("near_miss", b"a" * 63 + b"b")]
)
def test_a_repetitive_text_is_its_period_over_and_over(tally, dataset, period):
    assert text_of(tally, dataset, MIB) == period * (MIB // len(period))


@pytest.mark.parametrize("owner", OWNERS["bible"])
def test_the_bible_is_repeated(tally, bible, owner):
    assert b"In the beginning God created the heaven and the earth." in bible[:200]
    assert tally.generate(owner, "bible", 2 * len(bible) + 5).raw == bible + bible + bible[:5]


@pytest.mark.parametrize("owner", OWNERS["prose"])
def test_a_file_holds_the_text_alone(tally, here, owner):
    assert tally("generate", owner, "--dataset", "prose", "--size", 1001, "--out", "text.txt").out == ""
    assert {path.name: path.read_bytes() for path in here.iterdir()} == {
        "text.txt": text_of(tally, "prose", 1001)
    }


@pytest.fixture
def bare(tally, tmp_path):
    return tally.copied_to(tmp_path / "bare")


def test_without_the_bible_its_cells_are_skipped_and_the_rest_run(bare, tmp_path):
    cells = {"variants": "serial", "datasets": ["bible", "prose"], "sizes": "4KiB"}
    results = bare.bench_groups(tmp_path, [cells], problem="byte_histogram")
    assert results.row(dataset="prose")["status"] == "ok"
    row = results.row(dataset="bible")
    assert row["status"] == "skipped"
    assert "no data" in row["reason"] and "make datasets" in row["reason"]
    assert str(tmp_path) not in row["reason"]


@pytest.mark.parametrize("owner", OWNERS["bible"])
def test_without_the_bible_generate_says_how_to_get_it(bare, owner):
    words = ("generate", owner, "--dataset", "bible", "--size", 4, "--out", "-")
    bare.rejects(*words, saying=["no data", "make datasets"])
