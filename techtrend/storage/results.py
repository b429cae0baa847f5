"""Writing and reading the results of runs."""

from collections.abc import Sequence

import pandas as pd
from duckdb import DuckDBPyConnection

from techtrend.core.notice import Notice, NoticeCode
from techtrend.core.run import Run, utc_now
from techtrend.core.step import Step
from techtrend.core.tables import Table
from techtrend.core.tables.runs import NOTICES
from techtrend.storage.runs import OWN_FIRST, visible_runs
from techtrend.storage.views import newest_rows, part_of
from techtrend.storage.warehouse import Warehouse
from techtrend.storage.writes import append


def save_step(warehouse: Warehouse, run: Run, step: Step, *, seconds: float, failed: bool = False) -> None:
    """A step's results appear whole or not at all."""
    notices = pd.DataFrame(step.notices, columns=list(Notice._fields)).assign(step=step.name)
    parts = step.parts | {NOTICES: [step.name]}
    with warehouse.transaction() as connection:
        ended = [run.run_id, step.name, utc_now(), seconds, failed, step.fingerprint]
        connection.execute("INSERT INTO steps VALUES (?, ?, ?, ?, ?, ?)", ended)
        for table, rows in (step.frames | {NOTICES: notices}).items():
            _write_result(connection, run, table, rows, parts.get(table, []) if table.newest_by else [""])


def _write_result(
    connection: DuckDBPyConnection, run: Run, table: Table, rows: pd.DataFrame, covered: Sequence[str]
) -> None:
    """A later step of the same run may write a table again, and then replaces the parts that it writes."""
    # Staged under run 0, which no run has, so that SQL can work out the parts before the old ones go.
    append(connection, table, rows, {"run_id": "0"})
    parts = f"""(
        SELECT {part_of(table)} AS part FROM {table.qualified} WHERE run_id = 0 UNION SELECT unnest($covered::VARCHAR[])
    )"""
    values = {"run": run.run_id, "covered": list(covered)}
    connection.execute(f"DELETE FROM {table.qualified} WHERE run_id = $run AND {part_of(table)} IN {parts}", values)
    connection.execute(
        f"INSERT INTO outputs SELECT $run, '{table.name}', part FROM {parts} EXCEPT SELECT * FROM outputs", values
    )
    connection.execute(f"UPDATE {table.qualified} SET run_id = ? WHERE run_id = 0", [run.run_id])


def read_results(warehouse: Warehouse, table: Table, run: Run, *, earlier: bool = False) -> pd.DataFrame:
    """The newest rows that `run` may see, each with its run_id and as_of_date. `visible_runs` has the rule."""
    runs, values = visible_runs(run, earlier=earlier)
    return warehouse.frame(newest_rows(table, runs, order=OWN_FIRST), values)


def newest_fingerprint(warehouse: Warehouse, step: str, run: Run) -> str | None:
    """Of the step whose results `run` sees."""
    runs, values = visible_runs(run)
    query = f"""
        SELECT fingerprint FROM steps JOIN ({runs}) USING (run_id) WHERE step = $step AND NOT failed
        ORDER BY own DESC, finished_at DESC LIMIT 1
    """
    return next(iter(warehouse.frame(query, values | {"step": step})["fingerprint"].dropna()), None)


def has_ended(warehouse: Warehouse, step: str, run: Run) -> bool:
    query = "SELECT 1 FROM steps WHERE run_id = $run AND step = $step"
    return not warehouse.frame(query, {"run": run.run_id, "step": step}).empty


def as_notices(rows: pd.DataFrame) -> list[Notice]:
    """From rows of `notices`."""
    cells = rows[list(Notice._fields)].astype(object)
    plain = cells.where(cells.notna(), None).itertuples(index=False)
    return [Notice(level, subject, message, code and NoticeCode(code)) for level, subject, message, code in plain]
