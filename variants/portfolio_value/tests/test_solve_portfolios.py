"""`tally solve`, `bench --input` and `generate`, against sums in Python."""

import csv
import math
import random
import string
from pathlib import Path

import numpy as np
import pytest

PROBLEM = "portfolio_value"
SOLVE = ("solve", PROBLEM, "holdings.csv", "--prices", "holdings.prices.csv")
BENCH = ("--variant", "serial", "--input", "holdings.csv", "--prices", "holdings.prices.csv")

pytestmark = pytest.mark.usefixtures("here")


def write(holdings, prices="ticker,price,change\nA,2,0.5\nB,10,-1\n"):
    for name, text in (("holdings.csv", holdings), ("holdings.prices.csv", prices)):
        Path(name).write_bytes(text.encode(errors="surrogateescape"))


def only(run):
    """The value, the change and the unpriced names of the one portfolio."""
    (portfolio,) = run.json()["portfolios"]
    return pytest.approx(portfolio["value"]), pytest.approx(portfolio["change"]), portfolio["unpriced"]


def rows_of(name):
    with Path(name).open(newline="") as file:
        return list(csv.DictReader(file))


def reference():
    """The answer for the two files, when they are plain CSV."""
    quotes = {row["ticker"]: row for row in rows_of("holdings.prices.csv")}
    portfolios = {}
    for row in rows_of("holdings.csv"):
        portfolios.setdefault(row["portfolio"], []).append((float(row["weight"]), row["ticker"]))

    def total(positions, column):
        terms = [weight * float(quotes[ticker][column]) for weight, ticker in positions if ticker in quotes]
        return pytest.approx(math.fsum(terms), abs=1e-9 * sum(map(abs, terms)))

    return [
        {
            "id": name,
            "value": total(positions, "price"),
            "change": total(positions, "change"),
            "missing": sum(ticker not in quotes for _, ticker in positions),
            "unpriced": list(dict.fromkeys(ticker for _, ticker in positions if ticker not in quotes)),
        }
        for name, positions in portfolios.items()
    ]


def write_random(longest):
    """Interleaved portfolios, with names that grow to `longest` bytes and differ only near their ends."""
    draw = random.Random(longest)
    names = [
        "X" * stem + "".join(draw.choices(string.ascii_uppercase, k=2))
        for stem in range(longest - 1)
        for _ in range(20)
    ]
    priced = dict.fromkeys(name for name in names if draw.random() < 0.8)
    write(
        "portfolio,ticker,weight\n"
        + "".join(
            f"p{draw.randrange(50)},{name},{draw.uniform(-5, 5)}\n" for name in names for _ in range(9)
        ),
        "ticker,price,change\n" + "".join(f"{n},{draw.uniform(1, 900)},{draw.gauss(0, 1)}\n" for n in priced),
    )


@pytest.mark.parametrize("longest", [8, 9, 16, 17, 32])
def test_portfolios_come_in_order_of_first_appearance_with_their_sums(tally, longest):
    write_random(longest)
    assert tally(*SOLVE, "--json").json() == {"portfolios": reference()}


def test_a_table_that_threads_share_is_grouped_as_a_whole(tally):
    """Portfolios recur and keep appearing, their ids differ late, and only the last name is long."""
    draw = random.Random(1)
    ids = [f"account number {draw.randrange(1 + i // 50)}" for i in range(50_000)]
    rows = [
        f"{i},{draw.choice('ABC')},{draw.uniform(-5, 5)}\n" for i in ids for _ in range(draw.randrange(5))
    ]
    write(
        f"portfolio,ticker,weight\n{''.join(rows)}account number 0,LONGER THAN A WORD,2\n",
        "ticker,price,change\nA,2,0.5\nB,10,-1\nLONGER THAN A WORD,7,1\n",
    )
    assert tally(*SOLVE, "--json").json() == {"portfolios": reference()}


