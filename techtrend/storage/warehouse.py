"""Short, locked visits to the warehouse file.

DuckDB lets one process hold a file, so every access is an open, a transaction and a close. Never download or train
inside one, and never open a second inside the first.
"""

import shutil
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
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
# Past this a query overflows to the disk. Left alone, DuckDB takes up to 80% of the machine's memory first.
_MEMORY_LIMIT = "2GB"
_LIGHT_VISIT_SECONDS = 0.3


def connect(path: Path, *, read_only: bool = False) -> DuckDBPyConnection:
    connection = duckdb.connect(path, read_only=read_only, config={"autoinstall_known_extensions": False})
    connection.execute("SET TimeZone = 'UTC'; SET enable_progress_bar = false")
    return connection


def attach(connection: DuckDBPyConnection, path: Path, name: str, *, read_only: bool = False) -> None:
    quoted = str(path).replace("'", "''")
    connection.execute(f"ATTACH '{quoted}' AS {name} (READ_ONLY {read_only})")


def remove_drafts(home: Home) -> None:
    """Drafts are only written under the lock, so any that its holder finds was left by a killed process."""
    for leftover in home.root.glob(".*.duckdb.*.draft*"):
        leftover.unlink()


class Warehouse:
    def __init__(self, home: Home) -> None:
        self.home = home
        self.written = False
        self._checked = False
        self._engine: DuckDBPyConnection | None = None
        self._overflow = home.warehouse.with_suffix(".duckdb.tmp")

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

    def frame(self, query: str, parameters: Mapping[str, Any] | None = None) -> pd.DataFrame:
        """Dates come back as datetime64, and lists as NumPy arrays."""
        from techtrend.storage.frames import read_frame

        with self.connection(read_only=True) as connection:
            return read_frame(connection, query, parameters)

    def rewrite(self, queries: Mapping[str, str]) -> None:
        """Replace the file by a new one, without unused space. `queries` gives the rows of the tables that change."""
        path = self.home.warehouse
        tables = "SELECT schema_name, table_name, sql FROM duckdb_tables() WHERE database_name = 'warehouse'"
        with self.connection() as connection:
            remove_drafts(self.home)
            # A log left beside the new file would be applied to it.
            connection.execute("CHECKPOINT")
            with replacing(path) as draft:
                attach(connection, draft, "new")
                for schema_name, name, definition in connection.execute(tables).fetchall():
                    table = f'"{schema_name}"."{name}"'
                    rows = queries.get(f"{schema_name}.{name}", f"FROM {table}")
                    connection.execute(f'USE new; CREATE SCHEMA IF NOT EXISTS "{schema_name}"; {definition}')
                    connection.execute(f"USE warehouse; INSERT INTO new.{table} {rows}")
                connection.execute("CHECKPOINT new; DETACH new")
                shutil.copymode(path, draft)
        self.written = True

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
        remove_drafts(self.home)
        with self._open(read_only=False) as connection:
            connection.execute("CHECKPOINT")
        with replacing(path) as draft:
            scratch = draft.with_name(f"{draft.name}-old")
            try:
                shutil.copy(path, scratch)
                with connect(scratch) as connection:
                    schema.drop_views(connection)
                    schema.migrate(connection)
                    [(old,)] = connection.execute("SELECT current_database()").fetchall()
                    attach(connection, draft, "new")
                    connection.execute(f'COPY FROM DATABASE "{old}" TO new; CHECKPOINT new')
                shutil.copymode(path, draft)
            finally:
                scratch.unlink(missing_ok=True)
        self.written = True

    @contextmanager
    def _open(self, read_only: bool) -> Iterator[DuckDBPyConnection]:
        """Starting DuckDB takes several times as long as attaching a file, so the visits share one empty database."""
        engine, self._engine = self._engine or self._start_engine(), None
        started = time.process_time()
        try:
            self._attach(engine, read_only)
            with engine.cursor() as connection:
                connection.execute("USE warehouse; SET TimeZone = 'UTC'; SET enable_progress_bar = false")
                yield connection
            # A full disk keeps the log from being merged, but what was committed is safe in it.
            with suppress(duckdb.IOException, duckdb.FatalException):
                engine.execute("DETACH warehouse")
                # After heavy work it would keep memory, or files in a folder that is the next visitor's.
                light = time.process_time() - started < _LIGHT_VISIT_SECONDS and not self._overflow.exists()
                self._engine = engine if light else None
        finally:
            if self._engine is None:
                engine.close()
                shutil.rmtree(self._overflow, ignore_errors=True)

    def _start_engine(self) -> DuckDBPyConnection:
        limits = {"memory_limit": _MEMORY_LIMIT, "temp_directory": str(self._overflow)}
        return duckdb.connect(config={"autoinstall_known_extensions": False, "arrow_large_buffer_size": True, **limits})

    def _attach(self, engine: DuckDBPyConnection, read_only: bool) -> None:
        """We hold the lock, so whoever holds the file is not one of ours. Give them a moment to leave."""
        deadline = time.monotonic() + OUTSIDER_WAIT_SECONDS
        while True:
            try:
                return attach(engine, self.home.warehouse, "warehouse", read_only=read_only)
            except (duckdb.IOException, duckdb.ResourceInUseException) as error:
                if isinstance(error, duckdb.IOException) and "Could not set lock" not in str(error):
                    raise
                if time.monotonic() > deadline:
                    raise StorageError(
                        f"Another program has {self.home.warehouse} open. Close it there, and point it at"
                        f" {self.home.snapshot.name}, which is meant for readers."
                    ) from error
                time.sleep(0.2)
