"""Reading everything that one brief shows, in one visit, so that a writer cannot come between two tables."""

from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd

from techtrend.core.run import Run, RunKind
from techtrend.core.tables import Table, declared_tables
from techtrend.core.tables.runs import NOTICES
from techtrend.storage.frames import read_frame
from techtrend.storage.runs import OWN_FIRST, visible_runs
from techtrend.storage.views import newest_rows
from techtrend.storage.warehouse import Warehouse


@dataclass(frozen=True)
class Stored:
    tables: dict[Table, pd.DataFrame]
    steps: pd.DataFrame
    """The newest run of each step, with that run's own columns."""
    loads: pd.DataFrame
    """The loads that those runs could see, each with its rows public by the as-of date and their span."""
    sources: pd.DataFrame
    """How each service answered. Only the last fetch is kept, so those asked again since have no row."""


def read_stored(warehouse: Warehouse, tables: Iterable[Table], run: Run) -> Stored:
    runs, values = visible_runs(run)
    with warehouse.connection(read_only=True) as connection:
        frames = {
            table: read_frame(connection, newest_rows(table, runs, order=OWN_FIRST), values)
            for table in tables
            if table is not NOTICES
        }
        # What a backtest noticed is no news, and a failure to write the brief is over now that one is being written.
        current = newest_rows(NOTICES, f"FROM ({runs}) WHERE kind <> '{RunKind.BACKTEST}'", order=OWN_FIRST)
        frames[NOTICES] = connection.execute(f"FROM ({current}) WHERE step <> 'brief'", values).df()
        steps = connection.execute(
            f"""SELECT * FROM steps JOIN ({runs}) USING (run_id) WHERE step <> 'brief'
            QUALIFY row_number() OVER (PARTITION BY step ORDER BY own DESC, finished_at DESC) = 1
            ORDER BY finished_at""",
            values,
        ).df()
        # A flow loads its inbox after its run began, so the cut is the time of the last step, not `last_load_id`.
        until = steps.finished_at.max() if len(steps) else pd.Timestamp.max.floor("s")
        loads = connection.execute(_loads_query(), {"as_of": run.as_of, "until": until}).df()
        fetched = "SELECT * FROM sources WHERE asked_at <= $until AND $live ORDER BY kind, source"
        sources = connection.execute(fetched, {"until": until, "live": run.live}).df()
    return Stored(frames, steps, loads, sources)


def _loads_query() -> str:
    observed = " UNION ALL ".join(
        f"SELECT load_id, known_from FROM {table.qualified}"
        for table in declared_tables()
        if table.schema == "observed"
    )
    return f"""
        SELECT * FROM loads JOIN (
            SELECT load_id, count(*) AS rows_public, min(known_from) AS first_date, max(known_from) AS last_date
            FROM ({observed}) WHERE known_from <= $as_of OR known_from IS NULL GROUP BY load_id
        ) USING (load_id) WHERE loaded_at <= $until AND undone_at IS NULL ORDER BY load_id
    """
