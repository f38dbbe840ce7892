"""What `tally solve word_frequency` prints, and its options."""

import random
import re
import string
from collections import Counter
from dataclasses import replace

import pytest


def solve(tally, text, *words):
    return tally.solve("word_frequency", text, *words)


def test_words_come_by_count_and_then_by_unsigned_bytes(tally):
    assert solve(tally, "é z b a b ab".encode()) == {
        "words": 6,
        "distinct": 5,
        "top": [["b", 2], ["a", 1], ["ab", 1], ["z", 1], ["é", 1]],
    }


@pytest.mark.parametrize(
    ("flags", "shown"), [((), 20), (("--top", 3), 3), (("--top", 0), 30), (("--top", 99), 30)]
)
def test_top_limits_the_list_and_not_the_totals(tally, flags, shown):
    text = " ".join(f"w{n:02}" for n in range(30) for _ in range(n + 1))
    top = [[f"w{n:02}", n + 1] for n in reversed(range(30))]
    assert solve(tally, text.encode(), *flags) == {"words": 465, "distinct": 30, "top": top[:shown]}


@pytest.mark.parametrize("top", [0, 1, 1000, 200_000])
def test_a_long_list_is_in_order_however_alike_its_words_start(tally, top):
    draw = random.Random(1)
    starts = ["", "w" * 6, "w" * 7, "W" * 7, "w" * 14, "https://example.org/wiki/"]
    words = [
        draw.choice(starts) + "".join(draw.choices("aB\0é", k=draw.randint(1, 12))) for _ in range(500_000)
    ]
    words += ["w" * 2000 + end for end in ("b", "", "a", "ab")]
    counts = Counter(word.lower() for word in words)
    want = sorted(map(list, counts.items()), key=lambda row: (-row[1], row[0].encode()))
    got = solve(tally, " ".join(words).encode(), "--raw", "--fold-case", "--top", top)
    assert got == {"words": len(words), "distinct": len(want), "top": want[: top or None]}


def test_a_pipe_keeps_its_counts_when_a_long_word_widens_the_window(tally):
    text = b"a b " * 300_000 + b"w" * 3_000_000 + b" a"
    top = tally("solve", "word_frequency", "-", "--json", stdin=text).json()["top"]
    assert [(len(word), count) for word, count in top] == [(1, 300_001), (1, 300_000), (3_000_000, 1)]


@pytest.mark.parametrize("top", ["-1", "ten", "1.5", "", "9" * 30])
def test_a_bad_top_is_refused_before_the_file_is_read(tally, top):
    tally.rejects("solve", "word_frequency", "absent.txt", f"--top={top}", saying=["--top", "whole number"])


def test_folding_is_unicodes_full_folding(tally):
    top = solve(tally, "The THE the É é @[ `{ Fuß FUSS ΟΔΟΣ οδος \ufb01n FIN".encode(), "--fold-case")["top"]
    assert top == [["the", 3], ["fin", 2], ["fuss", 2], ["é", 2], ["οδοσ", 2], ["@[", 1], ["`{", 1]]


def test_stripping_takes_punctuation_from_the_ends_and_drops_what_is_left_empty(tally):
    text = (
        f"end. (end) don't -- «a» — ¿end? 5€ 好。 \u2260 {string.punctuation}0Z{string.punctuation}".encode()
    )
    assert solve(tally, text + b" \xe2\x80! =\xcc\xb8", "--strip-punctuation")["top"] == [
        ["end", 3],
        ["\u2260", 2],
        *([word, 1] for word in ("0Z", "5€", "a", "don't", "\\xE2\\x80", "好")),
    ]


def test_canonically_equal_words_are_one_and_print_as_nfc_unless_raw(tally):
    text = "cafe\u0301 caf\xe9 \u1112\u1161\u11ab \ud55c \u212b A\u030a q\u0307\u0323 q\u0323\u0307".encode()
    assert solve(tally, text)["top"] == [["caf\xe9", 2], ["q\u0323\u0307", 2], ["\xc5", 2], ["\ud55c", 2]]
    assert solve(tally, text, "--raw")["distinct"] == 8


def test_folding_refuses_what_is_not_utf_8_unless_raw(tally, here):
    text = "Öl öl OIL".encode("cp1252")
    (here / "old").write_bytes(text)
    (here / "new").write_text("öl")
    for files in (["old"], ["new", "old"]):
        tally.rejects("solve", "word_frequency", *files, "--fold-case", saying=["old is not", "--encoding"])
    assert solve(tally, text, "--fold-case", "--encoding=cp1252")["top"] == [["öl", 2], ["oil", 1]]
    assert solve(tally, text, "--fold-case", "--raw")["top"] == [["oil", 1], ["\\xD6l", 1], ["\\xF6l", 1]]


def test_json_keeps_quotes_and_controls_and_spells_out_what_is_not_utf_8(tally):
    top = solve(tally, b'\0\x1b "a\\ \xff\xc3', "--raw")["top"]
    assert [word for word, _ in top] == ["\0\x1b", '"a\\', "\\xFF\\xC3"]


def test_the_plain_answer_is_aligned_and_safe_on_a_terminal(tally):
    out = tally("solve", "word_frequency", "-", stdin=b"a " * 10 + b"\x1b[2J").out
    assert out == "11 words, 2 distinct\n10  a\n 1  \\x1B[2J\n"


def test_the_bible_has_the_counts_that_python_finds(tally, bible):
    top = solve(tally, bible, "--top", 0)["top"]
    assert {word.encode(): count for word, count in top} == Counter(bible.split())


def test_only_prose_has_a_vocabulary(tally):
    def distinct(*flags):
        return len(set(tally.generate("word_frequency", "prose", "1MiB", *flags).raw.split()[:-1]))

    assert distinct("--param", "vocabulary=100") == 100 < distinct()
    flags = (
        "--variant=serial",
        "--dataset=prose",
        "--dataset=bible",
        "--param=vocabulary=7",
        "--param=vocabulary=8",
    )
    cells = tally("bench", "--problem", "word_frequency", *flags, "--dry-run").out.split()
    assert [cell.split("/")[2] for cell in cells] == ["prose[vocabulary=7]", "prose[vocabulary=8]", "bible"]


@pytest.mark.uninstrumented
@pytest.mark.parametrize(
    ("variant", "mib"), [("champion", 260), ("champion", 300), ("absl_flat_hash_map", 260)]
)
def test_a_vocabulary_that_does_not_fit_gives_the_amounts_and_no_count(tally, here, variant, mib):
    tally("generate", "word_frequency", "--dataset", "unique", "--size", "64MiB", "--out", "unique.txt")
    program = tally.on_one_core()
    program = replace(program, launcher=("prlimit", f"--as={mib << 20}", *program.launcher))
    run = program("solve", "word_frequency", "unique.txt", "--variant", variant, code=2)
    assert run.out == ""
    assert re.search(
        r"too little host memory: needs ([\d.]+ MiB, |more than the )[\d.]+ (B|KiB|MiB) available", run.err
    )
