"""Runs an exported SQL expression over rows, in SQLite and in PostgreSQL."""

import sqlite3
from contextlib import closing

import psycopg


def _run(connection, mark, types, rows, expressions):
    columns = ", ".join('"{}" {}'.format(name.replace('"', '""'), kind) for name, kind in types.items())
    connection.execute(f"CREATE TEMPORARY TABLE scored (position INTEGER, {columns})")
    connection.cursor().executemany(
        f"INSERT INTO scored VALUES ({', '.join([mark] * (len(types) + 1))})",
        [(position, *(row[name] for name in types)) for position, row in enumerate(rows)],
    )
    queries = (f"SELECT {expression} FROM scored ORDER BY position" for expression in expressions)
    return [[value for (value,) in connection.execute(query)] for query in queries]


def in_sqlite(types, rows, *expressions):
    """Each expression's values. `types` gives each column's SQL type."""
    with closing(sqlite3.connect(":memory:")) as connection:
        return _run(connection, "?", types, rows, expressions)


def in_postgresql(url, types, rows, *expressions):
    with psycopg.connect(url, options="-c TimeZone=America/New_York -c jit=off") as connection:
        return _run(connection, "%s", types, rows, expressions)
