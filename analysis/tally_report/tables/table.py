"""A table, independent of the format that it is written in."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from tally_report.results import Cell, is_ranked, labels
from tally_report.text import units


@dataclass(frozen=True)
class Entry:
    text: str
    value: float | None = None  # unrounded, for a spreadsheet and for sorting
    strong: bool = False
    state: str = ""  # a status or a verdict, which a page may colour
    lead: str = ""  # the start of the text, to be set in bold

    @property
    def parts(self) -> tuple[str, str]:
        """The bold part of the text, and the rest."""
        bold = self.text if self.strong else self.lead
        return bold, self.text.removeprefix(bold)


@dataclass(frozen=True)
class Column:
    heading: str
    numeric: bool = False
    weight: float = 1  # its share of a printed page's width; at 0 it is not printed


@dataclass(frozen=True)
class Table:
    name: str  # the stem of its files
    title: str
    note: str
    columns: tuple[Column, ...]
    rows: tuple[tuple[Entry, ...], ...]


def make(
    name: str, title: str, note: str, columns: Sequence[Column], rows: Iterable[Iterable[Entry | str]]
) -> Table:
    entries = tuple(tuple(Entry(each) if isinstance(each, str) else each for each in row) for row in rows)
    return Table(name, title, note, tuple(columns), entries)


def number(value: float | None, show: Callable[[float], str] = units.significant) -> Entry:
    return Entry("") if value is None else Entry(show(value), value)


def size(count: int) -> Entry:
    return Entry(units.size(count), count)


def speed(cell: Cell | None, *, strong: bool = False) -> Entry:
    """In GB/s. A cell that is not ranked gives the reason and no number."""
    if not is_ranked(cell):
        return Entry(labels.short_status(cell), state=cell.status if cell else "skipped")
    value = cell.bytes_per_second / units.GIGA
    return Entry(units.significant(value), value, strong)
