"""Files of samples give the same answer however they are saved."""

import bz2
import codecs
import gzip
import lzma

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
    "gzip": gzip.compress(TEXT.encode()),
    "xz of UTF-16": lzma.compress(TEXT.encode("utf-16")),
    "bzip2": bz2.compress(TEXT.encode()),
    "decimal commas": b"0,25\n3\n1,5\n",
    "decimal commas under a header": b"Wert\n0,25\n3,0\n1,5\n",
    "decimal commas in quotes": b'"0,25"\n"3,0"\n"1,5"\n',
    "currency": b"$0.25\n$3\n$1.50\n",
    "a header in another script": f"温度1\n{TEXT}".encode(),
    "titles": f"2024 survey\nExported May 5, 2024\n\nvalue\n{TEXT}".encode(),
    "a quoted empty row under a title": f'Report\n""\nvalue\n{TEXT}'.encode(),
    "sep line": f"sep=,\nvalue\n{TEXT}".encode(),
    "comments": f"# probe 7\n# value\n{TEXT}".encode(),
    "footer": f"{TEXT}\nSource: our probe, 2024\nEnd\n".encode(),
    "every line ends in a separator": f"value\n{TEXT}".replace("\n", ";\n").encode(),
    "among text": b"site,value,note\na,0.25,\nb,3,dry\nc,1.5,\n",
    "among text, with no header": b"a,0.25\nb,3\nc,1.5\n",
    "beside dates": b"day\tvalue\n2024-01-01\t0.25\n2024-01-02\t3\n2024-01-03\t1.5\n",
    "beside names": b"ticker,value\nA,0.25\n0700.HK,3\nB,1.5\n",
    "beside row numbers": b",value\n0,0.25\n1,3\n2,1.5\n",
    "a spreadsheet's export": b"Probe 7;\r\n;\r\nOrt;Wert\r\na;0,25\r\nb;3\r\nc;1,5\r\n;\r\nEnde;\r\n",
}


def solve(tally, *words, **options):
    grid = () if "--range" in words else ("--range", 0, 3)
    return tally("solve", "linear_binning", "--bins", 4, "--json", *grid, *words, **options)


def assert_weights(run, rejected=0):
    assert (run.json()["bins"], run.json()["rejected"]) == (WEIGHTS, rejected)


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_text_gives_one_answer_however_it_is_saved(tally, spelling):
    assert_weights(solve(tally, "-", stdin=SPELLINGS[spelling]))


@pytest.mark.parametrize(
    ("words", "content"),
    [
        ("a.csv", SPELLINGS["xz of UTF-16"]),
        ("a.f32", RAW),
        ("A.F32", RAW),
        ("a.bin --format f32", RAW),
        ("a.f32 --format text", TEXT.encode()),
        ("a.f32.gz", gzip.compress(RAW)),
    ],
    ids=["text", "f32", "capitals", "forced raw", "forced text", "packed"],
)
def test_the_name_or_format_says_whether_a_file_is_raw(tally, here, words, content):
    (here / words.split()[0]).write_bytes(content)
    assert_weights(solve(tally, *words.split()))


def test_a_long_raw_stream_is_read_to_its_end(tally):
    answer = solve(tally, "-", "--format", "f32", stdin=RAW * 300_000).json()
    assert answer["bins"] == [300_000 * weight for weight in WEIGHTS]


@pytest.mark.parametrize("missing", ["NA", "n/a", "#N/A", "NaN", "null", '""', "--", "***", ".", "\u2014"])
def test_a_missing_value_is_rejected_and_is_no_header(tally, missing):
    assert_weights(solve(tally, "-", stdin=f"{missing}\n{TEXT}{missing}\n".encode()), rejected=2)


