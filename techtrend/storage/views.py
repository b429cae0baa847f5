"""The views of the snapshot. They are rebuilt with it, so changing one needs no migration."""

from collections.abc import Iterator
from datetime import date

from techtrend.core.tables import Table, declared_tables
from techtrend.storage.inputs import input_query, input_views

_RESULT_COLUMNS = "result.*, as_of_date, preset, scope"


def part_of(table: Table) -> str:
    return f"concat_ws('|', {', '.join(table.newest_by)})" if table.newest_by else "''"


def newest_rows(table: Table, runs_where: str, per: tuple[str, ...]) -> str:
    """A query for the rows of the newest run, among those that `runs_where` admits, for each part and each `per`."""
    return f"""
        SELECT {_RESULT_COLUMNS} FROM {table.qualified} AS result JOIN (
            SELECT run_id, as_of_date, preset, scope, part AS newest_part
            FROM main.outputs JOIN main.runs USING (run_id)
            WHERE table_name = '{table.name}' AND {runs_where}
            QUALIFY run_id = max(run_id) OVER (PARTITION BY {", ".join(("part", *per))})
        ) AS newest ON result.run_id = newest.run_id AND {part_of(table)} = newest_part
        ORDER BY result.rowid
    """


def view_statements() -> Iterator[str]:
    """A warehouse that was restored from a snapshot already has these, perhaps from an older version."""
    yield "CREATE SCHEMA IF NOT EXISTS history"
    yield "CREATE SCHEMA IF NOT EXISTS latest"
    for name in input_views():
        yield f"CREATE OR REPLACE VIEW main.{name} AS {input_query(name, date.max)}"
    for table in declared_tables():
        if table.schema == "computed":
            every_run = f"SELECT {_RESULT_COLUMNS} FROM {table.qualified} AS result JOIN main.runs USING (run_id)"
            newest = newest_rows(table, "true", per=("as_of_date", "preset", "scope"))
            latest = newest_rows(table, "live AND preset = 'default'", per=("scope",))
            yield f"CREATE OR REPLACE VIEW history.{table.name} AS {every_run}"
            yield f"CREATE OR REPLACE VIEW main.{table.name} AS {newest}"
            yield f"CREATE OR REPLACE VIEW latest.{table.name} AS {latest}"
