"""Appending a frame to a declared table."""

from collections.abc import Container, Iterator, Mapping
from contextlib import contextmanager

import pandas as pd
import pyarrow as pa
from duckdb import DuckDBPyConnection

from techtrend.core.tables import Table


def append(
    connection: DuckDBPyConnection, table: Table, rows: pd.DataFrame, stamps: Mapping[str, str] | None = None
) -> None:
    """Add `rows`, and to each of them the `stamps`, which are SQL expressions. Absent columns are null."""
    if undeclared := set(rows.columns) - set(table.column_names):
        raise ValueError(f"{table.name} declares no column {sorted(undeclared)}")
    if rows.empty:
        return
    if table.key and rows.reindex(columns=list(table.key)).duplicated().any():
        raise ValueError(f"rows of {table.name} repeat its key {table.key}")
    stamps = stamps or {}
    stamped = "".join(f", {expression} AS {name}" for name, expression in stamps.items())
    with typed_rows(connection, table, rows, without=stamps) as typed:
        connection.execute(f"INSERT INTO {table.qualified} BY NAME SELECT *{stamped} FROM ({typed})")


@contextmanager
def typed_rows(
    connection: DuckDBPyConnection, table: Table, rows: pd.DataFrame, without: Container[str] = ()
) -> Iterator[str]:
    """A query, good within the block, for `rows` with the table's columns and types."""
    columns = ", ".join(
        f'{f"incoming.{column.name}" if column.name in rows else "NULL"}::{column.type} AS "{column.name}"'
        for column in table.columns
        if column.name not in without
    )
    connection.register("incoming", pa.Table.from_pandas(rows, preserve_index=False))
    yield f"SELECT {columns} FROM incoming"
    connection.unregister("incoming")


def next_id(connection: DuckDBPyConnection, table: Table) -> int:
    [(number,)] = connection.execute(f"SELECT coalesce(max({table.key[0]}), 0) + 1 FROM {table.qualified}").fetchall()
    return int(number)
