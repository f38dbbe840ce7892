"""Made-up tables in the shapes that agencies, instruments and programs write. Each holds 1.5, 4 and 2.25."""

import math
import statistics

import pytest

# The table, the values of --column that find its samples ("" for none), and how many gaps it has.
EXPORTS = {
    "years as headings": (
        '"Source","Indicators",\n\n"Updated","2025-03-04",\n\n"Country","Code","1960","1961",\n'
        '"A","a","1.5","7",\n"B, The","b","","7",\n"C","c","4","7",\n"D","d","2.25","",\n',
        ["1960", "3"],
        1,
    ),
    "years over whole numbers": ("id,2019,2020\n7,300,1.5\n8,500,4\n9,700,2.25\n", ["2020", "3"], 0),
    "dates as headings": ("Place,1/22/20,1/23/20\nA,1.5,7\nB,4,7\nC,2.25,7\n", ["1/22/20", "2"], 0),
    "quarters as headings": ("Place,2020Q1,2020Q2\nA,1.5,7\nB,4,7\nC,2.25,7\n", ["2020q1", "2"], 0),
    "a point for a gap": (
        "DATE,DGS10\n2025-01-01,.\n2025-01-02,1.5\n2025-01-03,4\n2025-01-06,2.25\n",
        ["", "2"],
        1,
    ),
    "comments over columns": (
        "# ---------\n# RECORD, since 1971\n#\n#     decimal   mean\n#\n"
        " 1971   1971.70   1.50\n 1971   1971.79   4.00\n 1972   1971.87   2.25\n",
        ["3"],
        0,
    ),
    "a header in a comment": ("# made 2024 1 5\n# x y\n0 1.5\n1 4\n# 2 9\n3 2.25\n", ["y", "2"], 0),
    "a header and units in comments": (
        "#YY  MM WVHT  PRES\n#yr  mo    m   hPa\n"
        "2025 01  1.5  1020\n2025 01  4.0  1021\n2025 02 2.25  1019\n",
        ["wvht", "3"],
        0,
    ),
    "comments saved by a spreadsheet": ('"# Site, 7",\n# 12,13\nk,v\na,1.5\nb,4\nc,2.25\n', ["", "v"], 0),
    "no header, and a gap first": ("a,n/a\nb,1.5\nc,4\nd,2.25\n", ["", "2"], 1),
    "a comma in the title": (
        "Anomalies, May\nUnits: C\nYear,Value\n1880,1.5\n1881,4\n1882,2.25\n",
        ["value", "2"],
        0,
    ),
    "aligned by tabs": ("name\t\tv\na\t\t1.5\nlong_name\t4\nb\t\t2.25\n", ["", "v"], 0),
    "codes that may be numbers": ("a,b,c,v\nA7,B2,C1,1.5\n17,22,5,4\n19,23,6,2.25\n", ["v"], 0),
    "a unit of 1": ("t,x,y\ns,1,m\n0,1.5,6\n1,4,8\n2,2.25,8\n", ["x", "2"], 0),
    "a table under another comment": ("# a,b\n7,1.5\n8,4\n9,2.25\n\n# c,d\n50,60\n", ["b", "2"], 0),
    "one column, padded": ("Source,us\nUpdated,May\n,\nv,\n--,\n1.5,\n4,\n2.25,\n", ["", "v", "1"], 1),
    "a title and no header": (
        "Survey 2024\n\n,2025-01-01\n1.5,2025-01-02\n4,2025-01-03\n2.25,2025-01-04\n",
        ["", "1"],
        1,
    ),
    "a commented heading over commas": ("# by hand\n# v\n1,5\n4,0\n2,25\n", ["", "v", "1"], 0),
    "aligned, with text last": ("v     site\n1.5   a\n4     b\n2.25  c\n", ["", "v"], 0),
    "a number in a comment": ("# run 1\n1.5 7\n4 8\n2.25 9\n", ["1"], 0),
    "a rating called average": ("k,v,rating\na,1.5,good\nb,4,poor\nc,2.25,average\n", ["", "v"], 0),
    "a banner": ("########\n# Probe 7\n########\n1.5\n4\n2.25\n", ["", "1"], 0),
    "data that starts with #": ("#ff0000,1.5\n#12,4\n#tag,2.25\n", ["", "2"], 0),
    "a header that comes again": (
        "   GLOBAL INDEX in 0.01 degrees\n   base period: 1951-1980\n\nYear   Jan   J-D\n1880   -18   1.5\n"
        "1881   -19  ****\n\nYear   Jan   J-D\n1882    16     4\n1883   -29  2.25\nYear   Jan   J-D\n\n"
        "Divide by 100 to get changes in degrees.\nExample      --      Table Value :      40\n",
        ["J-D", "3"],
        1,
    ),
    "aligned, with spaces in cells": (
        "Station name   Mean temp\n------------   ---------\nNew York             1.5\n"
        "Paris                  4\nRio de Janeiro      2.25\n",
        ["", "mean temp", "2"],
        0,
    ),
    "quoted between spaces": ('"site" "v"\n"New York" 1.5\n"b" 4\n"c" NA\n"d" 2.25\n', ["", "v"], 1),
    "a logger": (
        '"TOA5","1001","LG100","1001"\n"TIMESTAMP","RECORD","Wind","AirT"\n"TS","RN","m/s","C"\n"","","Smp","Avg"\n'
        '"2025-03-04 10:00",1,0.5,1.5\n"2025-03-04 10:01",2,0.5,"NAN"\n"2025-03-04 10:02",3,1,4\n'
        '"2025-03-04 10:03",4,1,2.25\n',
        ["AirT", "4"],
        1,
    ),
    "a unit that is a number": (
        "time,lat,temp,salt\nUTC,degrees_north,degree_C,1e-3\n2025-01-01T00:00:00Z,45,7,1.5\n"
        "2025-01-02T00:00:00Z,45,7,4\n2025-01-03T00:00:00Z,45,7,2.25\n",
        ["salt", "4"],
        0,
    ),
    "column formats": (
        "# Data for 1 site\n#\nagency\tsite\tday\tflow\n5s\t15s\t20d\t14n\nGS\t0164\t2025-01-01\t1.5\n"
        "GS\t0164\t2025-01-02\t4\nGS\t0164\t2025-01-03\t2.25\n",
        ["flow", "4"],
        0,
    ),
    "units in brackets": ("site,v\n(name),[1/s]\na,1.5\nb,4\nc,2.25\n", ["", "v"], 0),
    "one column with a unit": ("depth\nm\n1.5\n4\n2.25\n", ["", "depth"], 0),
    "percent as a unit": ("k,share\n,%\na,150\nb,400\nc,225\n", ["", "share"], 0),
    "a small table above": (
        "latitude,longitude,zone\n52.5,13.4,GMT\n\ntime,temperature (°C)\n2025-01-01T00:00,1.5\n"
        "2025-01-01T01:00,4\n2025-01-01T02:00,2.25\n",
        ["", "temperature", "2"],
        0,
    ),
    "settings above": ("Station,12\nLatitude,45.3\n\nday,v\nMon,1.5\nTue,4\nWed,2.25\n", ["v"], 0),
    "a wider table below": ("k,v\na,1.5\nb,4\nc,2.25\n\nSummary\nk,n,v\nall,3,9\n", ["", "v", "2"], 0),
    "a table as wide below": ("k,v\na,1.5\nb,4\nc,2.25\n\nsite,age\nx,90\n", ["", "v", "2"], 0),
    "a table directly below": ("t,v\n7,1.5\n8,4\n9,2.25\nn,age\n1,90\n", ["v", "2"], 0),
    "a padded table below": ("k,w,v\na,x,1.5\nb,x,4\nc,x,2.25\n,,\nsite,age,\nx,90,\n", ["v"], 0),
    "a later year below": ("k,2021\na,1.5\nb,4\nc,2.25\nk,2022\na,50\n", ["2021"], 0),
    "a repeated header of years": ("2021,2022\n1.5,7\n4,8\n2021,2022\n2.25,9\n", ["2021"], 0),
    "years under merged cells": ("k,v,w\n,2022,2023\na,1.5,7\nb,4,7\nc,2.25,7\n", ["v", "2"], 0),
    "years under a repeated heading": (",v,v\nyear,2022,2023\na,1.5,7\nb,4,7\nc,2.25,7\n", ["2"], 0),
    "years below": ("k,u,v\na,7,1.5\nb,7,4\nc,7,2.25\n\nk,2019,2020\na,50,60\n", ["v", "3"], 0),
    "a wider table of years directly below": ("k,v\na,1.5\nb,4\nc,2.25\nk,2019,2020\na,7,8\n", ["v"], 0),
    "a table below, with its header set apart": ("k,v\na,1.5\nb,4\nc,2.25\n\nx,y,z\n\n7,8,9\n", ["v"], 0),
    "units, and much text below": (
        "k,v\n,kg\na,1.5\nb,4\nc,2.25\n\nid,note\n" + "x,dry\n" * 40,
        ["", "v"],
        0,
    ),
    "a table below one column": ("v\n1.5\n4\n2.25\n\nx,y\n7.5,8.5\n", ["", "v"], 0),
    "files joined": ("Run 1\nk,v\n,mm\na,1.5\nb,4\nRun 2\nk,v\n,mm\nc,2.25\n", ["", "v"], 0),
    "a total and a mean": ("k,v\na,1.5\nb,4\nc,2.25\nTotal (3 items),7.75\nAverage,2.58\n", ["", "v"], 0),
    "a total in another language": (
        "Wert;Ort\n1,5;a\n4;b\n2,25;c\n;\n7,75;Summe\n\nStand: Mai\n",
        ["", "1"],
        0,
    ),
    "a total with a footnote": ("k,v\na,1.5\nb,4\nc,2.25\nTotal\u00b9,7.75\n", ["", "v"], 0),
    "a total labelled among the samples": ("v,w\n1.5,7\n4,2\n2.25,3\nSum,12\n", ["v", "1"], 0),
    "a total with no label": ("k,v\na,1.5\nb,4\nc,2.25\n,7.75\n", ["", "v"], 0),
    "a total first": ("k,v\nTotal,7.75\na,1.5\nb,4\nc,2.25\n", ["", "v"], 0),
    "subtotals": ("k,v\na,1.5\na,4\na Total,5.5\nb,2.25\nb Total,2.25\nGrand Total,7.75\n", ["", "v"], 0),
    "nested subtotals": (
        "k,j,v\nA,a,1.5\n,a Total,1.5\nA,b,4\n,b Total,4\nA Total,,5.5\nB,c,2.25\n,c Total,2.25\n"
        "B Total,,2.25\nGrand Total,,7.75\n",
        ["", "v"],
        0,
    ),
    "subtotals alone": ("k,v\na,1.5\nb,4\nSum,5.5\nc,2.25\nSum,2.25\n", ["", "v"], 0),
    "subtotals above": (
        "y,sex,v\n2020,Total,5.5\n2020,M,1.5\n2020,F,4\n2021,Total,2.25\n2021,F,2.25\n",
        ["v"],
        0,
    ),
    "a sum and a mean for each group": (
        "k,v\na,1.5\nb,4\nSum,5.5\nMean,2.75\nc,2.25\nSum,2.25\nMean,2.25\nTotal,7.75\n",
        ["v"],
        0,
    ),
    "a margin of means": ("k,v\na,1.5\nb,4\nc,2.25\nAll,2.5833333333333335\n", ["", "v"], 0),
    "a margin of sums": ("k,j,v\na,x,1.5\na,y,4\nb,x,2.25\nAll,,7.75\n", ["", "v"], 0),
    "a footer of statistics": ("k,v\na,1.5\nb,4\nc,2.25\nn,3\nMean,2.58\nStd. Dev.,1.28\n", ["", "v"], 0),
    "a total and a count": ("k,v\na,1.5\nb,4\nSum,5.5\nc,2.25\nSum,2.25\nTotal,7.75\nCount,3\n", ["v"], 0),
    "extremes in a later column": ("k,j,v\na,x,1.5\nb,x,4\nc,x,2.25\nMay,Min,1.5\nMay,Max,4\n", ["v"], 0),
    "extremes after their numbers": ("v,k\n1.5,\n4,\n2.25,\n1.5,Min\n4,Max\n", ["", "v"], 0),
    "a ticker like a margin": ("k,v\nIBM,1.5\nKO,4\nALL,2.25\n", ["v"], 0),
    "ratings before other text": ("r,k,v\naverage,a,1.5\ngood,b,4\naverage,c,2.25\n", ["v"], 0),
    "a code with # among numbers": ("id,v\n1001,1.5\n#S002,4\n1003,2.25\n", ["v"], 0),
    "a code with # among codes": ("id,v\n1A,1.5\n#S002,4\n2B,2.25\n", ["", "v"], 0),
    "a series with labels": (",0\na,1.5\nb,4\nc,2.25\n", ["", "2"], 0),
    "a sorted series": (",0\n2,1.5\n0,2.25\n1,4.0\n", ["", "2"], 0),
    "counts in German": ("k;v\nO;1,5\nO;4\nO Anzahl;2\nW;2,25\nW Anzahl;1\nGesamtanzahl;3\n", ["", "v"], 0),
    "a group of gaps": ("k,v\na,1.5\nb,4\nSum,5.5\nx,\nSum,0\nc,2.25\nSum,2.25\nTotal,7.75\n", ["v"], 1),
    "a total and a lump sum": ("k,v\na,1.5\nLump sum,4\nc,2.25\nTotal,7.75\n", ["v"], 0),
    "a person last": ("k,v\nAnn,1.5\nBo,4\nMax,2.25\n", ["v"], 0),
    "ratings as the only text": ("v,rating\n1.5,average\n4,good\n2.25,average\n", ["v"], 0),
    "a unit like a statistic": ("v,unit\n1.5,h\n4,s\n2.25,min\n", ["v"], 0),
    "ids that mostly start with #": ("order,v\n#1001,1.5\n1002,4\n#1003,2.25\n", ["v"], 0),
    "an invoice": ("k,v\na,1.5\nb,4\nSubtotal,5.5\nTax,2.25\nTotal,7.75\n", ["", "v"], 0),
    "a name like a total": ("k,v\na,1.5\nTotal Wine,4\nc,2.25\n", ["", "v"], 0),
    "a name like a statistic": ("k,v\nAnn,1.5\nBo,4\nMax,2.25\nTotal,7.75\n", ["", "v"], 0),
    "rows commented out": ("t,v\n#1,100\n7,1.5\n8,4\n##2,100\n9,2.25\n", ["v", "2"], 0),
    "a date commented out": (
        "day,v\n2025-01-01,1.5\n#2025-01-02,100\n2025-01-03,4\n2025-01-04,2.25\n",
        ["", "v"],
        0,
    ),
    "a table with a shared heading below": ("k,v,w\na,1.5,7\nb,4,7\nc,2.25,7\nk,n,age\na,1,90\n", ["v"], 0),
    "a category called total": ("sex,v\nTotal,1.5\nTotal,4\nTotal,2.25\n", ["", "v"], 0),
    "a database's listing": ("k,v\na,1.5\nb,4\nc,2.25\n(3 rows)", ["", "v"], 0),
    "as many spaces in headings as in cells": (
        "Max wind  v     w  Site\n7         1.5   9  New York\n8         4     9  San Jose\n"
        "6         2.25  9  Le Mans\n",
        ["v"],
        0,
    ),
    "a date and a time": (
        "day time  v  w\n1/5/25 10:00  1.5  7\n1/5/25 11:00  4  7\n1/5/25 12:00  2.25  7\n",
        ["v", "3"],
        0,
    ),
    "headings that differ in case": ("MM,mm\n1,1.5\n1,4\n2,2.25\n", ["mm"], 0),
    "a German pivot table": ("Ort;Wert\na;1,5\nb;4\nc;2,25\nGesamtergebnis;7,75\n", ["", "2"], 0),
    "R's write.table": ('"v" "w"\n"Mazda RX4" 1.5 6\n"b" 4 4\n"c" NA 6\n"d" 2.25 8\n', ["v"], 1),
    "a printed data frame": ("      v    w\n0  1.50  2.0\n1  4.00  NaN\n2  2.25  4.0\n", ["v"], 0),
    "a code after # and a space": ("id,v\nS001,1.5\n# S002,4\nS003,2.25\n", ["", "v"], 0),
    "a code after # and a space first": ("id,v\n# S001,1.5\nS002,4\nS003,2.25\n", ["", "v"], 0),
    "a mean of all ages": ("age,v\n0-17,1.5\n18-64,4\n65+,2.25\nAll ages,2.58\n", ["", "v"], 0),
    "a weighted mean of all ages": ("age,v\nAll ages,3.1\n0-17,1.5\n18-64,4\n65+,2.25\n", ["", "v"], 0),
    "a mean with an unknown label": ("k,v\na,1.5\nb,4\nc,2.25\nWorld,2.58\n", ["", "v"], 0),
    "a sum with an unknown label first": ("k,v\nWorld,7.75\na,1.5\nb,4\nc,2.25\n", ["", "v"], 0),
    "products above, with no grand one": ("k,v\nA Product,6\nA,1.5\nA,4\nB Product,2.25\nB,2.25\n", ["v"], 0),
    "from a chat": ("```csv\nv\n1.5\n4\n2.25\n```\n", ["", "v"], 0),
    "sums above, with no grand one": ("k,v\nTotal East,5.5\na,1.5\nb,4\nTotal West,2.25\nc,2.25\n", ["v"], 0),
    "one setting above": ("Year,2024\n\nday,v\nMon,1.5\nTue,4\nWed,2.25\n", ["", "v", "2"], 0),
    "thousands for units": ("k,v,w\n,$000,£'000\na,1.5,7\nb,4,8\nc,2.25,9\n", ["v", "2"], 0),
    "thousands for one unit": ("k,v\n,€000\na,1.5\nb,4\nc,2.25\n", ["", "v"], 0),
    "numbered columns": ("k,v,w\n(1),(2),(3)\na,1.5,7\nb,4,8\nc,2.25,9\n", ["v", "2"], 0),
    "a total in Polish": ("k,v\na,1.5\nb,4\nc,2.25\nRazem,7.75\n", ["", "v"], 0),
    "a total above many notes": ("k,v\na,1.5\nb,4\nc,2.25\nTotal,7.75\n" + "A note,\n" * 20, ["", "v"], 20),
    "a typed sum above a note": ("k,v\na,1.5\nb,4\nc,2.25\n,7.75\nSource: survey,\n", ["v"], 1),
    "two statistics above notes": (
        "k,v\na,1.5\nb,4\nc,2.25\nTotal,7.75\nMean,2.58\n" + "A note,\n" * 15,
        ["v"],
        15,
    ),
    "Python's gaps": ("v\n1.5\n<NA>\n4\nNone\n2.25\n", ["", "v"], 2),
    "pandas' print in two blocks": (
        "   t     v  \\\n0  7   1.5   \n1  8   4.0   \n2  9  2.25   \n\n   w\n0  9\n1  8\n2  7\n",
        ["v"],
        0,
    ),
    "thousands in brackets": ("k,v\n,(000)\na,1.5\nb,4\nc,2.25\n", ["", "v"], 0),
    "a second table headed by a year": (
        "k,v\na,1.5\nb,4\nc,2.25\n\nTable 2\nk,2020\na,500\nb,600\n",
        ["v"],
        0,
    ),
    "psql": (" v\n------\n 1.5\n 4\n 2.25\n(3 rows)\n", ["v"], 1),
    "names that only resemble a total": ("k,v\na,1.5\n\u03c3,4\nTater tot,2.25\n", ["", "v"], 0),
    "a total with a sigma": ("k,v\na,1.5\nb,4\nc,2.25\nΣ,7.75\n", ["", "v"], 0),
    "a dash for a unit": ("k,v\n,-\na,1.5\nb,4\nc,2.25\n", ["", "v"], 0),
    "a header that comes again after one row": ("k,v\na,1.5\n\nk,v\nb,4\nc,2.25\n", ["", "v"], 0),
}


