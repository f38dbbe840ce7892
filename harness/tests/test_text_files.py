"""How `solve` and `bench --input` read a file, for each problem whose input is a text."""

import bz2
import codecs
import functools
import gzip
import lzma
import random
import re
import string
import unicodedata
from collections import Counter, namedtuple
from dataclasses import replace

import pytest
from python_words import words_of

NEEDLE = b"w"
TEXT = " Grüße,\tbrave new\r\nWORLD \N{GRINNING FACE}\n"
ENCODED = {
    "utf-8": TEXT.encode(),
    "marked utf-8": codecs.BOM_UTF8 + TEXT.encode(),
    "utf-16-le": codecs.BOM_UTF16_LE + TEXT.encode("utf-16-le"),
    "utf-16-be": codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
}
# Longer than a pipe, and than one thread's share, with its one needle near the end.
NOISE = (
    "".join(random.Random(1).choices("abcXYZ \n\x01.éЖ好\xa0\u3000", k=1_000_003)).encode() + NEEDLE + b"."
)


def zstd(text):
    """A frame of one stored block, since Python has no zstd. Its text is short."""
    return b"\x28\xb5\x2f\xfd\x20" + bytes([len(text)]) + (len(text) << 3 | 1).to_bytes(3, "little") + text


PACKERS = {"gzip": gzip.compress, "xz": lzma.compress, "bzip2": bz2.compress, "zstd": zstd}


@functools.cache
def quickly_packed(packer, text):
    return PACKERS[packer](text, **{"preset" if packer == "xz" else "compresslevel": 1})


def counts(text):
    return {"counts": [text.count(value) for value in range(256)]}


@functools.cache
def letters(text):
    found = Counter(filter(str.isalpha, unicodedata.normalize("NFC", text.decode().casefold())))
    return {"letters": dict.fromkeys(string.ascii_lowercase, 0) | found}


@functools.cache
def words(text):
    return {"words": len(words_of(text))}


@functools.cache
def frequencies(text):
    counted = sorted(Counter(words_of(text)).items(), key=lambda item: (-item[1], item[0]))
    top = [
        [re.sub(r"(?<=\\x)..", lambda m: m[0].upper(), word.decode(errors="backslashreplace")), count]
        for word, count in counted[:1]
    ]
    return {"words": len(words_of(text)), "distinct": len(counted), "top": top}


def offset(text):
    return {"offset": text.index(NEEDLE) if NEEDLE in text else None}


Question = namedtuple("Question", "problem flags answer decodes")
QUESTIONS = {
    "counts": Question("byte_histogram", [], counts, decodes=False),
    "letters": Question("byte_histogram", ["--letters"], letters, decodes=True),
    "words": Question("word_count", [], words, decodes=True),
    "frequencies": Question("word_frequency", ["--top=1"], frequencies, decodes=True),
    "offset": Question("find_first", ["--needle", NEEDLE.decode()], offset, decodes=True),
}


@pytest.fixture(params=QUESTIONS)
def question(request):
    return QUESTIONS[request.param]


def solve_words(question, file):
    return ("solve", question.problem, file, *question.flags)


def bench_words(question, file):
    return ("bench", "--problem", question.problem, "--variant", "serial", "--input", file, *question.flags)


def as_read(question, encoding):
    """A search counts the mark of UTF-8 among the file's bytes."""
    searched_as_it_is = question.problem == "find_first" and encoding == "marked utf-8"
    return TEXT.encode() if question.decodes and not searched_as_it_is else ENCODED[encoding]


@pytest.mark.parametrize("text", [b"", NEEDLE, NOISE], ids=["empty", "one byte", "noise"])
def test_a_file_and_standard_input_give_the_right_answer(tally, here, question, text):
    (here / "my text").write_bytes(text)
    want = question.answer(text)
    assert tally(*solve_words(question, "my text"), "--json").json() == want
    assert tally.solve(question.problem, text, *question.flags) == want


def test_every_cpu_variant_gives_the_right_answer(tally, question):
    want = question.answer(NOISE)
    for variant in tally.installed(question.problem, backend="cpu"):
        run = tally(*solve_words(question, "-"), "--json", "--variant", variant, stdin=NOISE)
        assert run.json() == want
        assert f"solved by {variant} on the CPU" in run.err


@pytest.mark.gpu
def test_naming_a_device_picks_the_gpu_champion_which_gives_the_right_answer(tally, question):
    (champion,) = tally.variants(problem=question.problem, backend="cuda", champion=True)
    for text in (b"", NOISE):
        run = tally.with_gpu()(*solve_words(question, "-"), "--json", "--device", 0, stdin=text)
        assert run.json() == question.answer(text)
        assert f"solved by {champion} on " in run.err


