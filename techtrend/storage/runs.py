"""Recording runs, and the one rule for which of them a run may see."""

import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from importlib.metadata import version
from typing import Any

from techtrend.core.privacy import public_settings
from techtrend.core.run import Run, RunKind, utc_now
from techtrend.core.scope import SCOPE_COLUMNS, Scope
from techtrend.core.tables import Table
from techtrend.core.tables.runs import RUNS
from techtrend.storage.warehouse import Warehouse
from techtrend.storage.writes import next_id

_RECORDED_PACKAGES = ("techtrend", "duckdb", "torch", "optuna", "scikit-learn", "spacy", "sentence-transformers")
OWN_FIRST = "own DESC, run_id DESC"
"""The order in which the `visible_runs` count."""


def start_run(warehouse: Warehouse, run: Run, settings_json: str) -> Run:
    """Record `run`, and return it with its id."""
    values = {
        "started_at": utc_now(),
        "command": run.command,
        "kind": str(run.kind),
        "as_of_date": run.as_of,
        "preset": run.preset,
        "scope": run.scope.label,
        "live": run.live,
        "settings": public_settings(settings_json),
        "versions": json.dumps({package: version(package) for package in _RECORDED_PACKAGES}),
        **asdict(run.scope),
    }
    with warehouse.transaction() as connection:
        values["run_id"] = run_id = next_id(connection, RUNS)
        named = ", ".join(f"${name} AS {name}" for name in values)
        connection.execute(f"INSERT INTO runs BY NAME SELECT {named}, max(load_id) AS last_load_id FROM loads", values)
    return replace(run, run_id=run_id)


def visible_runs(run: Run, *, earlier: bool = False) -> tuple[str, dict[str, Any]]:
    """A query for the rows of `runs` whose results `run` may use, and its parameters. `own` marks its own scope's.

    They have its preset. A live run sees the live runs up to its date, and a replay only replays of its date. Its own
    scope comes first; for what that never wrote it sees the standing scope, and never another. With `earlier`, it
    sees only the live runs of its own scope that came before it, so a replay sees nothing.
    """
    own, standing = (
        " AND ".join(f"{column} IS NOT DISTINCT FROM ${prefix}{column}" for column in SCOPE_COLUMNS)
        for prefix in ("", "standing_")
    )
    when = "live AND as_of_date <= $as_of" if run.live else "NOT live AND as_of_date = $as_of"
    if earlier:
        when += f" AND own AND live AND run_id < {run.run_id}"
    values = asdict(run.scope) | {f"standing_{name}": value for name, value in asdict(run.scope.standing).items()}
    query = f"SELECT *, {own} AS own FROM main.runs WHERE preset = $preset AND (own OR {standing}) AND {when}"
    return query, values | {"preset": run.preset, "as_of": run.as_of}


def read_runs(warehouse: Warehouse, wrote: Sequence[Table] = ()) -> list[Run]:
    """Every run, or those that wrote one of these tables, oldest first."""
    query = """
        SELECT * EXCLUDE (settings, versions) FROM runs WHERE len($tables::VARCHAR[]) = 0
            OR run_id IN (SELECT run_id FROM outputs WHERE table_name IN (SELECT unnest($tables::VARCHAR[])))
        ORDER BY run_id
    """
    with warehouse.connection(read_only=True) as connection:
        rows = connection.execute(query, {"tables": [table.name for table in wrote]}).fetchall()
        names = [column[0] for column in connection.description]
    return [_as_run(dict(zip(names, row, strict=True))) for row in rows]


def newest_writer(warehouse: Warehouse, table: Table, run: Run) -> Run | None:
    """The newest run of this preset, and of its field if it has one, that wrote the table as of no later date."""
    writers = (
        other
        for other in reversed(read_runs(warehouse, [table]))
        if other.preset == run.preset and other.as_of <= run.as_of and run.scope.field in (None, other.scope.field)
    )
    return next(writers, None)


def _as_run(row: dict[str, Any]) -> Run:
    scope = {name: row[name] for name in SCOPE_COLUMNS}
    scope |= {name: tuple(value) for name, value in scope.items() if isinstance(value, list)}
    identity = (row["run_id"], row["as_of_date"], row["preset"], Scope(**scope), row["live"])
    return Run(*identity, row["command"], RunKind(row["kind"]))