# The exports that are refused without an option.
OPTIONS = {
    "--hash-rows comments": ["a header in a comment", "rows commented out", "a date commented out"],
    "--hash-rows data": [
        "a code with # among numbers",
        "a code with # among codes",
        "ids that mostly start with #",
        "a code after # and a space",
        "a code after # and a space first",
    ],
    "--last-row total": [
        "subtotals",
        "nested subtotals",
        "subtotals alone",
        "subtotals above",
        "a sum and a mean for each group",
        "a footer of statistics",
        "a total and a count",
        "counts in German",
        "a group of gaps",
        "an invoice",
        "a weighted mean of all ages",
        "a mean with an unknown label",
        "a sum with an unknown label first",
        "products above, with no grand one",
        "sums above, with no grand one",
    ],
}


def settled(tally, text, flags, option):
    """The answer with `option`, if there is one. A refusal must ask for it."""
    if option:
        tally.rejects("solve", "linear_binning", "-", *flags, stdin=text.encode(), saying=["line ", option])
    return tally.solve("linear_binning", text.encode(), *flags, *option.split())


@pytest.mark.parametrize("export", EXPORTS)
def test_an_export_gives_its_samples(tally, export):
    text, columns, gaps = EXPORTS[export]
    option = next((option for option, names in OPTIONS.items() if export in names), "")
    for column, line_end in [*((column, "\n") for column in columns), (columns[0], "\r\n")]:
        flags = ["--column", column] if column else []
        answer = settled(tally, text.replace("\n", line_end), ["--bins", 3, *flags], option)
        assert answer == {"bins": pytest.approx([1.4, 0.6, 1]), "rejected": gaps, "range": [1.5, 4]}, column


