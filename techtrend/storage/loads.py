"""Storing batches of input rows, and withdrawing them."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field

import pandas as pd
import pyarrow as pa
from duckdb import DuckDBPyConnection

from techtrend.core.batch import Batch
from techtrend.core.errors import InputError
from techtrend.core.run import utc_now
from techtrend.core.tables import Table
from techtrend.core.tables.inputs import NEWS
from techtrend.core.tables.loads import INBOX_FILES, LOADS, REJECTED_ROWS, WATERMARKS
from techtrend.storage.inputs import news
from techtrend.storage.warehouse import Warehouse
from techtrend.storage.writes import append, next_id

_DERIVED = {NEWS: news.KEYS}


@dataclass(frozen=True)
class Load:
    load_id: int | None
    """None where there was nothing to store."""
    kind: str
    origin: str
    rows_loaded: int
    rows_rejected: int
    repeated: bool
    """These very rows were already there, under `load_id`, so nothing was added."""
    layout: str = ""
    reasons: Mapping[str, int] = field(default_factory=dict)
    """How many rows were rejected for each reason."""
    tickers: tuple[str, ...] = ()
    series: tuple[str, ...] = ()
    query: str | None = None
    """What a service was asked, or how a file's labels were read."""


def store_batch(warehouse: Warehouse, batch: Batch, *, revive: bool = True) -> Load:
    """Without `revive`, rows that were loaded and then undone count as already there."""
    table, counts = batch.table, (len(batch.rows), len(batch.rejected))
    with warehouse.transaction() as connection:
        for name, value in batch.watermarks.items():
            connection.execute(f"DELETE FROM {WATERMARKS.name} WHERE name = ?", [name])
            connection.execute(f"INSERT INTO {WATERMARKS.name} VALUES (?, ?, ?)", [name, value, utc_now()])
        if not any(counts):
            return Load(None, table.name, batch.origin, 0, 0, repeated=False, layout=batch.layout)
        fingerprint = _fingerprint(connection, batch)
        earlier = connection.execute(
            "SELECT load_id FROM loads WHERE fingerprint = ? AND (undone_at IS NULL OR NOT ?) ORDER BY load_id DESC",
            [fingerprint, revive],
        ).fetchone()
        if earlier:
            return Load(earlier[0], table.name, batch.origin, 0, 0, repeated=True, layout=batch.layout)
        load_id = next_id(connection, LOADS)
        record = [load_id, utc_now(), table.name, batch.origin, batch.layout, batch.query, fingerprint, *counts, None]
        append(connection, LOADS, pd.DataFrame([record], columns=LOADS.column_names))
        stamps = {"load_id": str(load_id), "known_from": table.known_from, **_DERIVED.get(table, {})}
        append(connection, table, batch.rows, stamps)
        append(connection, REJECTED_ROWS, batch.rejected, {"load_id": str(load_id)})
    reasons = batch.rejected["reason"].value_counts().to_dict() if len(batch.rejected) else {}
    tickers, series = (tuple(batch.rows[n].dropna().unique()) if n in batch.rows else () for n in ("ticker", "series"))
    return Load(load_id, table.name, batch.origin, *counts, False, batch.layout, reasons, tickers, series, batch.query)


def _fingerprint(connection: DuckDBPyConnection, batch: Batch) -> str:
    """Made from sums of the rows' own hashes, so that their order does not count."""
    parts = ((batch.table, batch.rows), (REJECTED_ROWS, batch.rejected.filter(["content"])))
    sums = [_sum_of_hashes(connection, table, rows) for table, rows in parts]
    return hashlib.sha256(f"{batch.table.name} {sums}".encode()).hexdigest()


def _sum_of_hashes(connection: DuckDBPyConnection, table: Table, rows: pd.DataFrame) -> int:
    if rows.empty:
        return 0
    cells = [f"""ifnull("{c.name}"::{c.type}::VARCHAR, '')""" if c.name in rows else "''" for c in table.columns]
    row_hash = f"(md5_number(concat_ws(chr(31), {', '.join(cells)})) >> 64)::UBIGINT"
    connection.register("hashed", pa.Table.from_pandas(rows, preserve_index=False))
    [(total,)] = connection.execute(f"SELECT sum({row_hash}) FROM hashed").fetchall()
    connection.unregister("hashed")
    return int(total)


def undo_load(warehouse: Warehouse, load_id: int) -> Load:
    """Withdraw a load's rows. Its record stays, so that its id is never used again."""
    with warehouse.transaction() as connection:
        found = connection.execute(
            "SELECT kind, origin, layout, rows_loaded, rows_rejected, undone_at FROM loads WHERE load_id = ?", [load_id]
        ).fetchone()
        if found is None:
            raise InputError(f"There is no load {load_id}. `techtrend sql 'FROM loads'` lists them.")
        kind, origin, layout, rows_loaded, rows_rejected, undone_at = found
        if undone_at:
            raise InputError(f"Load {load_id} was undone on {undone_at:%Y-%m-%d}. Ingest it again to bring it back.")
        _delete_rows(connection, kind, load_id)
        connection.execute("UPDATE loads SET undone_at = ? WHERE load_id = ?", [utc_now(), load_id])
    return Load(load_id, kind, origin, rows_loaded, rows_rejected, repeated=False, layout=layout)


def discard_loads(warehouse: Warehouse, loads: list[Load]) -> None:
    """Remove every trace of what was just stored from a file that then turned out to be unreadable."""
    if stored := [load for load in loads if load.load_id and not load.repeated]:
        with warehouse.transaction() as connection:
            for load in stored:
                _delete_rows(connection, load.kind, load.load_id)
                connection.execute("DELETE FROM loads WHERE load_id = ?", [load.load_id])


def _delete_rows(connection: DuckDBPyConnection, kind: str, load_id: int | None) -> None:
    for table in (f'observed."{kind}"', REJECTED_ROWS.name):
        connection.execute(f"DELETE FROM {table} WHERE load_id = ?", [load_id])


def read_watermarks(warehouse: Warehouse) -> dict[str, str]:
    return dict(warehouse.frame("SELECT name, value FROM watermarks").itertuples(index=False))


def read_inbox_files(warehouse: Warehouse) -> dict[str, tuple[str, bool]]:
    """Each file's stamp, and whether it is a companion."""
    rows = warehouse.frame(f"SELECT path, stamp, companion FROM {INBOX_FILES.name}").itertuples(index=False)
    return {path: (stamp, companion) for path, stamp, companion in rows}


def record_inbox_files(warehouse: Warehouse, files: Mapping[str, tuple[str, bool]]) -> None:
    rows = pd.DataFrame([(path, *state) for path, state in files.items()], columns=INBOX_FILES.column_names)
    with warehouse.transaction() as connection:
        connection.execute(f"DELETE FROM {INBOX_FILES.name} WHERE path IN (SELECT unnest(?))", [list(files)])
        append(connection, INBOX_FILES, rows)


def undone_origins(warehouse: Warehouse) -> set[str]:
    """The files whose newest load was undone."""
    query = "SELECT origin FROM loads GROUP BY origin HAVING arg_max(undone_at IS NOT NULL, load_id)"
    return set(warehouse.frame(query)["origin"])
