"""A table of samples that could be misread is refused, with the cause or the option that settles it."""

import codecs

import numpy as np
import pytest

SOLVE = ("solve", "linear_binning", "-")

# The table, what its refusal says, the options that settle it, and then its smallest and largest sample.
DOUBTS = [
    ("1 200\n2 350\n", ["'1 200'", "--decimal", "--column"], "--column 2", [200, 350]),
    ("1 200\n2 350\n", ["'1 200'"], "--column 1", [1, 2]),
    ("Sales\n1 200\n2 350\n", ["'1 200'"], "--decimal ,", [1200, 2350]),
    ("Sales\n1 200\n2 350\n", ["'1 200'"], "--column sales", [1200, 2350]),
    ("time value\n1 101.5\n2 102.5\n", ["'time', 'value'"], "--column value", [101.5, 102.5]),
    ("1,5 2,5\n3,5 4,5\n", ["--decimal"], "--decimal , --column 2", [2.5, 4.5]),
    ("mass\n1.5 kg\n300 g\n", ["units", "--column"], "--column 1", [1.5, 300]),
    ("id,v\n7,1.5 kg\n2,2.5 kg\n", ["'id', 'v'"], "--column id", [2, 7]),
    ("id,v\n1,low\n2,high\n3,low\n", ["row numbers"], "--column id", [1, 3]),
    ("country,2023\nA,1200\nB,800\n", ["'2023'", "--column"], "--column 2023", [800, 1200]),
    ("country,2023\nA,5\n", ["'2023'"], "--first-row header", [5, 5]),
    ("2023\n1.5\n2\n", ["'2023'", "--first-row"], "--first-row data", [1.5, 2023]),
    ("group,2\nA,2.5\nB,3.5\n", ["'2'", "--first-row"], "--first-row header", [2.5, 3.5]),
    ("0\n\nv\n1\n2\n", ["longer table"], "--column v", [1, 2]),
    ("k,v\na,1\nb,3\nTotal Wine,9\n", ["line 4", "does not add up", "--last-row"], "--last-row data", [1, 9]),
    ("k,v\na,1\nb,3\nTotal,5\n", ["'Total,5'", "--last-row"], "--last-row total", [1, 3]),
    ("k,v\na,1\nb,3\nTotal,4\nAverage,3\n", ["line 4", "--last-row"], "--last-row total", [1, 3]),
    ("k,v\na,1\nb,2\nc,5\nWorld,8\n", ["'World,8' may be"], "--last-row total", [1, 5]),
    ("k,v\na,1\nb,4\nAll,3.25\n", ["'All,3.25'", "--last-row"], "--last-row total", [1, 4]),
    ("k,v\na,4\nb,5\nTotal,9\nRows,2\n", ["line 4", "statistic"], "--last-row total", [4, 5]),
    ("k,v\na,4\nb,5\nc,6\nMedian,5\nMean,5\n", ["line 5", "statistic"], "--last-row total", [4, 6]),
    ("k,j,v\na,x,4\nb,x,6\nSpec,Min,0\nSpec,Max,9\n", ["line 4", "statistic"], "--last-row total", [4, 6]),
    (
        "k,v\nA,2\nA,3\nA Product,6\nB,4\nB Product,4\nGrand Product,24\n",
        ["line 7", "subtotal"],
        "--last-row total",
        [2, 4],
    ),
    ("k,v\na,4\nb,6\nGrand Count,2\nTotal,12\n", ["line 4", "statistic"], "--last-row total", [4, 6]),
    ("k,v\na,4\nb,6\nMax,6\n", ["'Max,6' may be"], "--last-row data", [4, 6]),
    ("k,v\na,4\nb,6\ncount,2\nmin,4\nQ2,5\nmax,6\n", ["line 4", "statistic"], "--last-row total", [4, 6]),
    (
        "k,v\na,10\nb,20\nSum,31\nc,5\nd,7\nSum,12\nTotal,43\n",
        ["line 4", "subtotal"],
        "--last-row total",
        [5, 20],
    ),
    ("k,v\nTotal,101\na,33\nb,33\nc,34\n", ["line 2", "does not add up"], "--last-row total", [33, 34]),
    (
        "k,v\nEast,30\na,10\nb,20\nWest,5\nc,5\nTotal,35\n",
        ["line 7", "does not add up"],
        "--last-row data",
        [5, 35],
    ),
    ("0\n" + "1.5\n2.0\n" * 4, ["'0'", "--first-row"], "--first-row header", [1.5, 2]),
    ("0\n" + "1.5\n2.0\n" * 4, ["'0'", "--first-row"], "--first-row data", [0, 2]),
    ("key,0\na,5\nb,7\n", ["'0'", "--first-row"], "--first-row header", [5, 7]),
    ("v;k\n1.200;a\n350;b\n", ["'1.200'", "--decimal"], "--decimal ,", [350, 1200]),
    ("Umsatz\n1.200 €\n2.300 €\n", ["'1.200 €'", "--decimal"], "--decimal ,", [1200, 2300]),
    ("k\tv\na\t1.200\nb\t950\n", ["'1.200'", "--decimal"], "--decimal ,", [950, 1200]),
    ("k,v\na,1.5\nb,4\n\nSource: ONS, 2024\n", ["line 5", "note"], "--last-row total", [1.5, 4]),
    ("k,v\na,12\nb,17\nc,20\n\nRecords:,3\n", ["line 6", "note"], "--last-row total", [12, 20]),
    ("k,v\nA,10\nB,-3\nC,25\nD,8\nWorld,40\n", ["line 6", "total"], "--last-row total", [-3, 25]),
    ("id | a | v\n1 | 5 | 1\n2 | 6 | 9\n", ["'id', 'a', 'v'"], "--column 3", [1, 9]),
    ("Key,Value\nLat,45\nLon,3\n\nday,t\na,7\nb,8\nc,9\n", ["longer table"], "--column t", [7, 9]),
    ("Lat,45\nLon,3\n\nday,t\na,7\nb,8\nc,9\n", ["longer table"], "--column t", [7, 9]),
    ("k,v\na,1\nb,2\n\nk,v,w\na,b,7\na,b,8\na,b,9\n", ["another follows"], "--column v", [1, 2]),
]


