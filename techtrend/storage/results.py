"""Writing and reading the results of runs."""

from collections.abc import Sequence

import pandas as pd
from duckdb import DuckDBPyConnection

from techtrend.core.notice import Notice, NoticeCode
from techtrend.core.run import Run, utc_now
from techtrend.core.step import Step
from techtrend.core.tables import Table
from techtrend.core.tables.runs import NOTICES, OUTPUTS
from techtrend.storage.runs import OWN_FIRST, visible_runs
from techtrend.storage.views import newest_rows, part_of
from techtrend.storage.warehouse import Warehouse
from techtrend.storage.writes import append, typed_rows


def save_step(warehouse: Warehouse, run: Run, step: Step, *, seconds: float, failed: bool = False) -> None:
    """A step's results appear whole or not at all."""
    notices = pd.DataFrame(step.notices, columns=list(Notice._fields)).assign(step=step.name)
    parts = step.parts | {NOTICES: [step.name]}
    with warehouse.transaction() as connection:
        ended = [run.run_id, step.name, utc_now(), seconds, failed, step.fingerprint]
        connection.execute("INSERT INTO steps VALUES (?, ?, ?, ?, ?, ?)", ended)
        written = "SELECT table_name, part FROM outputs WHERE run_id = ?"
        before, outputs = set(connection.execute(written, [run.run_id]).fetchall()), []
        for table, rows in (step.frames | {NOTICES: notices}).items():
            own = sorted({*parts.get(table, []), *_parts_in(connection, table, rows)}) if table.newest_by else [""]
            # A later step of the same run may write a table again, and then replaces the parts that it writes.
            if again := [part for part in own if (table.name, part) in before]:
                stale = f"run_id = ? AND {part_of(table)} IN (SELECT unnest(?))"
                connection.execute(f"DELETE FROM {table.qualified} WHERE {stale}", [run.run_id, again])
            append(connection, table, rows, {"run_id": str(run.run_id)})
            outputs += [(run.run_id, table.name, part) for part in own if part not in again]
        append(connection, OUTPUTS, pd.DataFrame(outputs, columns=OUTPUTS.column_names))


def _parts_in(connection: DuckDBPyConnection, table: Table, rows: pd.DataFrame) -> list[str]:
    """Worked out in SQL, so that they are spelt as the views spell them."""
    if rows.empty:
        return []
    with typed_rows(connection, table, rows.reindex(columns=list(table.newest_by))) as typed:
        return [part for (part,) in connection.execute(f"SELECT DISTINCT {part_of(table)} FROM ({typed})").fetchall()]


def read_results(
    warehouse: Warehouse, table: Table, run: Run, *, earlier: bool = False, columns: Sequence[str] = ()
) -> pd.DataFrame:
    """The newest rows that `run` may see, each with its run_id and as_of_date. `visible_runs` has the rule."""
    runs, values = visible_runs(run, earlier=earlier)
    return warehouse.frame(
        f"SELECT {', '.join(columns) or '*'} FROM ({newest_rows(table, runs, order=OWN_FIRST)})", values
    )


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
