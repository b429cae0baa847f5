"""Short, locked visits to the warehouse file.

DuckDB lets one process hold a file, so every access is an open, a transaction and a close. Never download or train
inside one, and never open a second inside the first.
"""

import shutil
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import duckdb
from duckdb import DuckDBPyConnection
from filelock import FileLock, Timeout

from techtrend.core.errors import StorageError
from techtrend.core.files import replacing
from techtrend.core.home import Home
from techtrend.storage import schema

if TYPE_CHECKING:
    import pandas as pd

LOCK_WAIT_SECONDS = 600
OUTSIDER_WAIT_SECONDS = 10


def connect(path: Path, *, read_only: bool = False) -> DuckDBPyConnection:
    connection = duckdb.connect(path, read_only=read_only, config={"autoinstall_known_extensions": False})
    connection.execute("SET TimeZone = 'UTC'; SET enable_progress_bar = false")
    return connection


def _drop_views(connection: DuckDBPyConnection) -> None:
    """A warehouse that was restored from a snapshot has those of its time. Each snapshot makes its own."""
    views = connection.execute("SELECT schema_name, view_name FROM duckdb_views() WHERE NOT internal").fetchall()
    for schema_name, name in views:
        connection.execute(f'DROP VIEW "{schema_name}"."{name}"')


class Warehouse:
    def __init__(self, home: Home) -> None:
        self.home = home
        self.written = False
        self._checked = False

    @contextmanager
    def connection(self, *, read_only: bool = False) -> Iterator[DuckDBPyConnection]:
        self.home.create()
        try:
            with FileLock(self.home.root / ".warehouse.lock", timeout=LOCK_WAIT_SECONDS):
                if not self._checked:
                    self._create_or_migrate()
                    self._checked = True
                with self._open(read_only) as connection:
                    yield connection
        except Timeout:
            raise StorageError(
                f"Another techtrend process has held {self.home.warehouse} for {LOCK_WAIT_SECONDS} seconds."
                " Let it finish, or stop it, then try again."
            ) from None
        except (OSError, duckdb.IOException, duckdb.TransactionException, duckdb.FatalException) as error:
            raise StorageError(
                f"Cannot use the warehouse in {self.home.root}: {error}. What was stored earlier is kept."
                " Check the folder's free space and permissions, then try again."
            ) from error

    @contextmanager
    def transaction(self) -> Iterator[DuckDBPyConnection]:
        """Everything written in the block is stored, or nothing is."""
        with self.connection() as connection:
            connection.begin()
            yield connection
            connection.commit()
        self.written = True

    def frame(self, query: str, parameters: Mapping[str, Any] | None = None) -> "pd.DataFrame":
        """Dates come back as datetime64, and lists as NumPy arrays."""
        with self.connection(read_only=True) as connection:
            return connection.execute(query, parameters).df()

    def _create_or_migrate(self) -> None:
        if not self.home.warehouse.exists():
            # The next snapshot, of an empty warehouse, would replace the only copy.
            if self.home.snapshot.exists():
                raise StorageError(
                    f"{self.home.warehouse} is missing, but its snapshot is there. To restore it, copy"
                    f" {self.home.snapshot.name} to {self.home.warehouse.name}. To start afresh, delete the snapshot."
                )
            with replacing(self.home.warehouse) as draft, connect(draft) as connection:
                schema.create_schema(connection)
        # Read-only first: merely opening a newer version's file for writing could change it.
        with self._open(read_only=True) as connection:
            outdated = schema.stored_format(connection) < schema.CURRENT_FORMAT
        if outdated:
            self._migrate()

    def _migrate(self) -> None:
        """Into a new file: a database keeps overwritten values in its bytes, and a migration may clear private ones."""
        path = self.home.warehouse
        for leftover in self.home.root.glob(f".{path.name}.*.draft*"):
            leftover.unlink()
        with self._open(read_only=False) as connection:
            connection.execute("CHECKPOINT")
        with replacing(path) as draft:
            scratch = draft.with_name(f"{draft.name}-old")
            try:
                shutil.copy(path, scratch)
                with connect(scratch) as connection:
                    _drop_views(connection)
                    schema.migrate(connection)
                    [(old,)] = connection.execute("SELECT current_database()").fetchall()
                    target = str(draft).replace("'", "''")
                    connection.execute(
                        f"""ATTACH '{target}' AS new; COPY FROM DATABASE "{old}" TO new; CHECKPOINT new"""
                    )
                shutil.copymode(path, draft)
            finally:
                scratch.unlink(missing_ok=True)
        self.written = True

    def _open(self, read_only: bool) -> DuckDBPyConnection:
        """We hold the lock, so whoever holds the file is not one of ours. Give them a moment to leave."""
        deadline = time.monotonic() + OUTSIDER_WAIT_SECONDS
        while True:
            try:
                return connect(self.home.warehouse, read_only=read_only)
            except (duckdb.IOException, duckdb.ConnectionException) as error:
                if isinstance(error, duckdb.IOException) and "Could not set lock" not in str(error):
                    raise
                if time.monotonic() > deadline:
                    raise StorageError(
                        f"Another program has {self.home.warehouse} open. Close it there, and point it at"
                        f" {self.home.snapshot.name}, which is meant for readers."
                    ) from error
                time.sleep(0.2)