def test_every_cpu_variant_is_right(tally):
    write_random(12)
    want = {"portfolios": reference()}
    for variant in tally.installed(PROBLEM, backend="cpu"):
        assert tally(*SOLVE, "--json", "--variant", variant).json() == want, variant


@pytest.mark.gpu
def test_naming_a_device_picks_the_gpu_champion(tally):
    write_random(12)
    (champion,) = tally.variants(problem=PROBLEM, backend="cuda", champion=True)
    run = tally.with_gpu()(*SOLVE, "--json", "--device", 0)
    assert run.json() == {"portfolios": reference()}
    assert f"solved by {champion} on" in run.err


def test_names_are_trimmed_text_in_any_case(tally):
    names = ["NA", "TRUE", "0050", "50", "1E3", "1000", "ÉCU", "A B"]
    write(
        "portfolio,ticker,weight\n"
        + "".join(f'{i}," {name}\u00a0",1\n' for i, name in enumerate(["na", "True", *names[2:]])),
        "ticker,price\n" + "".join(f"{name},{i + 1}\n" for i, name in enumerate(names)),
    )
    assert [p["value"] for p in tally(*SOLVE, "--json").json()["portfolios"]] == [1, 2, 3, 4, 5, 6, 7, 8]


@pytest.mark.parametrize(("held", "priced"), [("ABCDEFGH", "ABCDEFGHI"), ("A" * 17, "A" * 16)])
def test_a_name_does_not_match_its_own_start(tally, held, priced):
    write(f"ticker,weight\nB,1\n{held},1\n", f"ticker,price\nB,3\n{priced},100\n")
    assert only(tally(*SOLVE, "--json")) == (3, 0, [held])


def test_an_empty_name_and_a_name_without_a_price_are_missing(tally):
    write("ticker,weight\n,1\nA,1\nB,1\nC,1\n", "ticker,price,change\n,7,7\nA,,\nB,,\nC,--,--\nB,2,1\n")
    run = tally(*SOLVE, "--json")
    assert run.json()["portfolios"] == [
        {"id": "", "value": 2, "change": 1, "missing": 3, "unpriced": ["A", "C"]}
    ]
    assert "left out 3 rows with no price, 1 row with no name" in run.err


def test_names_and_ids_are_equal_however_their_accents_are_typed(tally):
    rows = "Rene\u0301,NESTLE\u0301 SA,1\nRen\xe9,Herme\u0300s,1\nRen\xe9,HERM\xc8S,1\nRen\xe9,Kering,1\n"
    write("portfolio,name,shares\n" + rows, "name,price\nNestl\xe9\xa0SA,7\n")
    assert tally(*SOLVE, "--json").json()["portfolios"] == [
        {"id": "Ren\xe9", "value": 7, "change": 0, "missing": 3, "unpriced": ["Herm\xe8s", "Kering"]}
    ]


@pytest.mark.parametrize(("held", "priced"), [("Nestl\udce9", "Nestl\xe9"), ("Nestl\xe9", "Nestl\udce9")])
def test_a_name_that_fails_to_match_in_an_unknown_encoding_is_refused(tally, held, priced):
    write(f"name,shares\n{held},1\n", f"name,price\n{priced},7\n")
    tally.rejects(*SOLVE, saying=["line 2", "not UTF-8", "--encoding"])
    write(f"name,shares\n{held},1\n".replace("Nestl\xe9", "Nestl\udce9"), "\ufeffname,price\nNestl\xe9,7\n")
    assert only(tally(*SOLVE, "--json", "--encoding", "windows-1252")) == (7, 0, [])


