"""The positions inserted into an in-memory SQLite database, and joined on a primary key."""

import sqlite3

import numpy as np

from tally_variant import Array, Fields, Resources, variant
from variants.portfolio_value.python._batch import write_totals

ROWS = 256  # in one INSERT, since a statement costs more than a row
QUERY = """
SELECT total(weight * price), total(weight * change), count(weight) - count(price)
FROM portfolios
LEFT JOIN positions ON positions.rowid > first AND positions.rowid <= last
LEFT JOIN prices USING (name)
GROUP BY portfolios.rowid ORDER BY portfolios.rowid
"""


def as_keys(names: Array) -> Array:
    """An integer is the quickest key, where a name fits in one."""
    return (names if names.shape[1] == 1 else names.view(f"S{8 * names.shape[1]}"))[:, 0]


@variant("portfolio_value", library="sqlite3", role="peer", sums="float64", reproducible=True)
class Join:
    def __init__(self, setup: Fields, capacity: int, resources: Resources) -> None:
        self.database = sqlite3.connect(":memory:")
        kind, form = ("INTEGER", "") if setup.name_words == 1 else ("BLOB", "WITHOUT ROWID")
        self.database.execute(
            f"CREATE TABLE prices (name {kind} PRIMARY KEY, price REAL, change REAL) {form}"
        )
        self.database.execute(f"CREATE TABLE positions (name {kind}, weight REAL)")
        self.database.execute("CREATE TABLE portfolios (first INTEGER, last INTEGER)")
        keys = as_keys(setup.names.reshape(-1, setup.name_words))
        order = keys.argsort()
        self.fill("prices", keys[order], *setup.quotes[order].T)

    def fill(self, table: str, *columns: Array) -> None:
        row = f"({', '.join('?' * len(columns))})"
        with self.database:
            self.database.execute(f"DELETE FROM {table}")
            for first in range(0, len(columns[0]), ROWS):
                rows = np.stack([column[first : first + ROWS] for column in columns], 1, dtype=object)
                values = ", ".join([row] * len(rows))
                self.database.execute(f"INSERT INTO {table} VALUES {values}", rows.ravel().tolist())

    def totals(self, names: Array, weights: Array, offsets: Array) -> Array:
        self.fill("positions", as_keys(names), weights)
        self.fill("portfolios", offsets[:-1], offsets[1:])
        return zip(*self.database.execute(QUERY), strict=True)

    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        write_totals(np, data, output, self.totals)
