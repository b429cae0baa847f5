"""Sources record whether the user chose them, and for how long they have been failing."""

from duckdb import DuckDBPyConnection


def migrate(connection: DuckDBPyConnection) -> None:
    for column in ("chosen BOOLEAN", "failures INTEGER", "failing_since TIMESTAMP"):
        connection.execute(f"ALTER TABLE main.sources ADD COLUMN {column}")