@pytest.mark.parametrize(
    ("headings", "cells", "change"),
    [
        ("Last Price,Net Change,% Change", "202,3,1%", 30),
        ("Price $,Change (%),Change ($)", "202,1,3", 30),
        ("Purchase Price,Current Price,change", "7,202,+1%", 20),
        ("price,changePercent,52 Week Change", "202,1,7", 20),
        ("Price (EUR),Price Change %,Currency", "202,1,JPY", 20),
        ("Price,Day Chng $ (Day Change $),Price Chng $ (Price Change $)", "202,30,3", 30),
        ("Last Price,Price +/-,Change (+/-)", "202,7,3", 30),
        ("price,Price/Earnings,Exchange", "202,7,NYSE", 0),
        *((f"Price {unit}", "202", 0) for unit in ("(SEK)", "(US$)", "(Intraday)", "[per share]")),
    ],
)
def test_shares_gain_money_under_any_usual_headings(tally, headings, cells, change):
    write("ticker,shares\nA,10\n", f"ticker,{headings}\nA,{cells}\nB,{cells.replace('JPY', 'USD')}\n")
    assert only(tally(*SOLVE, "--json")) == (2020, change, [])


@pytest.mark.parametrize(
    ("heading", "cell", "change"),
    [("Units", "10", 20), ("Weighting", "0.5", 0.005), ("Part", "50%", 0.005), ("Part (%)", "50", 0.005)],
)
def test_a_named_column_holds_shares_unless_it_says_otherwise(tally, heading, cell, change):
    write(f"ticker,{heading}\nA,{cell}\n", "ticker,price,change\nA,202,1%\n")
    assert only(tally(*SOLVE, "--json", "--weight-column", heading))[1] == change


@pytest.mark.parametrize("change", ["", "--", "N/A", "unch", "inf", "-100%"])
def test_a_change_is_needed_only_for_a_name_that_is_held(tally, change):
    prices = f"ticker,price,change\nA,2,0.5\nB,10,{change}\n"
    write("ticker,shares\nA,1\nB,\n", prices)
    assert only(tally(*SOLVE, "--json")) == (2, 0.5, [])
    write("ticker,shares\nA,1\nB,1\n", prices)
    tally.rejects(*SOLVE, saying=["prices.csv, line 3, column 'change'", "'B' is held", "--change-column"])
    assert only(tally(*SOLVE, "--json", "--change-column", "")) == (12, 0, [])


def test_one_export_may_serve_as_holdings_and_as_prices(tally):
    export = (
        "Account,Symbol,Quantity,Last Price,Last Price Change,Value\n"
        "X1,CORE**,,,,$5,\nX1,A,2,$20.00,+$0.50,$40,\n"
        "X1,-,1,$7.00,$0.00,$7,\nX1,-,1,$9.00,$0.00,$9,\nX1,Pending Activity,,,-$1\n\nFigures may change.\n"
    )
    write(export, export)
    assert only(tally(*SOLVE, "--json")) == (40, 1, ["-"])


def test_names_of_two_kinds_that_never_match_are_refused(tally):
    write("Name,Shares\nAcme,1\n", "Symbol,Name,Price\nA,Acme,7\n")
    tally.rejects(*SOLVE, saying=["'Name'", "'Symbol'", "--name-column"])
    assert only(tally(*SOLVE, "--json", "--name-column", "name")) == (7, 0, [])


def test_a_price_may_be_repeated_in_another_spelling(tally):
    write("ticker,weight\nA,1\nB,1\n", 'ticker,price\nA,"1,200"\na,1200.0\nB,5\n')
    run = tally(*SOLVE, "--json")
    assert run.json()["portfolios"][0]["value"] == 1205
    assert "1 row with a repeated price" in run.err


