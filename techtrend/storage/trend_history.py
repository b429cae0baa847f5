"""What earlier runs found, as far as the trends step and its grading need it."""

from datetime import date

import pandas as pd

from techtrend.core.run import Run
from techtrend.core.tables import Table
from techtrend.storage.warehouse import Warehouse


def bursts_are_current(warehouse: Warehouse, run: Run) -> bool:
    """Whether the news step has run for this date, preset and scope, on the same loads and with the same settings."""
    query = """
        SELECT run_id FROM outputs JOIN runs AS other USING (run_id), (FROM runs WHERE run_id = $run) AS own
        WHERE table_name = 'bursts' AND other.live = own.live
        AND (other.as_of_date, other.preset, other.scope) = (own.as_of_date, own.preset, own.scope)
        AND (other.run_id = own.run_id OR (
            other.settings->>'watchlist' = (own.settings->>'watchlist') AND NOT EXISTS (
                FROM loads WHERE kind = 'news' AND greatest(loaded_at, undone_at) > other.started_at
            )
        ))
    """
    return not warehouse.frame(query, {"run": run.run_id}).empty


def live_calls(warehouse: Warehouse, run: Run, until: date) -> pd.DataFrame:
    """The run_id and as_of_date of each quarter's last live run, of this scope and preset, that found trends."""
    query = """
        SELECT max(run_id) AS run_id, arg_max(as_of_date, run_id) AS as_of_date
        FROM computed.trend_windows JOIN runs USING (run_id)
        WHERE live AND preset = $preset AND scope = $scope AND as_of_date <= $until
        GROUP BY date_trunc('quarter', as_of_date) ORDER BY run_id
    """
    return warehouse.frame(query, {"preset": run.preset, "scope": run.scope, "until": until})


def rows_of_run(warehouse: Warehouse, table: Table, run_id: int) -> pd.DataFrame:
    return warehouse.frame(f"FROM {table.qualified} WHERE run_id = $run ORDER BY rowid", {"run": run_id})
