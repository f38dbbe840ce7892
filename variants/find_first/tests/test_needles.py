"""Your own needle, from `--needle` or `--needle-file`, in `solve` and `bench --input`."""

import os
import random

import pytest

LONGEST = 64 * 2**10
TEXT = "so long, a -x --json café [a,b] a/b 'q' \\n 007\n".encode() + b"\xff\xfe\x00end long"
SOLVE = ("solve", "find_first", "text")
BENCH = ("bench", "--problem", "find_first", "--input", "text", "--variant", "memmem", "--out", "run")


@pytest.fixture(autouse=True)
def text_file(here):
    (here / "text").write_bytes(TEXT)


@pytest.fixture
def in_file(here):
    def flag(needle):
        (here / "needle").write_bytes(needle)
        return "--needle-file=needle"

    return flag


def answer(needle, text=TEXT):
    return {"offset": text.index(needle) if needle in text else None}


@pytest.mark.parametrize(
    "needle",
    [b"", b" ", b"long", b"LONG", b"-x", b"--json", "é".encode(), b"[a,b]", b"'q'", b"\\n", b"007", b"\xff"],
)
def test_a_needle_is_taken_as_it_is(tally, in_file, needle):
    assert tally(*SOLVE, "--raw", "--needle", os.fsdecode(needle), "--json").json() == answer(needle)
    assert tally(*SOLVE, in_file(needle), "--json").json() == answer(needle)


@pytest.mark.parametrize("needle", ["-x", "long", ""])
def test_a_needle_may_be_joined_to_its_flag(tally, needle):
    run = tally(*SOLVE, f"--needle={needle}", "--json")
    assert run.out.startswith("{"), "the next word was taken for the needle"
    assert run.json() == answer(needle.encode())


def test_a_typed_needle_that_a_binary_file_lacks_is_refused(tally):
    for stdin, file in ((b"", "text"), (TEXT, "-")):
        tally.rejects(
            "solve", "find_first", file, "--needle=short", stdin=stdin, saying=["--encoding", "--raw"]
        )


def test_a_needle_with_accents_that_another_encoding_lacks_is_refused(tally):
    text = "un café".encode("cp1252")
    tally.rejects("solve", "find_first", "-", "--needle=café", stdin=text, saying=["--encoding", "--raw"])
    assert tally.solve("find_first", text, "--needle=café", "--encoding=cp1252") == {"offset": 3}
    assert tally.solve("find_first", text, "--needle=tea") == {"offset": None}
    assert tally.solve("find_first", "好".encode() * 30_000, "--needle=café") == {"offset": None}


@pytest.mark.parametrize("needle", [b"\x00end", TEXT, TEXT + b"!"], ids=["zero", "the text", "longer"])
def test_a_needle_file_may_hold_any_bytes(tally, in_file, needle):
    assert tally(*SOLVE, in_file(needle), "--json").json() == answer(needle)


@pytest.mark.parametrize(
    ("needle", "line"),
    [("so", "found at byte offset 0"), ("long", "found at byte offset 3"), ("short", "not found")],
)
def test_the_plain_answer_is_one_line(tally, needle, line):
    assert tally(*SOLVE, "--raw", "--needle", needle).out == f"{line}\n"


def test_the_empty_needle_is_at_the_start_of_the_empty_text(tally):
    assert tally.solve("find_first", b"", "--needle", "") == {"offset": 0}


@pytest.mark.parametrize(("needle", "hinted"), [(b"long\n", True), (b"007\n", False), (b"short", False)])
def test_a_files_last_line_end_is_part_of_the_needle_and_a_miss_says_so(tally, in_file, needle, hinted):
    run = tally(*SOLVE, in_file(needle), "--json")
    assert run.json() == answer(needle)
    assert ("line end" in run.err) == hinted


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_needle_file_is_decoded_unless_raw(tally, in_file, encoding):
    needle = "long".encode(encoding)
    assert tally.solve("find_first", "so long".encode("utf-16"), in_file(needle)) == {"offset": 3}
    binary = b"\0so long " + needle
    tally.rejects("solve", "find_first", "-", in_file(needle), stdin=binary, saying=["--raw"])
    assert tally.solve("find_first", binary, in_file(needle), "--raw") == {"offset": 9}


def test_the_texts_encoding_is_not_the_needles(tally, in_file):
    text, flag = "un café".encode("cp1252"), "--encoding=cp1252"
    assert tally.solve("find_first", text, in_file("é".encode()), flag) == {"offset": 6}
    tally.rejects("solve", "find_first", "-", in_file(b"\xe9"), flag, stdin=text, saying=["needle in UTF-8"])