@pytest.mark.parametrize(
    ("prices", "saying"),
    [
        ("ticker,price\nB,1\nA,1\nC,1\na,2\n", ["line 5", "'A' has two prices", "2 here and 1 on line 3"]),
        ("ticker,price,change\nA,1,0\nA,1,3\n", ["line 3", "'change'", "two changes"]),
        (" \n", ["is empty"]),
        ("ticker,price\nA,ask\n", ["line 2", "'price'", "'ask' is not a number"]),
        ("ticker,price\nB,1\nA", ["line 3", "1 field"]),
        ("ticker,price\nA,$1\nB,2\nC,€3\n", ["line 4", "both $ and €"]),
        ("ticker,Price ($)\nA,1\nC,€3\n", ["line 3", "both $ and €"]),
        ("ticker,price,Local Currency\nA,1,USD\nB,2,\nC,3,JPY\n", ["line 4", "both USD and JPY"]),
        ("ticker,price,currency\nA,1,GBP\nB,2,GBp\n", ["line 3", "both GBP and GBp"]),
        ("ticker;price;Währung\nA;1;EUR\nB;2;CHF\n", ["line 3", "both EUR and CHF"]),
        ("ticker,Price (Buy)\nA,1\n", ["'Price (Buy)'", "--price-column"]),
        ("ticker,price,Change (bps)\nA,1,5\n", ["'Change (bps)'", "--change-column"]),
        ("ticker,price,changesPercentage\nA,1,5\n", ["'changesPercentage'", "--change-column"]),
        ("ticker,Price (purchase)\nA,1\n", ["'Price (purchase)'", "--price-column"]),
        ("ticker,Last Price,Close Price\nA,1,2\n", ["'Last Price', 'Close Price'", "--price-column"]),
        ("ticker,price,Change from Open\nA,1,2\n", ["'Change from Open'", "--change-column"]),
        (f"ticker,price\n{'N' * 33},1\n", ["line 2", "'ticker'", "33 bytes", "32"]),
        ('ticker,price\n"A,1\nB",2\n', ["line 2", "'ticker'", "line end"]),
    ],
)
def test_a_bad_table_of_prices_exits_2(tally, prices, saying):
    write("ticker,weight\nA,1\n", prices)
    tally.rejects(*SOLVE, saying=["holdings.prices.csv", *saying])


def test_with_no_prices_every_position_is_missing(tally):
    write("ticker,weight\nA,1\n,2\n", "ticker,price\n")
    run = tally(*SOLVE, "--json")
    assert only(run) == (0, 0, ["A"])
    assert "2 of 2 positions have no price" in run.err


def test_ids_that_are_blank_in_some_rows_are_refused(tally):
    write("portfolio,ticker,weight\nx,A,1\n,B,1\ny,A,2\n")
    tally.rejects(*SOLVE, saying=["holdings.csv, line 3", "blank", "--portfolio-column"])
    assert only(tally(*SOLVE, "--json", "--portfolio-column", "")) == (16, 0.5, [])


def test_an_option_names_the_column_of_portfolios(tally):
    write("Account,ticker,weight\n07,A,1\n7,B,1\n")
    run = tally(*SOLVE, "--json", "--portfolio-column", "account")
    assert [(p["id"], p["value"]) for p in run.json()["portfolios"]] == [("07", 2), ("7", 10)]
    tally.rejects(*SOLVE, "--portfolio-column", "fund", saying=["'fund'", "'Account'"])


@pytest.mark.parametrize(
    "other", ["FUND", "\uff26und", "Fund.", "Fu nd", "Fu\N{NO-BREAK SPACE}nd", "Fund\N{ZERO WIDTH SPACE}"]
)
def test_ids_that_are_nearly_alike_need_an_option_to_stay_apart(tally, other):
    write(f"portfolio,ticker,weight\nx,A,1\nFund,A,1\ny,A,1\n{other},B,1\n")
    tally.rejects(*SOLVE, saying=[f"'Fund' and '{other}'", "--exact-ids"])
    assert tally(*SOLVE, "--json", "--exact-ids").json() == {"portfolios": reference()}


def test_either_file_may_be_standard_input(tally):
    write("portfolio,ticker,weight\np,A,3\n")
    piped = ("solve", PROBLEM, "holdings.csv", "--json", "--prices", "-")
    assert tally(*piped, stdin=Path("holdings.prices.csv").read_bytes()).json()["portfolios"] == reference()
    answer = tally.solve(PROBLEM, Path("holdings.csv").read_bytes(), "--prices", "holdings.prices.csv")
    assert answer["portfolios"] == reference()


