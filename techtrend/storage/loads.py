"""Storing batches of input rows, and withdrawing them."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import pandas as pd
import pyarrow as pa
from duckdb import DuckDBPyConnection

from techtrend.core.batch import Batch
from techtrend.core.errors import InputError
from techtrend.core.run import utc_now
from techtrend.core.tables import Table, declared_tables
from techtrend.core.tables.inputs import NEWS
from techtrend.core.tables.loads import LOADS, REJECTED_ROWS, REPLACED_ROWS, WATERMARKS
from techtrend.storage.corrections import correct_earlier_versions, given_values, take_back_corrections
from techtrend.storage.identities import identity_of
from techtrend.storage.inputs import news
from techtrend.storage.warehouse import Warehouse
from techtrend.storage.writes import append, next_id

_DERIVED = {NEWS: news.KEYS}
# They count in a fingerprint only where they are filled, so a file that was loaded under format 1 is still known.
_NEWER_COLUMNS = (
    *("split_ratio", "cited_by", "family_size", "legal_status"),
    *("priority_country", "family_countries", "inventor_applicants"),
)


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
    rows_new: int = 0
    rows_changed: int = 0
    rows_already_there: int = 0
    """These three add up to the rows that were read, in a repeated load too."""
    rows_withdrawn: int = 0
    """Rows of the file's earlier version that this one no longer has."""
    unused_columns: tuple[str, ...] = ()
    unread_cells: Mapping[str, int] = field(default_factory=dict)
    """How many optional cells were left empty for each reason."""
    notes: tuple[str, ...] = ()
    """What the user should know about how its rows fit with the others."""


@dataclass(frozen=True)
class SavedFile:
    """The file that a batch was read from."""

    content_hash: str
    asked_for: bool = True
    """The user named it. One that merely lies in the inbox neither revives an undone load nor overrides later ones."""
    followed_by: Sequence[str] = ()
    """The files that the same command loads after it, and that would have the last word anyway."""


def store_batch(warehouse: Warehouse, batch: Batch, file: SavedFile | None = None) -> Load:
    table, read = batch.table, len(batch.rows)
    load = Load(None, table.name, batch.origin, 0, 0, False, batch.layout)
    load = replace(load, unused_columns=batch.unused, unread_cells=batch.unread)
    with warehouse.transaction() as connection:
        for name, value in batch.watermarks.items():
            connection.execute(f"DELETE FROM {WATERMARKS.name} WHERE name = ?", [name])
            connection.execute(f"INSERT INTO {WATERMARKS.name} VALUES (?, ?, ?)", [name, value, utc_now()])
        if batch.rows.empty and batch.rejected.empty:
            return load
        fingerprint = _fingerprint(connection, batch)
        if earlier := _standing_copy(connection, batch, fingerprint, file):
            return replace(load, load_id=earlier, repeated=True, rows_already_there=read)
        load_id = next_id(connection, LOADS)
        stamps = {"load_id": str(load_id), "known_from": table.known_from, **_DERIVED.get(table, {})}
        append(connection, table, batch.rows, stamps)
        append(connection, REJECTED_ROWS, batch.rejected, {"load_id": str(load_id)})
        new, there = _count_rows(connection, table, load_id)
        shared = {"load_id": load_id, "query": batch.query, "rows_loaded": read, "rows_rejected": len(batch.rejected)}
        shared |= {"rows_new": new, "rows_changed": read - new - there, "rows_already_there": there}
        record = {"loaded_at": utc_now(), "kind": table.name, "origin": batch.origin, "layout": batch.layout}
        record |= {"fingerprint": fingerprint, "file_hash": file and file.content_hash, "options": batch.options}
        append(connection, LOADS, pd.DataFrame([record | shared]))
    reasons = batch.rejected["reason"].value_counts().to_dict() if len(batch.rejected) else {}
    tickers, series = (tuple(batch.rows[n].dropna().unique()) if n in batch.rows else () for n in ("ticker", "series"))
    return replace(load, reasons=reasons, tickers=tickers, series=series, **shared)  # type: ignore[arg-type]


def apply_corrections(warehouse: Warehouse, load: Load) -> Load:
    """For the one load of a file: take back what it corrects in that file's earlier versions."""
    with warehouse.transaction() as connection:
        own = "FROM loads WHERE load_id = ? AND origin = ? AND undone_at IS NULL AND follows_load_id IS NULL"
        if load.load_id is None or not connection.execute(own, [load.load_id, load.origin]).fetchone():
            return load
        mended, withdrawn = correct_earlier_versions(connection, _table(load.kind), load.load_id)
        if mended := min(mended, load.rows_new):
            connection.execute(
                "UPDATE loads SET rows_new = rows_new - $n, rows_changed = rows_changed + $n WHERE load_id = $load",
                {"n": mended, "load": load.load_id},
            )
    return replace(
        load, rows_new=load.rows_new - mended, rows_changed=load.rows_changed + mended, rows_withdrawn=withdrawn
    )