def test_the_needle_may_be_standard_input_unless_the_text_is(tally):
    assert tally(*SOLVE, "--needle-file", "-", "--json", stdin=b"end").json() == answer(b"end")
    tally.rejects("solve", "find_first", "-", "--needle-file", "-", saying=["both", "standard input"])


def test_the_longest_needle_is_found_and_its_last_byte_counts(tally, in_file):
    needle = random.Random(1).randbytes(LONGEST // 2).hex().encode()
    text = needle[:-1] + b"!" + needle
    for flag in (f"--needle={needle.decode()}", in_file(needle)):
        assert tally.solve("find_first", text, flag) == {"offset": LONGEST}


@pytest.mark.parametrize("command", [SOLVE, BENCH], ids=["solve", "bench"])
class TestRefused:
    def test_a_needle_past_64_kib(self, tally, in_file, command):
        needle = "a" * (LONGEST + 1)
        for flag in (f"--needle={needle}", in_file(needle.encode())):
            tally.rejects(*command, flag, saying=["needle", "64 KiB"])

    def test_both_needles_or_neither(self, tally, in_file, command):
        for flags in ((), ("--needle=a", in_file(b"a"))):
            tally.rejects(*command, *flags, saying=["--needle TEXT", "--needle-file FILE"])

    def test_two_needles(self, tally, command):
        tally.rejects(*command, "--needle=a", "--needle=b", saying=["--needle"])

    @pytest.mark.parametrize(("file", "cause"), [("absent", "No such file"), ("folder", "Is a directory")])
    def test_a_needle_file_that_cannot_be_read(self, tally, here, command, file, cause):
        (here / "folder").mkdir()
        tally.rejects(*command, "--needle-file", file, saying=[file, cause])
        assert not (here / "run").exists()


@pytest.mark.parametrize("flags", [(), ("--needle=a",)])
def test_a_datasets_needle_is_refused_with_a_file(tally, flags):
    tally.rejects(*BENCH, "--param", "needle=long", *flags, saying=["--param needle", "datasets"])


def test_hyperscan_refuses_some_needles_or_says_that_it_is_missing(tally, in_file):
    installed = "hyperscan" in tally.installed("find_first")
    saying = ["hyperscan", "refuses" if installed else "installed"]
    for needle in (b"", b"a" * LONGEST):
        tally.rejects(*SOLVE, in_file(needle), "--variant", "hyperscan", saying=saying)


def test_bench_skips_hyperscan_with_the_reason(tally, here):
    flags = ("--input", "text", "--needle", "", "--variant=hyperscan", "--feed=resident")
    row = tally.bench(here, *flags, problem="find_first").row()
    assert row["status"] == "skipped"
    assert ("refuses" if "hyperscan" in tally.installed("find_first") else "installed") in row["reason"]


def test_bench_records_a_needle_with_a_slash_or_bad_utf_8_and_resume_sees_all_of_it(tally, here):
    needle = os.fsdecode(b"and/or\xff" + b"a" * 100)
    flags = ("--input", "text", "--variant", "memmem", "--feed", "resident", "--needle", needle)
    results = tally.bench(here / "run", *flags, problem="find_first")
    assert results.row()["status"] == "ok"
    assert results.row()["params"]["needle"].startswith("and/or\\xFFaaa")
    assert any(word.startswith("and/or") for word in results.context["command"])
    tally.rejects(*BENCH, "--needle", needle + "b", "--resume", saying=["cannot resume"])


def test_bench_counts_bytes_up_to_the_match_keeps_no_folder_and_resumes_only_that_needle(tally, here):
    needle = b"across two windows"
    end = 2**20 + 5
    (here / "text").write_bytes(needle.rjust(end, b"a") + needle.rjust(end, b"b"))
    path = here / "private" / "needle.txt"
    path.parent.mkdir()
    path.write_bytes(needle)
    feeds = ("--feed=resident", "--feed=file_blocks")
    flags = ("--input", "text", "--variant", "memmem", "--needle-file", path, *feeds)

    results = tally.bench(here / "run", *flags, problem="find_first")
    recorded = results.path.read_text()
    assert "private" not in recorded and str(here) not in recorded
    for feed in ("resident", "file_blocks"):
        row = results.row(feed=feed)
        assert (row["status"], row["size"], row["params"]) == ("ok", 2 * end, {"needle-file": "needle.txt"})
        assert row["bytes_per_second"] == pytest.approx(end / row["real_time"] * 1e9)

    tally.bench(here / "run", *flags, "--resume", problem="find_first")
    path.write_bytes(needle.upper())
    again = ("bench", "--problem", "find_first", "--out", "run", *flags, "--resume", "--rounds=1")
    refusal = tally(*again, code=2).err
    assert results.path.read_text() == recorded
    assert "cannot resume" in refusal and "needle" in refusal