@pytest.mark.parametrize(
    "table",
    [
        "site,v\na,\nb,NA\nc,0.25\nd,3\ne,1.5\nf,-inf\n",
        "2024-01-01;\n2024-01-02;0,25\n2024-01-03;3\n2024-01-04;1,5\n2024-01-05;nan%\n2024-01-06;1,5e999\n",
        'v\n""\n0.25\n3\n1.5\n\nNA\n\ninf\n',
    ],
)
def test_gaps_at_either_end_of_a_table_are_rejected_and_are_no_title_or_footer(tally, table):
    assert_weights(solve(tally, "-", stdin=table.encode()), rejected=3)


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ("id,Depth (m)\n1,0.25\n2,3\n3,1.5\n", ["--column", "depth"]),
        ("id,depth\n1,0.25\n2,3\n3,1.5\n", ["--column", 2]),
        ("2,0.25\n2,3\n3,1.5\n", ["--column", 2]),
        ("0,25;7\n3;8\n1,5;9\n", ["--column", 1]),
        ("0,25\n3,0\n1,5\n", ["--decimal", ","]),
        ("site,2019,2020\na,9,0.25\nb,9,3\nc,9,1.5\n", ["--column", 2020]),
        ("title\nvalue\n0,25\n3\n1,5\n", ["--column", "value"]),
        (f"25th centile\n{TEXT}", ["--column", "25th centile"]),
        ("Wert, mm\n0,25\n3,0\n1,5\n", ["--column", "wert, mm"]),
        ("v\n\nid,v\n1,0.25\n2,3\n3,1.5\n", ["--column", "v"]),
        ("Station;12\n\nid;v\n1;0,25\n2;3\n3;1,5\n", ["--column", "v"]),
        ('id,v\n1,"$250"\n2,"$3,000.00"\n3,"$1,500"\n', ["--column", "v", "--range", 0, 3000]),
    ],
)
def test_options_choose_the_column_and_the_mark(tally, table, words):
    assert_weights(solve(tally, "-", *words, stdin=table.encode()))


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        ("Wert\n1,5\n2,25\n", ["--column", 1]),
        ("Wert\r\r\n1,5\r\r\n2,25\r\r\n", []),
        ("1.5,7\n2.25,8\n", ["--column", 1]),
        ("# sampled at 50% duty\n1.5\n2.25\n", []),
        ("id,95% CI\n7,1.5\n3,2.25\n", ["--column", "95% CI"]),
        ("# accurate to 5%\n1.5\n2.25\n", []),
        ("Q1%\n150\n225\n", []),
        (",0\n0,1.5\n1,2.25\n", []),
        (",0,1\n0,4,1.5\n1,4,2.25\n", ["--column", 1]),
        ("country,2023\nA,1.5\nB,2.25\n", ["--column", 2023]),
        ('score,answers\n1.5,"1;3;5"\n2.25,"2;4;6"\n', []),
        ('"1;3;5",1.5\n"2;4;6",2.25\n', []),
        ('score;answers\n1,5;"1\t3\t5"\n2,25;"2\t4\t6"\n', []),
        ("score,answers\n1.5,1;3;5\n2.25,2;4\n", ["--column", "score"]),
        ("ref,amount\nINV;1001,1.5\nINV;1002,2.25\n", ["--column", "amount"]),
        ("Probe 7, May\na;1,5\nb;2,25\n", ["--decimal", ","]),
        ("Probe 7, May\n\na;1,5\nb;2,25\n", []),
        ("Probe 7, May\nOrt;Wert\na;1,5\nb;2,25\n", []),
        ("tags,v\na;b,1.5\n1;2,2.25\n", ["--column", "v"]),
        ("Ort;Wert, mm\na;1,5\nb;2,25\n", []),
        ("Exported,2024,\n,,\nname,note,v\na,x,1.5\nb,y,2.25\n", []),
        ("[time],v\n[12:00],1.5\n[12:01],2.25\n", []),
        ("# v is speed\n# t v w\n0 1.5 7\n1 2.25 8\n", ["--column", 2]),
    ],
)
def test_a_table_that_could_be_split_in_two_ways_is_split_in_the_right_one(tally, text, flags):
    answer = tally.solve("linear_binning", text.encode(), "--bins", 5, "--range", 0, 4, *flags)
    assert (answer["bins"], answer["rejected"]) == ([0, 0.5, 1.25, 0.25, 0], 0)