@pytest.mark.parametrize(("text", "saying", "flags", "extremes"), DOUBTS)
def test_a_doubt_is_refused_until_an_option_settles_it(tally, text, saying, flags, extremes):
    tally.rejects(*SOLVE, stdin=text.encode(), saying=saying)
    assert tally.solve("linear_binning", text.encode(), *flags.split())["range"] == extremes


@pytest.mark.parametrize(
    ("table", "column", "saying"),
    [
        (b"age,0,5,10,15\nA,7,9,4,1\nB,8,2,3,3\n", 3, ["'5'", "--first-row"]),
        (b"k,25%,50%\na,1,2\nb,4,5\n", 2, ["'25%'", "--first-row"]),
        (b",8,16\na,10,25\nb,12,22\n", 3, ["'16'", "--first-row"]),
        (
            b"    city      v\nNew York    1.5\n   Paris 1250.5\nSan Jose    4.0\n",
            "v",
            ["line 3", "two spaces"],
        ),
        (b"k,v,w\na,1,7\nNew York,2\nb,3,8\n", "w", ["line 3", "2 fields"]),
        (b"# v is speed\n# t v w\n0 1 7\n1 5 8\n", "v", ["lines 1 and 2", "--column"]),
        (b"a,b\n7,5\n3,6\nTotal,Total\n10,11\n", "b", ["line 4", "--last-row"]),
        (b"a,b\n7,1\n8,2\n,3\n", "b", ["line 4", "total", "--last-row"]),
        (b"k,v,w\na,1,7\nc,tbd,late\nb,3,8\n", "v", ["line 3", "'tbd' is not a number", "empty row"]),
        (b"day;v\n1.2;1.200\n24.12;350\n", "v", ["'1.200'", "--decimal"]),
        (b"       x    y\n0    1.5    2\n..   ...  ...\n99   2.5    3\n", "x", ["line 3", "not printed"]),
        (b"       x   n\n0    1.5   1\n..   ... ..\n99   2.5   1\n", "x", ["line 3", "not printed"]),
        (b"k;v\na;R$ 12,50\nb;R$ 3,00\n", "v", ["'R$ 12,50'", "currency"]),
        (b"            mpg cyl\nMazda RX4  21.0   6\nValiant    18.1   6\n", "mpg", ["number the column"]),
        (b"x,y\n1,2\n", "z", ["'z'", "'x', 'y'"]),
        (b"x,y\n1,2\n", 3, ["no column 3", "'x', 'y'"]),
        (b"x,y\n1,2\n", " ", ["--column takes"]),
    ],
)
def test_a_named_column_that_is_absent_or_doubtful_is_refused(tally, table, column, saying):
    tally.rejects(*SOLVE, "--column", column, stdin=table, saying=saying)


def test_row_numbers_beside_an_empty_last_column_need_a_heading_or_a_column_s_number(tally):
    rows = b"1\t5\t20\t\n2\t7\t30\t\n3\t6\t25\t\n"
    tally.rejects(*SOLVE, "--column", "y", stdin=b"x\ty\tz\n" + rows, saying=["line 1", "tab", "--column"])
    for header, column, extremes in [
        (b"\tx\ty\tz\n", "y", [20, 30]),
        (b"x\ty\tz\t\n", "y", [5, 7]),
        (b"x\ty\tz\n", 3, [20, 30]),
    ]:
        assert tally.solve("linear_binning", header + rows, "--column", column)["range"] == extremes


