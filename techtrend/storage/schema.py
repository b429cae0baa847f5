"""DDL from the table declarations, and the migrations between format versions."""

from duckdb import DuckDBPyConnection

from techtrend.core.discovery import modules_of
from techtrend.core.errors import StorageError
from techtrend.core.tables import Table, declared_tables

CURRENT_FORMAT = 2

_ADDED_COLUMNS = {
    "main": [],
    "observed": ["load_id INTEGER NOT NULL", "known_from DATE"],
    "computed": ["run_id INTEGER NOT NULL"],
}


def table_ddl(table: Table) -> str:
    columns = [f'"{column.name}" {column.type}{" NOT NULL" * column.required}' for column in table.columns]
    return f"CREATE TABLE {table.qualified} ({', '.join(columns + _ADDED_COLUMNS[table.schema])})"


def create_schema(connection: DuckDBPyConnection) -> None:
    statements = [
        "CREATE SCHEMA observed",
        "CREATE SCHEMA computed",
        *map(table_ddl, declared_tables()),
        f"CREATE TABLE format AS SELECT {CURRENT_FORMAT} AS version",
    ]
    connection.execute(";".join(["BEGIN", *statements, "COMMIT", "CHECKPOINT"]))


def drop_views(connection: DuckDBPyConnection) -> None:
    views = "SELECT schema_name, view_name FROM duckdb_views() WHERE NOT internal"
    for schema_name, name in connection.execute(views).fetchall():
        connection.execute(f'DROP VIEW "{schema_name}"."{name}"')


def stored_format(connection: DuckDBPyConnection) -> int:
    [(version,)] = connection.execute("SELECT version FROM format").fetchall()
    if version > CURRENT_FORMAT:
        raise StorageError(
            f"This home was written by a newer techtrend (format {version}; this one reads up to {CURRENT_FORMAT})."
            " It was left untouched. Upgrade techtrend to open it."
        )
    return int(version)


def migrate(connection: DuckDBPyConnection) -> None:
    """Each migration commits together with its version, so an interrupted one leaves no trace."""
    for version in range(stored_format(connection) + 1, CURRENT_FORMAT + 1):
        connection.begin()
        for module in modules_of(f"techtrend.storage.migrations.format_{version}"):
            module.migrate(connection)
        connection.execute("UPDATE format SET version = ?", [version])
        connection.commit()