@pytest.mark.parametrize("column", ["a", "b"])
@pytest.mark.parametrize("rows", [2, 200_000])
def test_an_empty_row_does_not_cut_a_longer_column_short(tally, column, rows):
    above, below = b"a,b\n1,2\n2,4\n", b"3,\n" * rows
    run = solve(tally, "-", "--column", column, stdin=above + b",\n" + below)
    assert run.json() == solve(tally, "-", "--column", column, stdin=above + below).json()
    assert not run.warnings


@pytest.mark.parametrize("values", [(1, 2, 3), (1, 0, 0, 1), (2, -4, 1, 3, 2), (0.1, 0.2, 0.3, 0.5)])
@pytest.mark.parametrize("row", ["a,{},", "7,{},windy"])
def test_a_last_sample_may_be_the_sum_of_few_signed_or_coarse_ones(tally, values, row):
    table = "\n".join(["k,v,note", *map(row.format, values)])
    answer = tally.solve("linear_binning", table.encode(), "--column", "v")
    assert sum(answer["bins"]) == pytest.approx(len(values))


@pytest.mark.parametrize(
    ("spelling", "saying"),
    [
        ("titles", "samples from 'value'; read 3 rows, and left out 2 title rows"),
        ("percent header", "column 'share (%)' is divided by 100"),
        (
            "footer",
            "no header; read 3 rows, and left out 1 empty row, 2 rows of notes or other tables from line 5",
        ),
    ],
)
def test_standard_error_names_the_column_and_counts_the_rows_left_out(tally, spelling, saying):
    assert saying in solve(tally, "-", stdin=SPELLINGS[spelling]).err


def test_a_table_is_read_in_the_named_encoding(tally):
    table = f"Höhe\n{TEXT}".encode("cp1252")
    tally.rejects("solve", "linear_binning", "-", "--column", "höhe", stdin=table, saying=["--encoding"])
    run = solve(tally, "-", "--column", "HO\u0308HE", "--encoding", "windows-1252", stdin=table)
    assert_weights(run)


def test_a_long_table_settles_its_mark_by_its_last_row(tally):
    table = b"site;v\n" + b"a;1.500\n" * 400_000 + b"b;0,0\n"
    assert solve(tally, "-", "--range", 0, 4500, stdin=table).json()["bins"] == [1, 400_000, 0, 0]


@pytest.mark.parametrize("name", ["empty.txt", "empty.f32"])
def test_an_empty_file_is_valid(tally, here, name):
    (here / name).touch()
    assert solve(tally, name).json() == {"bins": [0] * 4, "rejected": 0, "range": [0, 3]}


@pytest.mark.parametrize("problem", ["linear_binning", "grid_binning"])
@pytest.mark.parametrize("column", ["depth", 1])
@pytest.mark.parametrize("blank", [b"", b" \r\n\n", codecs.BOM_UTF8, gzip.compress(b"")], ids=range(4))
def test_an_empty_table_has_no_column_to_name(tally, problem, column, blank):
    tally.rejects("solve", problem, "-", "--column", column, stdin=blank, saying=["is empty", f"'{column}'"])


@pytest.mark.parametrize(
    ("name", "saying"),
    [
        ("word.txt", ["line 3", "'three'"]),
        ("cut.gz", ["cut short"]),
        ("cut.f32", ["11 bytes", "4-byte"]),
        ("absent.f32", ["No such file"]),
        ("folder", ["Is a directory"]),
        ("/dev/zero", ["line 1", "not text"]),
    ],
)
def test_a_bad_file_is_named_with_the_cause_and_nothing_is_written(tally, here, name, saying):
    (here / "word.txt").write_text("1\n2\nthree\n")
    (here / "cut.gz").write_bytes(SPELLINGS["gzip"][:-6])
    (here / "cut.f32").write_bytes(RAW[:-1])
    (here / "folder").mkdir()
    tally.rejects("solve", "linear_binning", name, saying=[name, *saying])
    tally.rejects("bench", "--problem", "linear_binning", "--input", name, saying=[name, *saying])
    assert len(list(here.iterdir())) == 4
