"""Tables that could be misread give the right samples, or say what was assumed."""

import pytest


def solve(tally, text, *flags):
    return tally("solve", "linear_binning", "-", "--bins", 5, "--json", *flags, stdin=text.encode())


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        ("Wert\n1,5\n2,25\n", ["--column", 1]),
        ("1.5,7\n2.25,8\n", ["--column", 1]),
        ("# sampled at 50% duty\n1.5\n2.25\n", []),
        ("id,95% CI\n7,1.5\n3,2.25\n", ["--column", "95% CI"]),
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
    ],
)
def test_the_samples_are_the_authors(tally, text, flags):
    assert solve(tally, text, *flags).json() == {"bins": [0, 0.5, 1.25, 0.25, 0], "rejected": 0}


@pytest.mark.parametrize("column", ["a", "b"])
@pytest.mark.parametrize("rows", [2, 200_000])
def test_an_empty_row_does_not_cut_a_longer_column_short(tally, column, rows):
    above, below = "a,b\n1,2\n2,4\n", "3,\n" * rows
    gapped = solve(tally, f"{above},\n{below}", "--column", column)
    assert gapped.json() == solve(tally, above + below, "--column", column).json()
    assert not gapped.warnings


def test_a_column_of_percentages_is_announced(tally):
    assert "column 'share (%)' is divided by 100" in solve(tally, "share (%)\n50\n").err


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("time value\n1 101.5\n2 102.5\n", "if they are columns"),
        ("id,v\n1,1.5 kg\n2,2.5 kg\n3,7 kg\n", "like row numbers"),
        ("country,2023\nA,1.5\nB,3.5\n", "'2023' is read as a sample"),
        ("country,2023\nA,1200\nB,800\n", "looks like a year"),
        ("2023\n1.5\n2\n", "looks like a year"),
        ("group,7\nA,1.5\nB,3.5\n", "no other is a whole number"),
        ("k,v\na,1\nb,3\n,\n,4\n", "',4' has too few cells filled"),
        ("k,v\na,1\nb,3\nTotal,4\nAverage,2\n", "'Average,2' is read like any other row"),
        ("k,v\na,1\nb,3\nTotal (2 items),4\n", "is read like any other row"),
        ("k,v\na,1\nb", "'b' has too few cells"),
    ],
)
def test_a_doubt_gets_a_warning(tally, text, doubt):
    (warning,) = solve(tally, text, "--range", "auto").warnings
    assert doubt in warning


@pytest.mark.parametrize(
    ("content", "saying"),
    [
        (b"id,v\n1,<0.5\n2,<0.5\n3,0.7\n", ["several columns", "'id'", "'v'"]),
        (b"ref,amount\nINV;1001,10\nINV;1002,20\n", ["line 1", "'ref,amount' may be the header"]),
        (b"Report,\n,\ntags,v\n1;2;x,1.5\n1;y,2.25\n", ["line 3", "'tags,v' may be the header"]),
        (b"Probe 7, May\na;1,5\nb;2,25\nVersion 1,5\n", ["line 1", "may be the header"]),
        (b"[0.5, 1.5, 2.5]\n", ["JSON", "one a line"]),
        (b'{"v": [0.5, 1.5, 2.5]}', ["JSON"]),
        (b"v\n1\xa0234,5\n2,5\n", ["line 2", "not UTF-8"]),
        (b"k;v\na;1,5 \x80\nb;2,5\n", ["line 2", "not UTF-8"]),
    ],
)
def test_a_refusal_names_the_real_cause(tally, content, saying):
    tally.rejects("solve", "linear_binning", "-", stdin=content, saying=saying)
