"""Recording runs, and writing and reading their results."""

import json
from collections.abc import Sequence
from datetime import date
from importlib.metadata import version

import pandas as pd
from duckdb import DuckDBPyConnection

from techtrend.core.notice import Notice
from techtrend.core.run import Run, is_live, utc_now
from techtrend.core.step import Step
from techtrend.core.tables import Table
from techtrend.core.tables.runs import NOTICES, RUNS
from techtrend.storage.views import newest_rows, part_of
from techtrend.storage.warehouse import Warehouse
from techtrend.storage.writes import append, next_id

_RECORDED_PACKAGES = ("techtrend", "duckdb", "torch", "optuna", "scikit-learn", "spacy", "sentence-transformers")


def start_run(warehouse: Warehouse, command: str, as_of: date, preset: str, scope: str, settings_json: str) -> Run:
    live = is_live(as_of)
    versions = json.dumps({package: version(package) for package in _RECORDED_PACKAGES})
    with warehouse.transaction() as connection:
        run_id = next_id(connection, RUNS)
        connection.execute(
            "INSERT INTO runs SELECT ?, ?, ?, ?, ?, ?, ?, ?, ?, max(load_id) FROM loads",
            [run_id, utc_now(), command, as_of, preset, scope, live, settings_json, versions],
        )
    return Run(run_id, as_of, preset, scope, live)


def save_step(warehouse: Warehouse, run: Run, step: Step, *, seconds: float, failed: bool = False) -> None:
    """A step's results appear whole or not at all."""
    notices = pd.DataFrame(step.notices, columns=list(Notice._fields)).assign(step=step.name)
    parts = step.parts | {NOTICES: [step.name]}
    with warehouse.transaction() as connection:
        ended = [run.run_id, step.name, utc_now(), seconds, failed]
        connection.execute("INSERT INTO steps VALUES (?, ?, ?, ?, ?)", ended)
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
    """The newest rows of this run's scope and preset that it may see, each with its run_id and as_of_date.

    A live run sees live runs; a replay sees only replays of the same date. `earlier` asks instead for what was newest
    before this run, for a live run to inherit from; a replay starts cold and gets no rows.
    """
    visible = "live AND as_of_date <= $as_of" if run.live else "NOT live AND as_of_date = $as_of"
    if earlier:
        visible += f" AND live AND run_id < {run.run_id}"
    query = newest_rows(table, f"preset = $preset AND scope = $scope AND {visible}", per=())
    return warehouse.frame(query, {"as_of": run.as_of, "preset": run.preset, "scope": run.scope})


def newest_writer(warehouse: Warehouse, table: Table, run: Run, field: str | None) -> Run | None:
    """The newest run of this preset, and of the field if one is named, that wrote the table as of no later date."""
    found = warehouse.frame(
        """SELECT run_id, as_of_date, scope, live FROM runs JOIN outputs USING (run_id)
        WHERE table_name = $name AND preset = $preset AND as_of_date <= $as_of AND coalesce(scope = $field, true)
        ORDER BY run_id DESC LIMIT 1""",
        {"name": table.name, "preset": run.preset, "as_of": run.as_of, "field": field},
    )
    runs = (Run(row.run_id, row.as_of_date.date(), run.preset, row.scope, row.live) for row in found.itertuples())
    return next(runs, None)
