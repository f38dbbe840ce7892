"""The forms that users' tables take. Every price is 1, so that a value shows how a weight was read."""

import csv
import gzip
import io
import random
from pathlib import Path

import pytest

SOLVE = ("solve", "portfolio_value", "mine.csv", "--prices", "prices.csv", "--json")
PLAIN = "portfolio,ticker,weight\nx,A,1.5\ny,B,-20\nx,B,3\n"
PLAIN_VALUES = {"x": 4.5, "y": -20}

pytestmark = pytest.mark.usefixtures("here")


def write(table, prices="ticker,price\nA,1\nB,1\n"):
    Path("mine.csv").write_bytes(table if isinstance(table, bytes) else table.encode())
    Path("prices.csv").write_text(prices)


def values(run):
    portfolios = run.json()["portfolios"]
    assert not any(p["missing"] for p in portfolios)
    return {p["id"]: p["value"] for p in portfolios}


def column(cells, heading="weight", other=""):
    """A portfolio for each cell."""
    return f"portfolio;ticker;{heading};other\n" + "".join(
        f"{i};A;{c};{other}\n" for i, c in enumerate(cells)
    )


FORMS = {
    "semicolons": PLAIN.replace(",", ";"),
    "tabs": PLAIN.replace(",", "\t"),
    "decimal commas": PLAIN.replace(",", ";").replace(".", ","),
    "CR LF": PLAIN.replace("\n", "\r\n"),
    "CR": PLAIN.replace("\n", "\r"),
    "no last line end": PLAIN.rstrip(),
    "marked UTF-8": PLAIN.encode("utf-8-sig"),
    "UTF-16 LE": ("\ufeff" + PLAIN).encode("utf-16-le"),
    "UTF-16 BE": ("\ufeff" + PLAIN).encode("utf-16-be"),
    "Latin-1 title": ("Dépôt\n" + PLAIN).encode("latin-1"),
    "spaces": PLAIN.replace(",", " , "),
    "spaces around quotes": PLAIN.replace(",A,", ', "A" ,'),
    "text as a formula": PLAIN.replace(",A,", ',="A",'),
    "sep line": "sep=;\n" + PLAIN.replace(",", ";"),
    "titles": '"Best" fund; all classes\nName,Growth\n"As of,1 May\n,,\n' + PLAIN,
    "empty rows": PLAIN.replace("\n", "\n\n \n,,\n"),
    "footer": PLAIN + '\n"Prices, in dollars,\nmay fall."\nSource,us\n',
    "padded footer": PLAIN + ",,\nPrices may fall.,,\nOr rise.,,\n",
    "every line ends in a separator": PLAIN.replace("\n", ",\n"),
    "only the header does": PLAIN.replace("weight", "weight,"),
    "only the rows do": PLAIN.replace("\n", ",\n").replace("weight,", "weight"),
    "an index column": ",portfolio,ticker,weight\n0,x,A,1.5\n1,y,B,-20\n2,x,B,3\n",
    "other order": "weight,ticker,portfolio\n1.5,A,x\n-20,B,y\n3,B,x\n",
    "case and units": PLAIN.replace("portfolio,ticker,weight", 'PORTFOLIO, Symbol [NYSE],"Shares\n(long)"'),
    "commented header": "# " + PLAIN,
    "comments": "# name and weight of 3 rows\n" + PLAIN + "# sold A, 7\n",
    "spaces for separators": PLAIN.replace(",", " "),
    "aligned": "Name and weight\nportfolio  ticker  weight  long name\n---------  ------  ------  ---------\n"
    "x          A          1.5  A b c\ny          B          -20  B\nx          B            3  B\n",
    "units": PLAIN.replace("weight\n", "weight\n,,lots\n"),
    "two files joined": '"portfolio",ticker,weight\nx,A,1.5\n'
    '\ufeff"portfolio",ticker,weight\ny,B,-20\nx,B,3\n',
    "sections": PLAIN.replace("y,B", "Bonds, foreign\ny,B"),
    "trades below": PLAIN + "date,portfolio,ticker,weight\n2025-01-02,x,A,7\n",
    "a table as wide below": PLAIN + "\naccount,ticker,dividend\nx,A,7\n",
    "a table as wide directly below": PLAIN + "portfolio,ticker,dividend\nx,A,7\n",
    "a table of text below": PLAIN + "\nticker,sector\nA,mining\n",
    "a table between": PLAIN.replace("x,B", "\nday,fee\nA,7\n\nportfolio,ticker,weight\nx,B"),
    "a total": PLAIN + ",Total,-15.5\n",
    "a margin": PLAIN + "All,,-15.5\n",
    "a total under the ids": PLAIN + "Grand total,,-15.5\n",
    "a total with no label": PLAIN + ",,-15.5\n",
    "gzip": gzip.compress(PLAIN.encode()),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_table_reads_the_same_in_every_form(tally, form):
    write(FORMS[form])
    run = tally(*SOLVE)
    assert values(run) == PLAIN_VALUES
    assert run.warnings == []


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_whatever_the_csv_module_writes_is_read_back(tally, separator, quoting):
    draw = random.Random(1)

    def noise():
        return "".join(draw.choices(',;\t"\r\n a=', k=draw.randrange(6)))

    want = {f"{i}{noise()}.": i for i in range(500)}
    text = io.StringIO()
    rows = [("note", "portfolio", "ticker", "weight"), *((noise(), key, "A", n) for key, n in want.items())]
    csv.writer(text, delimiter=separator, quoting=quoting).writerows(rows)
    write(text.getvalue())
    assert values(tally(*SOLVE)) == want


@pytest.mark.parametrize(
    ("table", "value"),
    [
        ("name,symbol,shares,weight\nAcme,A,7,2\n", 7),
        ("Fund Ticker,Name,Holding Ticker,Weight,Shares Held\nB,Acme,A,7,2\n", 2),
        ("tickerSymbol,Shares Outstanding,Portfolio Value,weight_pct\nA,7,7,200\n", 2),
        ("Ticker,Number of Shares,Shares\nA,7,2\n", 2),
        ("name,quantity\nA,1.234\n", 1.234),  # between commas, a point marks decimals
        ("ticker,% of shares,weight\nA,7,2\n", 2),
        ("Symbol  Avg Cost  Shares  Value  Name\nA       150       10      2000   Acme Inc\n", 10),
        ("ticker,Weight (%),Weight\nA,7,2\n", 2),
        ("ticker,Portfolio %,weight\nA,7,2\n", 2),
        ("ticker,weight change,weights,shares\nA,7,7,2\n", 2),
    ],
)
def test_the_best_header_is_taken(tally, table, value):
    write(table)
    assert values(tally(*SOLVE)) == {"": value}


@pytest.mark.parametrize(
    "heading", ["changepct", "pChange", "percentchange", "Veränderung in Prozent", "+/- %"]
)
def test_a_change_is_a_percentage_however_its_heading_says_so(tally, heading):
    write("ticker,shares\nA,10\n", f"ticker,price,{heading}\nA,202,1\n")
    flags = () if "+" in heading else ("--change-column", heading)
    assert tally(*SOLVE, *flags).json()["portfolios"][0]["change"] == pytest.approx(20)


def test_standard_error_names_the_columns_and_counts_the_rows_left_out(tally):
    write("Fund\nMay\n\nSymbol,Weight (%)\nA,1\n\nB,2\nCash,\nSmall print\nMore\n")
    assert tally(*SOLVE).err.splitlines()[:3] == [
        "prices.csv: names from 'ticker', prices from 'price', no column of changes; "
        "read 2 rows, and left out no rows",
        "mine.csv: column 'Weight (%)' is divided by 100",
        "mine.csv: names from 'Symbol', weights from 'Weight (%)', no column of portfolios; read 2 rows, and "
        "left out 2 title rows, 1 empty row, 2 rows of notes or other tables from line 9, "
        "1 row with no quantity",
    ]


@pytest.mark.parametrize("rows", ["x,B\n", "\nx,B", "Disclaimer\nB,12\n", "x;B;2\n"])
def test_a_damaged_row_with_a_priced_name_is_no_footer(tally, rows):
    write(PLAIN + rows)
    tally.rejects(*SOLVE, saying=[f"'{rows.split()[-1]}'", "the header has 3"])


@pytest.mark.parametrize(
    "row",
    ["x,A,", "x,A,--", "x,A,\u2014", "x,Cash,N/A", "x,GONE,#REF!", "x,GONE,####", "x,Cash", f",{'N' * 40},"],
)
def test_a_row_with_no_quantity_is_no_position(tally, row):
    write(PLAIN.replace("y,B", f"{row}\ny,B") + row)
    run = tally(*SOLVE)
    assert values(run) == PLAIN_VALUES
    assert "read 3 rows, and left out 2 rows" in run.err


@pytest.mark.parametrize(
    ("rows", "value"), [("Total,3", 3), ("Total:,3.0", 3), ("SUM,4", 7), ("Total Bond,3\nTotal,6", 6)]
)
def test_a_last_row_is_left_out_if_it_is_a_total(tally, rows, value):
    write(f"ticker,shares\nA,1\nB,2\n{rows}\n", "ticker,price\nA,1\nB,1\nSUM,1\nTotal Bond,1\n")
    assert values(tally(*SOLVE)) == {"": value}


@pytest.mark.parametrize("account", ["#34", "# 34"])
def test_a_position_that_starts_with_a_hash_needs_an_option(tally, account):
    write(f"account,ticker,shares\n12,A,1\n{account},B,2\n56,A,4\n", "ticker,price\nA,1\nB,1\n")
    tally.rejects(*SOLVE, saying=["mine.csv, line 3", "--hash-rows"])
    assert values(tally(*SOLVE, "--hash-rows", "data")) == {"": 7}
    assert values(tally(*SOLVE, "--hash-rows", "comments")) == {"": 5}


@pytest.mark.parametrize(
    "prices",
    [
        "ticker;price;Währung;Wert;Währung\nA;2;EUR;9;EUR\nB;3;EUR;9;EUR\n",
        "ticker,price,currency\nA,2,eur\nB,3,EUR\nC,4,Eur\n",
        "ticker;price;Valuta\nA;2;03.01\nB;3;04.01\n",
        "ticker,price,unit,country,reports in\nA,2,USD,US,USD\nB,3,USD,DE,EUR\n",
        "ticker,price\nA,2\nB,3\nUSD,1\nEUR,1.1\nGBP,1.3\n",
    ],
)
def test_one_currency_is_not_taken_for_two(tally, prices):
    write("ticker,shares\nA,1\nB,2\n", prices)
    assert values(tally(*SOLVE)) == {"": 8}


@pytest.mark.parametrize("prices", ["ticker,price,unit\nA,2,USD\nB,3,EUR\n", "ticker,,price\nA,$,2\nB,€,3\n"])
def test_two_currencies_are_refused_under_any_heading(tally, prices):
    write("ticker,shares\nA,1\nB,2\n", prices)
    tally.rejects(*SOLVE, saying=["prices.csv, line 3", "has both", "--currency-column"])
    assert values(tally(*SOLVE, "--currency-column", "")) == {"": 8}


def test_an_option_names_the_column_of_currencies(tally):
    write("ticker,shares\nA,1\nB,2\n", "ticker,price,listed,quoted\nA,2,USD,USD\nB,3,EUR,USD\n")
    assert values(tally(*SOLVE, "--currency-column", "quoted")) == {"": 8}


def test_a_total_may_differ_by_the_rounding_of_its_terms(tally):
    write("ticker,weight\nA,33.33%\nB,33.33%\nA,33.33%\nTotal,100.00%\n")
    assert values(tally(*SOLVE)) == {"": pytest.approx(0.9999)}


@pytest.mark.parametrize(("row", "as_data"), [("Total,4", 3), ("SUM,3", 6)])
def test_a_last_row_that_may_be_a_total_needs_an_option(tally, row, as_data):
    write(f"ticker,shares\nA,1\nB,2\n{row}\n", "ticker,price\nA,1\nB,1\nSUM,1\n")
    tally.rejects(*SOLVE, saying=["line 4", row, "--last-row"])
    assert values(tally(*SOLVE, "--last-row", "total")) == {"": 3}
    assert tally(*SOLVE, "--last-row", "data").json()["portfolios"][0]["value"] == as_data


def test_names_without_prices_after_empty_rows_are_no_footer(tally):
    write(PLAIN, "ticker,price\nA,1\n" + "\nC,\n" * 200_000 + "B,1\n")
    run = tally(*SOLVE)
    assert values(run) == PLAIN_VALUES
    assert "200000 rows with no price" in run.err


@pytest.mark.parametrize(
    ("table", "saying"),
    [
        ("", ["is empty"]),
        ("A,1\nB,2\n", ["no header", "'ticker' or 'symbol' or 'name'", "line 1 has 'A', '1'"]),
        ("Fund\nticker;amount\nA;1\n", ["weights", "line 2 has 'ticker', 'amount'", "--weight-column"]),
        ("ticker|weight\nA|1\n", ["commas, semicolons, tabs or spaces"]),
        ("ticker,weight (a),weight (b)\n", ["'weight (a)', 'weight (b)'", "--weight-column"]),
        ("Name,Issuer Ticker,weight\n", ["'Name', 'Issuer Ticker'", "--name-column"]),
        ("ticker,weight,Shares/Par\n", ["'weight', 'Shares/Par'", "--weight-column"]),
        ("ticker,Shares Outstanding\nA,1\n", ["'Shares Outstanding'", "--weight-column"]),
        ("ticker,Shares (millions)\nA,1\n", ["'Shares (millions)'", "--weight-column"]),
        ("Name,bbgticker,weight\n", ["'Name', 'bbgticker'", "--name-column"]),
        ("ticker,Shares (000s)\nA,1\n", ["'Shares (000s)'", "--weight-column"]),
        ("ticker,Shares\n,(000s)\nA,1\n", ["'(000s)'", "--weight-column"]),
        ("ticker,lot,shares\nA,x,4\nA,y,6\nA,Total,10\nB,x,1\n", ["'A'", "lots"]),
        (",shares\nA,1\n", ["first column a heading"]),
        ("Symbol,Units,Weight (%)\nA,6,60\n", ["'Units'", "--weight-column"]),
        ("Symbol;Side;Quantity\nB;Short;2,5\n", ["line 2", "short", "negative"]),
        ("Symbol,Side,Quantity\nA,Long,6\nB,Short,2\n", ["line 3", "short", "negative"]),
        ("ticker\tShares\nA\t1.200\n", ["'1.200'", "--decimal"]),
        (
            "   ticker  shares\n0       A       1\n..    ...     ...\n99      B       2\n",
            ["line 3", "not printed"],
        ),
        ("ticker,Stück\nA,1\n".encode("cp1252"), ["--weight-column", "--encoding"]),
        ("ticker,Ticker,weight\n", ["line 1", "rename one"]),
        ("ticker,weight\nA,1\nB\nA,2\n", ["line 3", "1 field, and the header has 2"]),
        (
            "ticker     name  shares\n     A Acme Inc      10\n     B  Bolt Co       4\n",
            ["line 2", "two spaces"],
        ),
        ("ticker,weight\nA;1\nB;2\n", ["line 2", "1 field"]),
        ("ticker,weight,\nA,1,234\nB,2\n", ["mine.csv, line 2", "past the last header"]),
        ("ticker,weight,,\nA,1,5\nB,2,25\n", ["mine.csv, line 2", "past the last header"]),
        ("ticker,weight\nA,1,5\n", ["line 2", "3 fields", "needs quotes"]),
        ("ticker,weight,note\nA,1,\nB,1,500,\n", ["line 3", "4 fields", "needs quotes"]),
        ("ticker,weight,note\nB,1,500,\nA,1,\n", ["line 3", "3 fields, and the first row has 4"]),
        ('ticker,weight\nA,1\n"B,2\nA,3\n', ["line 3", "quote"]),
        ('ticker,weight\n"A"B,2\n', ["line 2", "quote"]),
        ('ticker,weight,note\r\nA,1,"a\r\nb\rc"\r\n\r\nB,x,\r\n', ["line 6, column 'weight'", "'x'"]),
        ("ticker,weight\nA,ten\nB,1\n", ["line 2", "'ten' is not a number"]),
        ("ticker,weight\nA,1\n\nB,ten\nA,1\n", ["line 4", "'ten' is not a number"]),
        ("ticker,weight\nA,\nCash,--\n", ["no positions", "--weight-column"]),
        ("ticker,weight\n\ndate,ticker,weight\n2025-01-02,A,1\n", ["no positions"]),
        (PLAIN.encode("utf-16-le"), ["line 1 has a zero byte", "--encoding"]),
        ("ticker,weight\nA\0,1\n", ["line 2 has a zero byte"]),
        (b"PK\3\4\x14\0", ["workbook", "CSV"]),
        *(
            (column([1.5, c]), ["line 3", "not a finite number"])
            for c in ("nan", "-inf", "1e999", "$1.5e999")
        ),
        (column(["5", "1,234"]), ["line 3, column 'weight'", "'1,234' is ambiguous", "--decimal"]),
        (column(["1.234"], other="31.12.2024"), ["line 2", "'1.234' is ambiguous", "--decimal"]),
        (column(["1.234"], other="01.2024"), ["line 2", "'1.234' is ambiguous", "--decimal"]),
        (column(["1.234", "1,234"]), ["line 3", "'1,234' is ambiguous"]),
        ('portfolio,ticker,weight\n1.5,2.5,"1,234"\n', ["ambiguous"]),
        ("ticker;weight;a;b\nA;1.234;0.5;0,5\n", ["ambiguous", "'0.5'", "'0,5'", "--decimal"]),
        (column(["1.5", "2", "1,5"]), ["'1.5' on line 2", "'1,5' on line 4"]),
        (column(["1,5", "2", "1.5"]), ["'1,5' on line 2", "'1.5' on line 4"]),
    ],
)
def test_a_table_that_cannot_be_read_exits_2_with_the_cause(tally, table, saying):
    write(table)
    tally.rejects(*SOLVE, saying=["mine.csv", *saying])


NUMBERS = {
    "point": {
        "+1.5": 1.5,
        ".5": 0.5,
        "5.": 5,
        "1.5E-3": 0.0015,
        "1.234": 1.234,
        "1,234": 1234,
        "12,345,678.9": 12345678.9,
        "12,34,567": 1234567,
        "1'234.5": 1234.5,
        "1 234": 1234,
        "$1,234.50": 1234.5,
        "-$3": -3,
        "$ -3": -3,
        "($1,200)": -1200,
        "$(4.5)": -4.5,
        "\u22127": -7,
        "7-": -7,
        "12.5%": 0.125,
        "(50 %)": -0.5,
    },
    "comma": {
        "1.234": 1234,
        "-1,234": -1.234,
        "1,250%": 0.0125,
        "0,125": 0.125,
        "1.234.567": 1234567,
        "1.234,5 €": 1234.5,
        "1\u00a0234,5": 1234.5,
        "1\u202f234\u202f567": 1234567,
        "1,5e3": 1500,
        "2,500": 2.5,
        "7": 7,
    },
}


@pytest.mark.parametrize("mark", NUMBERS)
def test_numbers_are_read_as_people_write_them(tally, mark):
    write(column(NUMBERS[mark]))
    run = tally(*SOLVE)
    assert list(values(run).values()) == list(NUMBERS[mark].values())
    assert run.warnings == []


NOT_NUMBERS = (
    "NA|#N/A|####|$|.|e5|1e|0x10|1_000|1.5k|12 USD|--1|+-1|(-1)|(1|-1-|$1%|$1€|1%%|1 2|1.2.3|1,23,4|"
    "1,,234|12.34.567|1234,567.8|0,123.4|1,234 567.8|1,234.5e3|2024-01-31|#DIV/0!"
)


@pytest.mark.parametrize("cell", NOT_NUMBERS.split("|"))
def test_any_other_cell_is_an_error_naming_file_line_and_column(tally, cell):
    write(column([1, cell]))
    tally.rejects(*SOLVE, saying=[f"mine.csv, line 3, column 'weight': '{cell}' is not a number"])


@pytest.mark.parametrize(
    "heading", ["Weight (%)", "weight [in %]", "Weight %", "Weight (% of NAV)", "weight\uff08%\uff09"]
)
def test_a_percent_sign_in_the_header_and_the_cell_divides_once(tally, heading):
    write(column(["50", "25%", "12.5", "37.5"], heading))
    assert list(values(tally(*SOLVE)).values()) == [0.5, 0.25, 0.125, 0.375]


@pytest.mark.parametrize(
    ("cells", "other", "flags", "first"),
    [
        (["1,234", "0.5"], "0,5", "", 1234),
        (["1,234", "0,5"], "0.5", "", 1.234),
        (["1,234"], "0.5", "", 1234),
        (["1,234"], "0,5", "", 1.234),
        (["1.234"], "0,5", "", 1234),
        (["1.234"], "", "--decimal .", 1.234),
        (["1.234"], "", "--decimal ,", 1234),
        (["1,234"], "", "--decimal ,", 1.234),
        (["1,234"], "", "--decimal .", 1234),
        (["1,234"], "0,5", "--decimal .", 1234),
    ],
)
def test_the_mark_is_settled_by_the_column_then_the_option_then_the_file(tally, cells, other, flags, first):
    write(column(cells, other=other))
    assert values(tally(*SOLVE, *flags.split()))["0"] == first


def test_a_mark_that_the_column_does_not_prove_is_reported(tally):
    write(column(["1.234"], other="0,5"))
    assert "'1.234' is read with a decimal comma, since '0,5' on line 2" in tally(*SOLVE).err


def test_one_decimal_option_does_not_spoil_the_other_file(tally):
    write("ticker;weight\nA;1,500\n", "ticker,price,change\nA,2.125,0.5\n")
    run = tally(*SOLVE, "--decimal", ",")
    assert values(run) == {"": 1.5 * 2.125}
    assert "--decimal does not apply to column 'change'" in run.err


MIB = 1 << 20


def test_a_line_may_reach_its_limit(tally):
    row = "A,2," + ",".join(["x" * MIB] * 15) + ","
    write("ticker,weight" + ",note" * 16 + "\nB,1" + "," * 16 + "\n" + row.ljust(16 * MIB, "x") + "\r\n")
    assert values(tally(*SOLVE)) == {"": 3}


@pytest.mark.parametrize("piece", ["x", "x\n"])
def test_a_cell_has_no_limit_of_its_own(tally, piece):
    write(f'ticker,weight,note\nA,1,\nA,1,"{piece * 2 * MIB}"\nB,2,\n')
    assert values(tally(*SOLVE)) == {"": 4}


def test_a_line_past_its_limit_is_refused(tally):
    write(f'ticker,weight,note\nA,1,\nA,1,"{"x" * (16 * MIB - 5)}"\nB,2,\n')
    tally.rejects(*SOLVE, saying=["mine.csv, line 3: the line", "limit of 16 MiB"])


def test_a_pipe_with_no_line_end_is_refused_before_it_ends(tally):
    write("")
    words = ("solve", "portfolio_value", "-", "--prices", "prices.csv")
    with tally.start(*words, bufsize=0) as run:
        with pytest.raises(BrokenPipeError):
            run.stdin.writelines([b"x" * MIB] * 1024)
        assert b"line 1: the line is longer than the limit of 16 MiB" in run.stderr.read()
    assert run.returncode == 2


def test_the_first_of_two_faults_in_a_long_table_is_reported(tally):
    rows = 'A,1.5,"two\nlines"\n' * 100_000
    write(f"ticker,weight,note\n{rows}A,x,\n{rows}A\n{rows}")
    tally.rejects(*SOLVE, saying=["line 200002, column 'weight': 'x'"])


def test_a_point_in_shares_is_in_doubt_beside_prices_with_decimal_commas(tally):
    write("ticker,shares\nA,10\nB,1.200\n", 'ticker,price\nA,"2,50"\nB,"1,00"\n')
    tally.rejects(*SOLVE, saying=["'1.200'", "--decimal"])
    assert values(tally(*SOLVE, "--decimal", ",")) == {"": 1225}


def test_a_day_s_change_beside_shares_may_be_the_position_s(tally):
    table = "Symbol,Quantity,Price,Day Change $,Day Change %\nA,10,202,20,1%\n"
    write(table, table)
    tally.rejects(*SOLVE, saying=["'Day Change $'", "--change-column"])
    answer = tally(*SOLVE, "--change-column", "Day Change %").json()
    assert answer["portfolios"][0]["change"] == pytest.approx(20)
