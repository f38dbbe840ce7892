"""A table, independent of the format that it is written in. A column says what it shows of an item."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic

from tally_report.results import Cell, Item, is_ranked, labels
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
class Column(Generic[Item]):
    heading: str
    weight: float  # its share of a printed page's width; at 0 it is not printed
    entry: Callable[[Item], Entry | str]
    numeric: bool = False


@dataclass(frozen=True)
class Table:
    name: str  # the stem of its files
    title: str
    note: str
    columns: Sequence[Column[Any]]
    rows: tuple[tuple[Entry, ...], ...]


def make(name: str, title: str, note: str, columns: Sequence[Column[Item]], items: Iterable[Item]) -> Table:
    rows = ([column.entry(item) for column in columns] for item in items)
    entries = tuple(tuple(Entry(each) if isinstance(each, str) else each for each in row) for row in rows)
    return Table(name, title, note, columns, entries)


def numbers(
    heading: str, weight: float, value: Callable[[Item], Any], show: Callable[[Any], str] = units.significant
) -> Column[Item]:
    """A value of None leaves its place empty."""
    return Column(heading, weight, lambda item: "" if (x := value(item)) is None else Entry(show(x), x), True)


def speeds(heading: str, weight: float, cell: Callable[[Item], Cell | None]) -> Column[Item]:
    return Column(heading, weight, lambda item: speed(cell(item)), numeric=True)


def speed(cell: Cell | None, *, strong: bool = False) -> Entry:
    """In GB/s. A cell that is not ranked gives the reason and no number."""
    if not is_ranked(cell):
        return Entry(labels.short_status(cell), state=cell.status if cell else "skipped")
    value = cell.bytes_per_second / units.GIGA
    return Entry(units.significant(value), value, strong)
