"""Which runs' results can go, and deleting them.

A run goes whole or stays whole. Its record in `runs`, `steps` and `notices` always stays, so no id is used twice.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from duckdb import DuckDBPyConnection

from techtrend.core.scope import SCOPE_COLUMNS
from techtrend.core.tables import declared_tables
from techtrend.core.tables.runs import NOTICES, OUTPUTS
from techtrend.storage.warehouse import Warehouse

_SCOPE = ", ".join(("preset", *SCOPE_COLUMNS))
# A brief says what changed since the run before its own, so live results need two. The last of the old runs stays too,
# since the runs after it show its results wherever they wrote none.
_SHOWN = f"""
    SELECT run_id FROM (
        SELECT run_id, table_name, part FROM outputs WHERE table_name <> '{NOTICES.name}'
        UNION ALL SELECT run_id, 'brief', '' FROM steps WHERE step = 'brief' AND NOT failed
    ) JOIN runs USING (run_id)
    WINDOW same AS (PARTITION BY table_name, part, live, {_SCOPE} ORDER BY run_id DESC)
    QUALIFY row_number() OVER same <= if(live, 2, 1) OR (live AND lag(started_at) OVER same >= $before)
"""
# The runs that `live_calls` picks once their three years are over.
_TO_BE_GRADED = f"""
    SELECT max(run_id) FROM runs SEMI JOIN computed.trend_windows USING (run_id) WHERE live
    GROUP BY {_SCOPE}, date_trunc('quarter', as_of_date)
"""


@dataclass(frozen=True)
class OldResults:
    run_ids: list[int]
    """The runs that can go, those with no results left included: their briefs may still be there."""
    runs: int
    """How many of them have results."""
    rows: int
    size: int
    """Roughly, their bytes in one copy of the warehouse."""


def old_results(warehouse: Warehouse, before: datetime, *, past_calls: bool) -> OldResults:
    """Of runs that began `before`. With `past_calls`, also those that are kept only to be graded."""
    needed = _SHOWN if past_calls else f"({_SHOWN}) UNION ({_TO_BE_GRADED})"
    old = f"SELECT run_id FROM runs WHERE started_at < $before AND run_id NOT IN ({needed}) ORDER BY run_id"
    with warehouse.connection(read_only=True) as connection:
        run_ids = [run_id for (run_id,) in connection.execute(old, {"before": before}).fetchall()]
        [(runs,)] = connection.execute(
            f"SELECT count(DISTINCT run_id) FROM outputs WHERE {_among(run_ids)} AND table_name <> '{NOTICES.name}'"
        ).fetchall()
        every_row = " UNION ALL ".join(f"SELECT run_id FROM {table}" for table in _result_tables())
        counts = f"SELECT count(*) FILTER ({_among(run_ids)}), count(*) FROM ({every_row})"
        [(rows, all_rows)] = connection.execute(counts).fetchall()
        return OldResults(run_ids, runs, rows, _bytes_of_results(connection) * rows // max(all_rows, 1))


def delete_results(warehouse: Warehouse, run_ids: Sequence[int]) -> None:
    """DuckDB never shrinks a file, so what stays is copied to a new one."""
    gone = _among(run_ids)
    kept = {table: f"FROM {table} WHERE NOT {gone}" for table in _result_tables()}
    kept[OUTPUTS.qualified] = f"FROM outputs WHERE NOT {gone} OR table_name = '{NOTICES.name}'"
    # A step with a fingerprint would be skipped next time, as if its results were still there.
    kept["main.steps"] = f"SELECT * REPLACE (if({gone}, NULL, fingerprint) AS fingerprint) FROM steps"
    warehouse.rewrite(kept)


def _result_tables() -> list[str]:
    return [table.qualified for table in declared_tables() if table.schema == "computed" and table is not NOTICES]


def _among(run_ids: Sequence[int]) -> str:
    """Not IN, which DuckDB may turn into a join: that need not keep the order of the rows."""
    return f"list_contains({[int(run_id) for run_id in run_ids]}::INTEGER[], run_id)"


def _bytes_of_results(connection: DuckDBPyConnection) -> int:
    blocks = " UNION ".join(
        f"SELECT unnest([block_id] || additional_block_ids) AS block FROM pragma_storage_info('{table}')"
        for table in _result_tables()
    )
    block_size = "SELECT block_size FROM pragma_database_size() WHERE database_name = current_database()"
    [(size,)] = connection.execute(f"SELECT count(*) * ({block_size}) FROM ({blocks}) WHERE block >= 0").fetchall()
    return int(size)