@pytest.mark.parametrize(
    ("words", "saying"),
    [
        ("holdings.csv", ["--prices FILE"]),
        ("- --prices -", ["both be standard input"]),
        ("holdings.csv --prices absent.csv", ["cannot read absent.csv"]),
        ("holdings.prices.csv --prices holdings.csv", ["holdings.prices.csv", "weights"]),
        ("holdings.csv --prices holdings.prices.csv --decimal comma", ["--decimal", "'comma'"]),
        ("holdings.csv --prices holdings.prices.csv --name-column isin", ["neither", "'isin'"]),
        ("holdings.csv --prices holdings.prices.csv --price-column close", ["'close'", "'price', 'change'"]),
        ("holdings.csv --prices holdings.prices.csv --weight-column=", ["--weight-column", "heading"]),
    ],
)
def test_a_request_that_cannot_be_met_exits_2(tally, words, saying):
    write("ticker,weight\nA,1\n")
    tally.rejects("solve", PROBLEM, *words.split(), saying=saying)


@pytest.mark.parametrize("names", ["ISIN", "symbol"])
def test_options_name_the_columns_and_one_file_may_keep_its_usual_names(tally, names):
    write("ticker,isin,weight,Units\nB,A,1,3\n", f"{names},price,Close (EUR),Close (USD)\nA,1,5,7\nB,0,0,0\n")
    options = ("--name-column", "isin", "--weight-column", "units", "--price-column", "close (usd)")
    assert tally(*SOLVE, "--json", *options).json()["portfolios"][0]["value"] == 21


def test_json_keeps_every_bit_of_a_sum(tally):
    weights = [0.1 + 0.2, 1 / 3, -1.7976931348623157e308, 5e-324, 123456789012345680.0]
    rows = "".join(f"{i},A,{weight!r}\n" for i, weight in enumerate(weights))
    write("portfolio,ticker,weight\n" + rows, "ticker,price\nA,1\n")
    assert [float(p["value"]) for p in tally(*SOLVE, "--json").json()["portfolios"]] == weights


AWKWARD_IDS = 'portfolio,ticker,weight\n"a ""b"" \\",A,1\n"c\n\x1b[2J",A,1\nd\udce9,A,1\n年金,A,1\n'


def test_json_escapes_ids_and_the_table_has_no_control_character(tally):
    write(AWKWARD_IDS)
    ids = [p["id"] for p in tally(*SOLVE, "--json").json()["portfolios"]]
    assert ids == ['a "b" \\', "c\n\x1b[2J", "d\\xE9", "年金"]
    lines = tally(*SOLVE).out.splitlines()
    assert [line.split("  ")[0] for line in lines[1:]] == ['a "b" \\', "c\\x0A\\x1B[2J", "d\\xE9", "年金"]


def test_the_plain_answer_is_an_aligned_table(tally):
    write("portfolio,ticker,weight\nretirement fund,B,12345.5\nx,A,1e-7\nx,C,1\n")
    assert tally(*SOLVE).out.splitlines() == [
        "portfolio              value       change  positions  missing",
        "retirement fund  123455.0000  -12345.5000          1        0",
        "x                 2.0000e-07   5.0000e-08          2        1",
    ]


@pytest.mark.parametrize("flags", [(), ("--json",)])
@pytest.mark.parametrize("rows", ["big,B,1e308\n", "big,B,1e308\nbig,B,-1e308\n", "big,A,8e307\n" * 2])
def test_a_sum_that_overflows_exits_2_and_prints_nothing(tally, rows, flags):
    write("portfolio,ticker,weight\nsmall,A,1\n" + rows)
    tally.rejects(*SOLVE, *flags, saying=["value of portfolio 'big' overflows"])