@pytest.mark.parametrize("above", [False, True])
@pytest.mark.parametrize(("groups", "rows"), [(2, 1500), (20_000, 9)])
def test_subtotals_are_left_out_of_a_long_table(tally, groups, rows, above):
    samples = [1 + i % 7 for i in range(rows)]
    group = [f"item,{sample}" for sample in samples] + [f"Subtotal,{sum(samples)}"]
    lines = group * groups + [f"Grand total,{groups * sum(samples)}"]
    text = "\n".join(["k,v", *(reversed(lines) if above else lines)])
    answer = settled(tally, text, ["--bins", 7], "--last-row total")
    assert answer["range"] == [1, 7]
    assert answer["bins"] == pytest.approx([groups * samples.count(sample) for sample in range(1, 8)])


EXCEL_SUBTOTALS = {
    "Total": sum,
    "Count": len,
    "Average": statistics.mean,
    "Max": max,
    "Min": min,
    "Product": lambda samples: math.prod(samples[:50]),  # a longer one would overflow
    "StdDev": statistics.stdev,
    "Varp": statistics.pvariance,
}


@pytest.mark.parametrize("above", [False, True])
@pytest.mark.parametrize("rows", [3, 600])
@pytest.mark.parametrize("name", EXCEL_SUBTOTALS)
def test_each_kind_of_excel_subtotal_is_left_out(tally, name, rows, above):
    def summary(group, samples):
        return f"{group} {name},,{EXCEL_SUBTOTALS[name](samples):.10g}"

    samples = [1 + i * i % 7 for i in range(3 * rows)]
    lines = []
    for i, region in enumerate(["East", "North", "West"]):
        group = samples[i * rows : (i + 1) * rows]
        lines += [*(f"{region},Ann,{sample}" for sample in group), summary(region, group)]
    lines.append(summary("Grand", samples))
    text = "\n".join(["region,seller,v", *(reversed(lines) if above else lines)])
    answer = settled(tally, text, ["--bins", 5, "--range", 1, 5], "--last-row total")
    assert answer["rejected"] == 0
    assert answer["bins"] == pytest.approx([samples.count(sample) for sample in range(1, 6)])


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("k,v\nAnn,4\nBo,2\nMax,4\nCy,1\n", 4),
        ("k,v\nAnn,4\nBo,2\nMax,4\nTotal,10\n", 3),
        (",v\n,1950\n,70\n,12\n", 3),
        ("word,count\nthe,9000\nword,1950\nof,7\n", 3),
        ("k,v\na,4\nb,6\nMin,4\nMax,6\nMean,5\n", 2),
        (",0\n0,5\n1,7\n", 2),
        ("0\n1.5\n3\n", 3),
        ("0\n1\n2\n", 3),
    ],
)
def test_a_chance_match_does_not_change_what_a_row_is(tally, text, count):
    assert sum(tally.solve("linear_binning", text.encode())["bins"]) == pytest.approx(count)