def _table(kind: str) -> Table:
    return next(table for table in declared_tables() if table.qualified == f"observed.{kind}")


def _standing_copy(
    connection: DuckDBPyConnection, batch: Batch, fingerprint: str, file: SavedFile | None
) -> int | None:
    """The load that has these very rows, unless storing them again would put right what has happened since."""
    found = connection.execute(
        """SELECT load_id, undone_at IS NOT NULL, origin = $origin FROM loads
        WHERE fingerprint = $fingerprint AND (undone_at IS NULL OR $undone_too)
        ORDER BY undone_at IS NULL DESC, origin = $origin DESC, load_id DESC""",
        {"fingerprint": fingerprint, "origin": batch.origin, "undone_too": bool(file and not file.asked_for)},
    ).fetchone()
    if found is None:
        return None
    load_id, undone, same_path = found
    if file is None or undone:
        return int(load_id)
    other_version = connection.execute(
        "FROM loads WHERE origin = ? AND kind = ? AND load_id > ? AND file_hash <> ? AND undone_at IS NULL",
        [batch.origin, batch.table.name, load_id if same_path else 0, file.content_hash],
    ).fetchone()
    return None if other_version or (file.asked_for and _overridden(connection, batch, load_id, file)) else int(load_id)


def _overridden(connection: DuckDBPyConnection, batch: Batch, load_id: int, file: SavedFile) -> bool:
    """Whether a later load has replaced one of this load's rows, or given it other values."""
    table, identity = batch.table, identity_of(batch.table)
    later = connection.execute(
        """SELECT load_id FROM loads WHERE load_id > $load AND kind = $kind AND undone_at IS NULL
        AND (origin = $origin OR $any_source) AND origin NOT IN (SELECT unnest($next::VARCHAR[]))""",
        {"load": load_id, "kind": table.name, "origin": batch.origin}
        | {"any_source": identity.later_wins, "next": list(file.followed_by)},
    ).fetchall()
    if connection.execute(f"FROM {REPLACED_ROWS.name} WHERE load_id = ? LIMIT 1", [load_id]).fetchone():
        return True
    if not later:
        return False
    keyed = f"SELECT *, hash({identity.key}) AS identity FROM {table.qualified}"
    differs = " OR ".join(f'own."{name}" <> later."{name}"' for name in table.column_names)
    query = f"""
        FROM ({keyed} WHERE load_id = ?) AS own
        JOIN ({keyed} WHERE load_id IN (SELECT unnest(?))) AS later USING (identity) WHERE {differs} LIMIT 1
    """
    return connection.execute(query, [load_id, [number for (number,) in later]]).fetchone() is not None


def _count_rows(connection: DuckDBPyConnection, table: Table, load_id: int) -> tuple[int, int]:
    """How many of a load's rows are new, and how many the last load that had them gave just so."""
    key, values = f"hash({identity_of(table).key})", given_values(connection, table, load_id)
    [(new, there)] = connection.execute(f"""
        WITH own AS (SELECT {key} AS identity, {values} AS content FROM {table.qualified} WHERE load_id = {load_id}),
        stored AS (
            SELECT {key} AS identity, {values} AS content FROM {table.qualified}
            WHERE load_id < {load_id} AND {key} IN (SELECT identity FROM own)
            QUALIFY load_id = max(load_id) OVER (PARTITION BY identity)
        )
        SELECT count(*) FILTER (identity NOT IN (SELECT identity FROM stored)),
            count(*) FILTER (hash(identity, content) IN (SELECT hash(identity, content) FROM stored))
        FROM own
    """).fetchall()
    return new, there


def _fingerprint(connection: DuckDBPyConnection, batch: Batch) -> str:
    """Made from sums of the rows' own hashes, so that their order does not count."""
    parts = ((batch.table, batch.rows), (REJECTED_ROWS, batch.rejected.filter(["content"])))
    sums = [_sum_of_hashes(connection, table, rows) for table, rows in parts]
    return hashlib.sha256(f"{batch.table.name} {sums}".encode()).hexdigest()


def _sum_of_hashes(connection: DuckDBPyConnection, table: Table, rows: pd.DataFrame) -> int:
    if rows.empty:
        return 0
    cells = []
    for column in table.columns:
        text = f'"{column.name}"::{column.type}::VARCHAR' if column.name in rows else "NULL"
        cells.append(f"'{column.name}' || {text}" if column.name in _NEWER_COLUMNS else f"ifnull({text}, '')")
    row_hash = f"(md5_number(concat_ws(chr(31), {', '.join(cells)})) >> 64)::UBIGINT"
    connection.register("hashed", pa.Table.from_pandas(rows, preserve_index=False))
    [(total,)] = connection.execute(f"SELECT sum({row_hash}) FROM hashed").fetchall()
    connection.unregister("hashed")
    return int(total)


def undo_load(warehouse: Warehouse, load_id: int) -> Load:
    """Withdraw a load's rows, and bring back those that it corrected. Its record stays, so its id is never reused."""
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
        take_back_corrections(connection, _table(kind), load_id)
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
