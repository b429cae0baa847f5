"""DDL from the table declarations, and the migrations between format versions."""

from duckdb import DuckDBPyConnection

from techtrend.core.errors import StorageError
from techtrend.core.tables import Table, declared_tables

# MIGRATIONS[n] is the SQL that takes format n + 1 to format n + 2. A released entry is never edited.
MIGRATIONS: list[str] = []

_ADDED_COLUMNS = {
    "main": [],
    "observed": ["load_id INTEGER NOT NULL", "known_from DATE"],
    "computed": ["run_id INTEGER NOT NULL"],
}


def current_format() -> int:
    return len(MIGRATIONS) + 1


def table_ddl(table: Table) -> str:
    columns = [f'"{column.name}" {column.type}{" NOT NULL" * column.required}' for column in table.columns]
    return f"CREATE TABLE {table.qualified} ({', '.join(columns + _ADDED_COLUMNS[table.schema])})"


def create_schema(connection: DuckDBPyConnection) -> None:
    statements = [
        "CREATE SCHEMA observed",
        "CREATE SCHEMA computed",
        *map(table_ddl, declared_tables()),
        f"CREATE TABLE format AS SELECT {current_format()} AS version",
    ]
    connection.execute(";".join(["BEGIN", *statements, "COMMIT", "CHECKPOINT"]))


def stored_format(connection: DuckDBPyConnection) -> int:
    [(version,)] = connection.execute("SELECT version FROM format").fetchall()
    if version > current_format():
        raise StorageError(
            f"This home was written by a newer techtrend (format {version}; this one reads up to {current_format()})."
            " It was left untouched. Upgrade techtrend to open it."
        )
    return int(version)


def migrate(connection: DuckDBPyConnection) -> None:
    """Each migration commits together with its version, so an interrupted one leaves no trace."""
    for version in range(stored_format(connection), current_format()):
        connection.execute(f"BEGIN; {MIGRATIONS[version - 1]}; UPDATE format SET version = {version + 1}; COMMIT")