@pytest.mark.parametrize("encoding", ENCODED)
def test_a_marked_text_is_decoded(tally, here, question, encoding):
    (here / "text").write_bytes(ENCODED[encoding])
    text = as_read(question, encoding)
    solved = tally(*solve_words(question, "text"), "--json")
    planned = tally(*bench_words(question, "text"), "--dry-run")
    assert solved.json() == question.answer(text)
    assert f"/{len(text)}/resident/" in planned.out


@pytest.mark.parametrize("mark", [codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE])
def test_a_mark_alone_is_an_empty_text_where_it_is_decoded(tally, question, mark):
    want = question.answer(b"" if question.decodes else mark)
    assert tally.solve(question.problem, mark, *question.flags) == want


@pytest.mark.parametrize("rest", [b"a\0b", b"a\0\x00\xd8b\0"], ids=["odd length", "lone surrogate"])
def test_broken_utf_16_is_an_error_only_where_it_is_decoded(tally, question, rest):
    text = codecs.BOM_UTF16_LE + rest
    if question.decodes:
        tally.rejects(*solve_words(question, "-"), stdin=text, saying=["UTF-16", "byte 4"])
    else:
        assert tally.solve(question.problem, text, *question.flags) == question.answer(text)


@pytest.fixture(params=[name for name, each in QUESTIONS.items() if each.decodes])
def text_question(request):
    return QUESTIONS[request.param]


@pytest.mark.parametrize("encoding", ["UTF-16BE", "gb18030", "utf-8"])
def test_a_named_encoding_is_decoded_unless_a_mark_overrules_it(tally, text_question, encoding):
    for text in (TEXT.encode(encoding), ENCODED["utf-16-le"]):
        got = tally.solve(text_question.problem, text, *text_question.flags, "--encoding", encoding)
        assert got == text_question.answer(TEXT.encode())


@pytest.mark.parametrize(
    ("text", "encoding", "want"),
    [("€" * 300_000, "cp1252", "€" * 300_000), ("שלום", "cp1255", "שלום")],
    ids=["three bytes from one", "a last letter that waits for accents"],
)
def test_decoding_loses_nothing(tally, text, encoding, want):
    assert tally.solve("word_frequency", text.encode(encoding), "--encoding", encoding)["top"] == [[want, 1]]


@pytest.mark.parametrize(
    ("flags", "saying"),
    [
        (["--encoding=klingon"], ["'klingon'", "iconv -l"]),
        (["--encoding="], ["--encoding takes a name"]),
        (["--encoding=ascii"], ["is not ascii at byte 3"]),
        (["--encoding=utf-8", "--raw"], ["--raw", "--encoding"]),
    ],
)
def test_a_wrong_encoding_is_refused(tally, text_question, flags, saying):
    tally.rejects(*solve_words(text_question, "-"), *flags, stdin=TEXT.encode(), saying=saying)


@pytest.mark.parametrize(
    "text", ["a b".encode("utf-16-le"), b"%PDF-1.7" + b"." * 20_000 + b"\0"], ids=["UTF-16", "PDF"]
)
def test_what_is_not_text_is_refused_unless_raw(tally, text_question, text):
    tally.rejects(
        *solve_words(text_question, "-"), stdin=text, saying=["standard input", "--encoding", "--raw"]
    )
    assert tally.solve(text_question.problem, text, *text_question.flags, "--raw") == text_question.answer(
        text
    )


def test_a_zero_byte_far_into_a_text_is_a_letter(tally, text_question):
    text = b"a " * 40_000 + b"\0 \0"
    assert tally.solve(text_question.problem, text, *text_question.flags) == text_question.answer(text)


@pytest.mark.parametrize("packer", PACKERS)
def test_a_compressed_text_is_unpacked_member_by_member(tally, here, question, packer):
    text = ENCODED["marked utf-8"]
    packed = b"".join(map(PACKERS[packer], (text[:7], b"", text[7:])))
    (here / "text").write_bytes(packed)
    want = question.answer(TEXT.encode() if question.decodes else packed)
    assert tally(*solve_words(question, "text"), "--json").json() == want