def test_a_heading_s_comma_does_not_split_numbers_that_have_a_decimal_comma(tally):
    table, flags = b"Mass, kg\n12,5\n7,75\n", ("--decimal", ",", "--column")
    tally.rejects(*SOLVE, *flags, "Mass", stdin=table, saying=["whole heading"])
    assert tally.solve("linear_binning", table, *flags, "Mass, kg")["range"] == [7.75, 12.5]


BAD_TABLES = [
    (b"x\r\n\r\n1\r\n2x\r\n", ["line 4", "'2x'"]),
    (b"1\r2\r#DIV/0!\r", ["line 3", "'#DIV/0!'"]),
    (b"1.5.2\n1\n", ["line 1", "'1.5.2'"]),
    (b"O.5\n1\n", ["line 1", "'O.5'"]),
    (b"about 0.5\n1\n", ["line 1", "'about 0.5'", "--column"]),
    (b"v\n1.2S\n3\n", ["line 2, column 'v'", "'1.2S'"]),
    (b"1\n2\n\n3x\n", ["line 4", "'3x'"]),
    (b"a,1.2S\nb,3\nc,4\n", ["line 1, column 2", "'1.2S'"]),
    (b"5\na;1\nb;2\nc;3\n", ["line 1", "1 field"]),
    (b"title\nprobe 7\n1\n", ["line 2", "'probe 7'", "--column"]),
    (b"1,2\n3,4\n", ["line 1", "'1,2'", "--decimal", "--column"]),
    (b"x,y\n1,2\n", ["several columns", "'x', 'y'", "--column"]),
    (b'"x","y"\n"1","2"\n', ["'x', 'y'"]),
    (b"site;x;y\na;1,5;2\n", ["numbers: 'x', 'y'"]),
    (b"1\t2\n", ["no header", "1, 2", "--column"]),
    (b"x,y\n" + b"1,\n" * 900 + b"1,2\n", ["'x', 'y'"]),
    (b"x,y\na,b\n", ["no column of numbers", "'x', 'y'"]),
    (b"1.0 2.0\n3.0 4.0\n", ["1, 2", "--column"]),
    (b"x\n1,234\n", ["line 2", "'1,234'", "--decimal"]),
    (b"x\n0,5\n0.5\n", ["'0,5' on line 2", "'0.5' on line 3"]),
    (b"1\n\x1b[2J\xff\n", ["line 2", r"\x1B[2J\xFF"]),
    (codecs.BOM_UTF16_LE + b"1\x002", ["UTF-16"]),
    ("1\n2\n".encode("utf-16-le"), ["not text", "--encoding"]),
    (np.ones(3, "<f4").tobytes(), ["not text", "--format f32"]),
    (np.full(1024, 100.2, "<f4").tobytes(), ["not text", "--format f32"]),
    (b"id,v\n1,<0.5\n2,<0.5\n3,0.7\n", ["several columns", "'id'", "'v'"]),
    (b"ref,amount\nINV;1001,10\nINV;1002,20\n", ["line 1", "'ref,amount' may be the header"]),
    (b"Report,\n,\ntags,v\n1;2;x,1.5\n1;y,2.25\n", ["line 3", "'tags,v' may be the header"]),
    (b"Probe 7, May\na;1,5\nb;2,25\nVersion 1,5\n", ["line 1", "may be the header"]),
    (b"[0.5, 1.5, 2.5]\n", ["JSON", "one a line"]),
    (b'{"v": [0.5, 1.5, 2.5]}', ["JSON"]),
    (b"v\n1\xa0234,5\n2,5\n", ["not UTF-8", "--encoding"]),
    (b"k,v\na,1\nLump sum,4\nSum,5\nc,2\nSum,2\nTotal,7\n", ["line 4", "subtotal"]),
    (b"k,v\na,1\nb", ["line 3", "'b' has 1 field"]),
    (b"k,v,w\na,1,x\nNew York,2\n", ["line 3", "2 fields"]),
    (b"k,v\na,$1\nb,\xc2\xa32\n", ["line 3", "both $ and \u00a3"]),
    (b"k,v\r\r\na,1\r\r\nb,oops\r\r\nc,2\r\r\n", ["'oops' is not a number"]),
    (b"k,v\na,oops\nb,1\nc,2\n", ["line 2", "'oops' is not a number"]),
    (b"k   w   v\na   x   1\nb       2\nc   y   3\n", ["line 3", "2 fields", "NA"]),
    (b"k;v\na;1,5 \x80\nb;2,5\n", ["line 2", "not UTF-8"]),
]


@pytest.mark.parametrize(("table", "saying"), BAD_TABLES, ids=lambda value: repr(value)[:40])
def test_a_refusal_names_the_line_and_the_cause(tally, table, saying):
    tally.rejects(*SOLVE, stdin=table, saying=["standard input", *saying])
