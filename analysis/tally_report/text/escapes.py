"""Escapes text for CSV, Markdown and LaTeX, so that a name never becomes a formula or markup."""

import csv
import io
import re
from collections.abc import Iterable

from tally_report.text.terminal import printable

# What a spreadsheet would run as a formula, or turn into a number, a truth value or a date.
NOT_PLAIN = re.compile(
    r" *([-=+@'#.0-9]|(true|false)$|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W*[0-9])", re.I
)
# An underscore inside a word starts no emphasis. The last three would start a link.
MARKDOWN = re.compile(r"[\\`*\[\]<>&|~$#!@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")
LATEX = {
    **{letter: f"\\{letter}" for letter in "#$%&{}"},
    "_": r"\_\allowbreak{}",
    "\\": r"\textbackslash{}",
    "=": r"=\allowbreak{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    "`": r"\textasciigrave{}",
    # At the start of a row, these would be read as arguments of the line break before.
    "[": r"{[}\allowbreak{}",
    "*": "{*}",
    "µ": r"\textmu{}",
    "·": r"\textperiodcentered{}",
    "…": r"\dots{}",
    "\N{MULTIPLICATION SIGN}": r"\texttimes{}",
}
LIGATURES = re.compile(r"([-,'])(?=\1)")
SLASH = re.compile(r"/(?!s\b)")  # A cell's name may break there, but not GB/s.
UNIT = re.compile(r"(?<=[0-9]) (?=([KMGT]i?)?B\b|[mn]?s\b)")


def _spreadsheet(text: str) -> str:
    return ("'" if NOT_PLAIN.match(text) else "") + printable(text)


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """Quotes every string, since some spreadsheets also split at semicolons."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writerows([_spreadsheet(each) if isinstance(each, str) else each for each in row] for row in rows)
    return text.getvalue()


def markdown(text: str) -> str:
    return MARKDOWN.sub(r"\\\g<0>", printable(text))


def latex(text: str) -> str:
    """For pdfLaTeX with T1 fonts. Letters that those may lack become escapes such as \\u6570."""
    known = "".join(c if c.isascii() or c in LATEX else ascii(c)[1:-1] for c in printable(text))
    escaped = LIGATURES.sub(r"\1{}", "".join(LATEX.get(letter, letter) for letter in known))
    return UNIT.sub("~", SLASH.sub(r"/\\allowbreak{}", escaped))
