"""Read-only queries of the snapshot. Imports stay light, since `sql` and `status` start here."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import duckdb

from techtrend.core.errors import InputError, StorageError
from techtrend.core.home import Home
from techtrend.storage.schema import CURRENT_FORMAT

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Rows:
    columns: list[str]
    rows: list[tuple[Any, ...]]

    def records(self) -> list[dict[str, Any]]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]

    def to_frame(self) -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame(self.rows, columns=self.columns)


def query_snapshot(home: Home, query: str) -> Rows:
    """A home of an older format is migrated first: its snapshot lacks today's views, and merges rows the old way."""
    if not home.snapshot.exists():
        raise StorageError(f"Nothing is loaded in {home.root} yet. Start with `techtrend ingest` or `techtrend run`.")
    with _attached(home) as connection:
        if _answer(connection, "SELECT version FROM format").rows[0][0] >= CURRENT_FORMAT:
            return _answer(connection, query)

    from techtrend.storage.publish import publish_snapshot
    from techtrend.storage.warehouse import Warehouse

    publish_snapshot(Warehouse(home))
    with _attached(home) as connection:
        return _answer(connection, query)


@contextmanager
def _attached(home: Home) -> Iterator[duckdb.DuckDBPyConnection]:
    """Attached, not connected to: DuckDB would hand a long-lived process the file that it first saw."""
    path = str(home.snapshot).replace("'", "''")
    with duckdb.connect(config={"autoinstall_known_extensions": False}) as connection:
        try:
            connection.execute(
                f"ATTACH '{path}' AS snapshot (READ_ONLY); USE snapshot; SET TimeZone = 'UTC';"
                " SET enable_progress_bar = false; SET enable_external_access = false; SET lock_configuration = true"
            )
        except duckdb.Error as error:
            raise StorageError(f"Cannot open {home.snapshot}: {error}. Any writing command replaces it.") from None
        yield connection


def _answer(connection: duckdb.DuckDBPyConnection, query: str) -> Rows:
    try:
        statements = connection.extract_statements(query)
        if len(statements) != 1 or statements[0].type != duckdb.StatementType.SELECT:
            raise InputError("`sql` only reads. Give it one SELECT, SHOW, DESCRIBE or SUMMARIZE statement.")
        cursor = connection.execute(query)
        return Rows([column[0] for column in cursor.description], cursor.fetchall())
    except duckdb.Error as error:
        raise InputError(f"{error}\n`techtrend sql 'SHOW TABLES'` lists the views.") from None