@pytest.mark.parametrize("packer", ["gzip", "xz", "bzip2"])
@pytest.mark.parametrize("text_question", [QUESTIONS["words"], QUESTIONS["offset"]], ids=["count", "search"])
def test_a_long_archive_is_read_whole_and_checked_even_after_a_match(tally, text_question, packer):
    text = NEEDLE + NOISE
    packed = quickly_packed(packer, text)
    assert tally.solve(text_question.problem, packed, *text_question.flags) == text_question.answer(text)
    damaged = packed[:-5] + bytes([packed[-5] ^ 1]) + packed[-4:]
    tally.rejects(*solve_words(text_question, "-"), stdin=damaged, saying=["damaged", packer])


@pytest.mark.parametrize("packer", PACKERS)
def test_an_archive_that_is_cut_short_or_has_more_after_it_is_refused(tally, packer):
    packed = PACKERS[packer](TEXT.encode())
    for size in (10, len(packed) // 2, len(packed) - 1):
        tally.rejects("solve", "word_count", "-", stdin=packed[:size], saying=["cut short", packer])
    tally.rejects(
        "solve", "word_count", "-", stdin=packed + b"more than a header", saying=["damaged", packer]
    )


@pytest.mark.parametrize("name", ["counts", "letters", "words", "frequencies"])
def test_several_files_are_counted_together(tally, here, name):
    question = QUESTIONS[name]
    files = {"a": b"to be", "empty": b"", "b": gzip.compress("to é".encode("utf-16")), "c": NOISE}
    for file, text in files.items():
        (here / file).write_bytes(text)
    text = "to be to é ".encode() + NOISE + b" to" if question.decodes else b"".join(files.values()) + b"to"
    assert tally(
        *solve_words(question, "a"), *list(files)[1:], "-", "--json", stdin=b"to"
    ).json() == question.answer(text)
    tally.rejects(*solve_words(question, "a"), "absent", saying=["absent", "No such file"])
    tally.rejects(*solve_words(question, "-"), "-", saying=["standard input", "once"])


def test_more_files_than_a_process_may_hold_open_are_counted(tally, here):
    for n in range(300):
        (here / str(n)).write_text("a b")
    limited = replace(tally, launcher=("prlimit", "--nofile=64"))
    assert limited("solve", "word_count", *range(300), "--json").json() == {"words": 600}


def test_a_search_takes_one_file(tally):
    tally.rejects("solve", "find_first", "a", "b", "--needle=x", saying=["one file", "'b'"])


@pytest.mark.parametrize(("file", "cause"), [("absent", "No such file"), ("folder", "Is a directory")])
def test_a_file_that_cannot_be_read_is_named(tally, here, question, file, cause):
    (here / "folder").mkdir()
    for command in (solve_words, bench_words):
        tally.rejects(*command(question, file), saying=[file, cause])
    assert [path.name for path in here.iterdir()] == ["folder"]


def test_another_problems_option_is_refused(tally, here, problem):
    owners = {
        "--letters": "byte_histogram",
        "--needle=a": "find_first",
        "--needle-file=a": "find_first",
        "--top=5": "word_frequency",
        "--prices=a": "portfolio_value",
        "--bins=5": "_binning",
    }
    for flag in (flag for flag, owner in owners.items() if not problem.endswith(owner)):
        saying = [problem, f"'{flag[2:].split('=')[0]}'"]
        tally.rejects("solve", problem, "-", flag, saying=saying)
        tally.rejects("bench", "--problem", problem, "--input", "-", flag, saying=saying)


@pytest.mark.parametrize("name", ["letters", "offset"])
def test_a_files_option_needs_a_file(tally, here, name):
    question = QUESTIONS[name]
    saying = [question.flags[0], "--input"]
    tally.rejects("bench", "--problem", question.problem, *question.flags, saying=saying)


def test_bench_times_standard_input_as_solve_reads_it(tally_with_fixtures, tmp_path):
    flags = ("--input=-", "--variant=serial", "--feed=resident", "--feed=file_mmap", "--budget=0.1")
    results = tally_with_fixtures.bench(tmp_path, *flags, problem="word_count", stdin=ENCODED["utf-16-le"])
    assert [(row["status"], row["size"]) for row in results.rows] == [("ok", len(TEXT.encode()))] * 2


def test_bench_times_an_empty_file(tally_with_fixtures, here):
    (here / "empty").touch()
    flags = ("--input", "empty", "--letters", "--variant", "serial", "--feed", "resident")
    row = tally_with_fixtures.bench(here / "run", *flags, problem="byte_histogram").row()
    assert (row["status"], row["dataset"], row["size"], row["bytes_per_second"]) == ("ok", "file:empty", 0, 0)