@pytest.mark.parametrize(("held", "priced", "width"), [(8, 8, 8), (9, 1, 16), (1, 16, 16), (9, 17, 32)])
def test_bench_pads_names_to_hold_the_longest_of_both_files(tally, held, priced, width):
    write(f"ticker,weight\nB,1\n{'A' * held},2\n", f"ticker,price\n{'A' * priced},1\n")
    size = 2 * (width + 8) + 2 * 8  # two positions and two offsets
    assert f"/{size}/resident/" in tally("bench", "--problem", PROBLEM, *BENCH, "--dry-run").out


def test_bench_records_the_names_of_both_files(tally, here):
    write("ticker,weight\nB,1\n")
    words = (*BENCH[:-1], here / BENCH[-1], "--feed", "resident")
    row = tally.bench(here / "run", *words, problem=PROBLEM).row()
    assert (row["status"], row["dataset"]) == ("ok", "file:holdings.csv")
    assert row["params"] == {"prices": "holdings.prices.csv"}


def generate(out, dataset="uniform"):
    return ("generate", PROBLEM, f"--dataset={dataset}", "--size=32KiB", "--param=names=300", "--out", out)


@pytest.mark.parametrize("dataset", ["uniform", "zipf", "misses", "long_names"])
def test_a_generated_dataset_is_two_tables_that_solve_reads(tally, dataset):
    assert "holdings.prices.csv" in tally(*generate("holdings.csv", dataset)).err
    assert len(rows_of("holdings.prices.csv")) == 300
    want = reference()
    assert [p["id"] for p in want] == [str(n + 1) for n in range(len(want))]
    assert any(p["missing"] for p in want) == (dataset == "misses")
    run = tally(*SOLVE, "--json")
    assert run.json() == {"portfolios": want}
    assert run.warnings == []


@pytest.mark.parametrize("dataset", ["misses", "long_names"])
def test_generated_arrays_hold_the_tables_and_their_answer(tally, dataset):
    tally(*generate("holdings.csv", dataset))
    tally(*generate("fund.arrays", dataset))
    with Path("fund.arrays").open("rb") as file:
        known, quotes, names, weights, offsets, totals, magnitudes = (np.load(file) for _ in range(7))
        assert file.read() == b""

    def spelled(rows):
        return [row.tobytes().rstrip(b"\0").decode() for row in rows]

    prices = [
        (row["ticker"], [float(row["price"]), float(row["change"])]) for row in rows_of("holdings.prices.csv")
    ]
    assert list(zip(spelled(known), quotes.tolist(), strict=True)) == prices
    owners = np.repeat(np.arange(1, len(offsets)), np.diff(offsets))
    holdings = [
        (int(row["portfolio"]), row["ticker"], float(row["weight"])) for row in rows_of("holdings.csv")
    ]
    assert list(zip(owners, spelled(names), weights, strict=True)) == holdings
    held = totals[np.diff(offsets) > 0].tolist()
    assert held == [[one["value"], one["change"], one["missing"]] for one in reference()]
    assert magnitudes[:, 0] == pytest.approx(totals[:, 0])  # no price or weight is negative
    assert (magnitudes[:, 1] >= abs(totals[:, 1]) * (1 - 1e-12)).all()


def test_generating_to_standard_output_writes_only_the_holdings_and_says_so(tally, here):
    run = tally(*generate("-"))
    assert "only the holdings" in run.warnings[0]
    assert list(here.iterdir()) == []
    tally(*generate("holdings.csv"))
    Path("holdings.csv").write_text("old")
    tally(*generate("holdings.csv"))  # the same prices are already there, which is no error
    assert run.raw == Path("holdings.csv").read_bytes()


def test_a_file_where_the_prices_would_go_is_never_replaced(tally):
    write("old holdings", "old prices")
    tally.rejects(*generate("holdings.csv"), saying=["holdings.prices.csv", "--out"])
    assert Path("holdings.csv").read_text() == "old holdings"
    assert Path("holdings.prices.csv").read_text() == "old prices"
