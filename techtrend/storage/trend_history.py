"""What earlier runs found, as far as the trends step and its grading need it."""

from datetime import date

import pandas as pd

from techtrend.core.run import Run
from techtrend.core.tables import Table
from techtrend.storage.runs import visible_runs
from techtrend.storage.warehouse import Warehouse


def live_calls(warehouse: Warehouse, run: Run, until: date) -> pd.DataFrame:
    """The run_id and as_of_date of each quarter's last live run, of this scope and preset, that found trends."""
    runs, values = visible_runs(run, earlier=True)
    query = f"""
        SELECT max(run_id) AS run_id, arg_max(as_of_date, run_id) AS as_of_date
        FROM computed.trend_windows JOIN ({runs}) USING (run_id) WHERE as_of_date <= $until
        GROUP BY date_trunc('quarter', as_of_date) ORDER BY run_id
    """
    return warehouse.frame(query, values | {"until": until})


def rows_of_run(warehouse: Warehouse, table: Table, run_id: int) -> pd.DataFrame:
    return warehouse.frame(f"FROM {table.qualified} WHERE run_id = $run ORDER BY rowid", {"run": run_id})
