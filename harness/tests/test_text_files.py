"""How `solve` and `bench --input` read a file, for each problem whose input is a text."""

import codecs
import random
import re
import string
from collections import Counter, namedtuple

import pytest

NEEDLE = b"w"
TEXT = " Grüße,\tbrave new\r\nWORLD \N{GRINNING FACE}\n"
ENCODED = {
    "utf-8": TEXT.encode(),
    "marked utf-8": codecs.BOM_UTF8 + TEXT.encode(),
    "utf-16-le": codecs.BOM_UTF16_LE + TEXT.encode("utf-16-le"),
    "utf-16-be": codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
}
# Longer than a pipe, and than one thread's share, with its one needle near the end.
NOISE = random.Random(1).randbytes(1_500_003).replace(NEEDLE, b" ") + NEEDLE + b"\0\xff"


def counts(text):
    return {"counts": [text.count(value) for value in range(256)]}


def letters(text):
    return {"letters": {letter: text.lower().count(ord(letter)) for letter in string.ascii_lowercase}}


def words(text):
    return {"words": len(text.split())}


def frequencies(text):
    counted = sorted(Counter(text.split()).items(), key=lambda item: (-item[1], item[0]))
    top = [
        [re.sub(r"(?<=\\x)..", lambda m: m[0].upper(), word.decode(errors="backslashreplace")), count]
        for word, count in counted[:1]
    ]
    return {"words": len(text.split()), "distinct": len(counted), "top": top}


def offset(text):
    return {"offset": text.index(NEEDLE) if NEEDLE in text else None}


Question = namedtuple("Question", "problem flags answer decodes")
QUESTIONS = {
    "counts": Question("byte_histogram", [], counts, decodes=False),
    "letters": Question("byte_histogram", ["--letters"], letters, decodes=True),
    "words": Question("word_count", [], words, decodes=True),
    "frequencies": Question("word_frequency", ["--top=1"], frequencies, decodes=True),
    "offset": Question("find_first", ["--needle", NEEDLE.decode()], offset, decodes=False),
}


@pytest.fixture(params=QUESTIONS)
def question(request):
    return QUESTIONS[request.param]


def solve_words(question, file):
    return ("solve", question.problem, file, *question.flags)


def bench_words(question, file):
    return ("bench", "--problem", question.problem, "--variant", "serial", "--input", file, *question.flags)


def as_read(question, encoding):
    return TEXT.encode() if question.decodes else ENCODED[encoding]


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
def test_a_marked_text_is_decoded_or_else_utf_16_gets_a_warning(tally, here, question, encoding):
    (here / "text").write_bytes(ENCODED[encoding])
    text = as_read(question, encoding)
    solved = tally(*solve_words(question, "text"), "--json")
    planned = tally(*bench_words(question, "text"), "--dry-run")
    assert solved.json() == question.answer(text)
    assert f"/{len(text)}/resident/" in planned.out
    for run in (solved, planned):
        warned = [warning for warning in run.warnings if warning.startswith("text looks like UTF-16")]
        assert len(warned) == (encoding.startswith("utf-16") and not question.decodes)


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
        "--bins=5": "linear_binning",
    }
    for flag in (flag for flag, owner in owners.items() if owner != problem):
        saying = [problem, f"'{flag[2:].split('=')[0]}'"]
        tally.rejects("solve", problem, "-", flag, saying=saying)
        tally.rejects("bench", "--problem", problem, "--input", "-", flag, saying=saying)


@pytest.mark.parametrize("name", ["letters", "offset"])
def test_a_files_option_needs_a_file(tally, here, name):
    question = QUESTIONS[name]
    saying = [question.flags[0], "--input"]
    tally.rejects("bench", "--problem", question.problem, *question.flags, saying=saying)


@pytest.mark.parametrize(("name", "encoding"), [("counts", "utf-16-be"), ("words", "utf-16-le")])
def test_bench_times_standard_input_as_solve_reads_it(tally, tmp_path, name, encoding):
    question = QUESTIONS[name]
    flags = ("--input", "-", "--variant", "serial", "--feed", "resident", "--feed", "file_mmap")
    results = tally.bench(tmp_path, *flags, problem=question.problem, stdin=ENCODED[encoding])
    size = len(as_read(question, encoding))
    assert [(row["status"], row["size"]) for row in results.rows] == [("ok", size)] * 2


def test_bench_times_an_empty_file(tally, here):
    (here / "empty").touch()
    flags = ("--input", "empty", "--letters", "--variant", "serial", "--feed", "resident")
    row = tally.bench(here / "run", *flags, problem="byte_histogram").row()
    assert (row["status"], row["dataset"], row["size"], row["bytes_per_second"]) == ("ok", "file:empty", 0, 0)
