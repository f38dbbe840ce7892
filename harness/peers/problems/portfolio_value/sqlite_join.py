"""A join in an in-memory SQLite database, on a primary key and with nothing to sort."""

import sqlite3
from itertools import pairwise

from peers.api import Array, Peer

PEER = Peer("sqlite3", sums="float64")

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


def set_up(known: Array, quotes: Array) -> tuple[sqlite3.Connection]:
    database = sqlite3.connect(":memory:")
    kind, form = ("INTEGER", "") if known.shape[1] == 1 else ("BLOB", "WITHOUT ROWID")
    database.execute(f"CREATE TABLE prices (name {kind} PRIMARY KEY, price REAL, change REAL) {form}")
    order = as_keys(known).argsort()
    rows = zip(as_keys(known)[order].tolist(), *quotes[order].T.tolist(), strict=True)
    database.executemany("INSERT INTO prices VALUES (?, ?, ?)", rows)
    database.execute(f"CREATE TABLE positions (name {kind}, weight REAL)")
    database.execute("CREATE TABLE portfolios (first INTEGER, last INTEGER)")
    return (database,)


def load(
    names: Array, weights: Array, offsets: Array, database: sqlite3.Connection
) -> tuple[sqlite3.Connection]:
    with database:
        positions = zip(as_keys(names).tolist(), weights.tolist(), strict=True)
        database.executemany("INSERT INTO positions VALUES (?, ?)", positions)
        database.executemany("INSERT INTO portfolios VALUES (?, ?)", pairwise(offsets.tolist()))
    return (database,)


def solve(database: sqlite3.Connection) -> object:
    return tuple(zip(*database.execute(QUERY), strict=True))
