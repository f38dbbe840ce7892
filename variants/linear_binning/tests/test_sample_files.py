"""Reading users' files: raw float32, and text with one number a line."""

import codecs
import io

import numpy as np
import pytest

TEXT = "0.25\n3\n1.5\n"
RAW = np.array([0.25, 3, 1.5], "<f4").tobytes()
WEIGHTS = [0.75, 0.75, 0.5, 1]

SPELLINGS = {
    "plain": TEXT.encode(),
    "no last line end": TEXT.strip().encode(),
    "CRLF": TEXT.replace("\n", "\r\n").encode(),
    "CR": TEXT.replace("\n", "\r").encode(),
    "blank lines": b"\n0.25\n\n \t\n3\n1.5\n\n",
    "padding": b"  0.25\n3\t\n 1.5 \n",
    "quotes": b'"0.25"\n"3"\n" 1.5 "\n',
    "notations": b".25\n+3.\n15E-1\n",
    "header": f"value\n{TEXT}".encode(),
    "header with a digit": f"PM2.5 (µg/m³)\n{TEXT}".encode(),
    "quoted header with a comma": f'"depth, m"\n{TEXT}'.encode(),
    "percent cells": b"25%\n300 %\n1.5\n",
    "percent header": b"share (%)\n25\n300%\n150\n",
    "UTF-8 mark": codecs.BOM_UTF8 + TEXT.encode(),
    "UTF-16 LE": codecs.BOM_UTF16_LE + f"höhe\n{TEXT}".replace("\n", "\r\n").encode("utf-16-le"),
    "UTF-16 BE": codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
}


def npy():
    file = io.BytesIO()
    np.save(file, np.zeros(4, "<f4"))
    return file.getvalue()


BAD_FILES = {
    "word": ("a.txt", b"1\n2\nthree\n", ["line 3", "'three'"]),
    "lines count blanks and CRLF": ("a.txt", b"x\r\n\r\n1\r\n2x\r\n", ["line 4", "'2x'"]),
    "lines count CR": ("a.txt", b"1\r2\r#DIV/0!\r", ["line 3", "'#DIV/0!'"]),
    "typo on line 1": ("a.txt", b"1.5.2\n1\n", ["line 1", "'1.5.2'"]),
    "currency on line 1": ("a.txt", b"$5\n1\n", ["line 1", "'$5'"]),
    "second header": ("a.txt", b"title\nvalue\n1\n", ["line 2", "'value'"]),
    "commas": ("a.csv", b"1,2\n3,4\n", ["line 1", "one column"]),
    "commas under a header": ("a.csv", b"x,y\n1,2\n", ["line 1", "one column"]),
    "quoted columns": ("a.csv", b'"x","y"\n"1","2"\n', ["line 1", "one column"]),
    "semicolons": ("a.csv", b"x;y\n1;2\n", ["line 1", "one column"]),
    "tabs": ("a.tsv", b"1\t2\n", ["line 1", "one column"]),
    "spaces, as numpy.savetxt writes": ("a.txt", b"1.0 2.0\n3.0 4.0\n", ["line 1", "one column"]),
    "decimal comma": ("a.csv", b"x\n1,5\n", ["line 2", "'1,5'", "decimal point"]),
    "thousands": ("a.csv", b'1\n"1,234.5"\n', ["line 2", "thousands"]),
    "control characters": ("a.txt", b"1\n\x1b[2J\xff\n", ["line 2", r"\x1B[2J\xFF"]),
    "cut UTF-16": ("a.txt", codecs.BOM_UTF16_LE + b"1\x002", ["UTF-16"]),
    "unmarked UTF-16": ("a.txt", TEXT.encode("utf-16-le"), ["not text"]),
    "raw under another name": ("a.bin", RAW, ["not text", "--format f32"]),
    "raw with no zero byte": ("a.bin", np.full(1024, 100.2, "<f4").tobytes(), ["not text", "--format f32"]),
    "cut raw": ("a.f32", RAW[:-1], ["11 bytes", "4-byte"]),
    "NumPy": ("a.npy", npy(), ["NumPy", "tofile"]),
    "NumPy named as raw": ("a.f32", npy(), ["NumPy", "tofile"]),
}


def solve(tally, *words, **options):
    return tally("solve", "linear_binning", "--bins", 4, "--json", *words, **options)


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_text_gives_one_answer_however_it_is_saved(tally, here, spelling):
    (here / "samples.csv").write_bytes(SPELLINGS[spelling])
    assert solve(tally, "samples.csv").json() == {"bins": WEIGHTS, "rejected": 0}
    assert solve(tally, "-", stdin=SPELLINGS[spelling]).json() == {"bins": WEIGHTS, "rejected": 0}


@pytest.mark.parametrize(
    ("words", "content"),
    [("a.f32", RAW), ("A.F32", RAW), ("a.bin --format f32", RAW), ("a.f32 --format text", TEXT.encode())],
    ids=["f32", "capitals", "forced raw", "forced text"],
)
def test_the_name_or_format_says_whether_a_file_is_raw(tally, here, words, content):
    (here / words.split()[0]).write_bytes(content)
    assert solve(tally, *words.split()).json() == {"bins": WEIGHTS, "rejected": 0}


def test_a_long_raw_stream_is_read_to_its_end(tally):
    answer = solve(tally, "-", "--format", "f32", stdin=RAW * 300_000).json()
    assert answer == {"bins": [300_000 * weight for weight in WEIGHTS], "rejected": 0}


@pytest.mark.parametrize("missing", ["NA", "n/a", "#N/A", "NaN", "null", '""'])
def test_a_missing_value_is_rejected_and_is_no_header(tally, missing):
    answer = solve(tally, "-", stdin=f"{missing}\n{TEXT}{missing}\n".encode()).json()
    assert answer == {"bins": WEIGHTS, "rejected": 2}


def test_a_line_taken_as_the_header_is_reported(tally):
    assert "line 1, 'value', as the header" in solve(tally, "-", stdin=SPELLINGS["header"]).err


@pytest.mark.parametrize("name", ["empty.txt", "empty.f32"])
def test_an_empty_file_is_valid(tally, here, name):
    (here / name).touch()
    assert solve(tally, name).json() == {"bins": [0] * 4, "rejected": 0}


@pytest.mark.parametrize("fault", BAD_FILES)
def test_a_bad_file_is_named_with_the_line_and_the_cause(tally, here, fault):
    name, content, saying = BAD_FILES[fault]
    (here / name).write_bytes(content)
    tally.rejects("solve", "linear_binning", name, saying=[name, *saying])
    tally.rejects("bench", "--problem", "linear_binning", "--input", name, saying=[name, *saying])
    assert [path.name for path in here.iterdir()] == [name]


@pytest.mark.parametrize(("name", "cause"), [("absent.f32", "No such file"), ("folder", "Is a directory")])
def test_a_file_that_cannot_be_read_is_named(tally, here, name, cause):
    (here / "folder").mkdir()
    tally.rejects("solve", "linear_binning", name, saying=[name, cause])
    tally.rejects("bench", "--problem", "linear_binning", "--input", name, saying=[name, cause])


def test_a_fault_in_a_pipe_names_standard_input(tally):
    tally.rejects("solve", "linear_binning", "-", stdin=b"1\nx\n", saying=["standard input, line 2"])
