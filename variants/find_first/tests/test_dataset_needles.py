"""The needles that go with the datasets: all are absent but `early`, which is planted 1% in."""

import re

import pytest

MIB = 2**20
GENERATED = ["prose", "log", "dna", "periodic", "near_miss"]
BIBLE_ONLY = ["short", "phrase", "early"]
# A change makes stored results incomparable.
NEEDLES = {
    "prose": b"mue nraioebsrusc ndgxn tieii atacumen wnanpcry rgeoe wanxe mue r",
    "log": b'10.38.85.244 - - [01/Jan/2024:00:00:00 +0000] "GET /oeht/nhlau-j',
    "dna": b"AGACCAGTTCACTGGGTTCGCACTAACTCGTGGCCCTCGCCGCCGACGTGGACTGAACGAAGCC",
    "periodic": b"a" * 32 + b"b" + b"a" * 31,
    "near_miss": b"a" * 64,
}


def generate(program, dataset, size, kind="long"):
    """The text, and the needle that standard error shows."""
    run = program.generate("find_first", dataset, size, "--param", f"needle={kind}")
    shown = re.fullmatch(r"the needle is '(.*)'\n", run.err)[1]
    return run.raw, shown.encode().decode("unicode_escape").encode("latin-1")


@pytest.mark.parametrize("dataset", GENERATED)
def test_a_generated_needle_is_pinned_and_absent_though_made_of_the_texts_bytes(tally, dataset):
    text, needle = generate(tally, dataset, 16 * MIB)
    assert needle == NEEDLES[dataset] == generate(tally.on_one_core(), dataset, 0)[1]
    assert len(needle) == 64
    assert needle not in text and needle[:4] in text


@pytest.mark.parametrize(("kind", "length"), [("long", 64), ("short", 3), ("phrase", 26)])
def test_a_needle_is_absent_from_the_bible_and_from_where_it_repeats(tally, bible, kind, length):
    text, needle = generate(tally, "bible", 2 * len(bible), kind)
    assert text == bible * 2
    assert len(needle) == length and needle not in text
    assert all(value in text for value in needle)


def test_the_phrase_is_made_of_common_words(tally, bible):
    _, needle = generate(tally, "bible", 0, "phrase")
    assert all(bible.count(b" " + word + b" ") > 100 for word in needle.split())


@pytest.mark.parametrize(("size", "end"), [(64, 64), (4096, 64), (1_000_000, 10_000), (5 * MIB, 52_428)])
def test_early_ends_1_percent_in_or_as_soon_as_it_fits(tally, bible, size, end):
    text, needle = generate(tally, "bible", size, "early")
    plain = (bible * 2)[:size]
    assert text == plain[: end - len(needle)] + needle + plain[end:]
    assert text.index(needle) + len(needle) == end


def test_early_is_not_planted_in_a_text_too_short_for_it(tally, bible):
    assert generate(tally, "bible", 63, "early")[0] == bible[:63]


@pytest.fixture(scope="module")
def results(tally, tmp_path_factory):
    serial = {"variants": "serial", "sizes": 1_000_000}
    early = serial | {"datasets": "bible", "params": {"needle": "early"}}
    groups = [
        serial | {"datasets": GENERATED, "params": {"needle": BIBLE_ONLY}},
        serial | {"datasets": "bible", "sizes": [1_000_000, 5 * MIB]},
        early | {"feeds": ["resident", "file_parallel"]},
    ]
    return tally.bench_groups(tmp_path_factory.mktemp("needles"), groups, problem="find_first")


@pytest.mark.usefixtures("bible")
@pytest.mark.parametrize(
    ("kind", "feed", "counted"),
    [("long", "resident", 1_000_000), ("early", "resident", 10_000), ("early", "file_parallel", 10_000)],
)
def test_throughput_counts_the_bytes_up_to_the_end_of_the_match(results, kind, feed, counted):
    row = results.row(dataset="bible", params={"needle": kind}, size=1_000_000, feed=feed)
    assert row["status"] == "ok"
    assert row["bytes_per_second"] == pytest.approx(counted / row["real_time"] * 1e9)


def test_a_repeated_bible_is_marked_so(results, bible):
    rows = results.where(dataset="bible", params={"needle": "long"})
    assert {row["size"]: row["repeated"] for row in rows} == {1_000_000: False, 5 * MIB: True}


@pytest.mark.parametrize("kind", BIBLE_ONLY)
@pytest.mark.parametrize("dataset", GENERATED)
def test_a_needle_that_a_dataset_lacks_is_skipped_or_refused(tally, results, dataset, kind):
    reason = f"only the dataset bible has the needle {kind}"
    row = results.row(dataset=dataset, params={"needle": kind})
    assert (row["status"], row["reason"]) == ("skipped", reason)
    words = ("--dataset", dataset, "--param", f"needle={kind}", "--size", 4, "--out", "-")
    tally.rejects("generate", "find_first", *words, saying=[reason])


def test_an_unknown_needle_is_refused_with_the_known_ones(tally, here):
    words = ("bench", "--problem", "find_first", "--param", "needle=haystack")
    tally.rejects(*words, saying=["unknown needle 'haystack'", "long", *BIBLE_ONLY])
