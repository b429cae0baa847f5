"""Storing batches of input rows."""

import hashlib
from dataclasses import dataclass

import pandas as pd

from techtrend.core.batch import Batch
from techtrend.core.run import utc_now
from techtrend.core.tables.loads import LOADS, REJECTED_ROWS, WATERMARKS
from techtrend.storage.warehouse import Warehouse
from techtrend.storage.writes import append, next_id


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


def store_batch(warehouse: Warehouse, batch: Batch) -> Load:
    table, counts = batch.table, (len(batch.rows), len(batch.rejected))
    fingerprint = hashlib.sha256((table.name + batch.rows.to_csv(index=False)).encode()).hexdigest()
    with warehouse.transaction() as connection:
        for name, value in batch.watermarks.items():
            connection.execute(f"DELETE FROM {WATERMARKS.name} WHERE name = ?", [name])
            connection.execute(f"INSERT INTO {WATERMARKS.name} VALUES (?, ?, ?)", [name, value, utc_now()])
        if not any(counts):
            return Load(None, table.name, batch.origin, 0, 0, repeated=False)
        earlier = connection.execute(
            "SELECT load_id FROM loads WHERE fingerprint = ? AND undone_at IS NULL", [fingerprint]
        ).fetchone()
        if earlier:
            return Load(earlier[0], table.name, batch.origin, 0, 0, repeated=True)
        load_id = next_id(connection, LOADS)
        record = [load_id, utc_now(), table.name, batch.origin, batch.layout, batch.query, fingerprint, *counts, None]
        append(connection, LOADS, pd.DataFrame([record], columns=LOADS.column_names))
        append(connection, table, batch.rows, {"load_id": str(load_id), "known_from": table.known_from})
        append(connection, REJECTED_ROWS, batch.rejected, {"load_id": str(load_id)})
    return Load(load_id, table.name, batch.origin, *counts, repeated=False)


def read_watermarks(warehouse: Warehouse) -> dict[str, str]:
    return dict(warehouse.frame("SELECT name, value FROM watermarks").itertuples(index=False))
