"""The views of the snapshot. They are rebuilt with it, so changing one needs no migration."""

from collections.abc import Iterator
from datetime import date

from techtrend.core.scope import SCOPE_COLUMNS
from techtrend.core.tables import Table, declared_tables
from techtrend.storage.inputs import input_query, input_views
from techtrend.storage.outdated import is_outdated


def _result_columns(table: Table) -> str:
    return f"result.*, as_of_date, preset, scope, {is_outdated(table)} AS outdated"


def part_of(table: Table) -> str:
    return f"concat_ws('|', {', '.join(table.newest_by)})" if table.newest_by else "''"


def newest_rows(table: Table, runs: str, *, per: tuple[str, ...] = (), order: str = "run_id DESC") -> str:
    """A query for the rows of one run for each part and each `per`: the first, by `order`, of the query `runs`."""
    return f"""
        SELECT {_result_columns(table)} FROM {table.qualified} AS result JOIN (
            SELECT run_id, as_of_date, preset, scope, part AS newest_part
            FROM main.outputs JOIN ({runs}) USING (run_id) WHERE table_name = '{table.name}'
            QUALIFY row_number() OVER (PARTITION BY {", ".join(("part", *per))} ORDER BY {order}) = 1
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
            every_run = (
                f"SELECT {_result_columns(table)} FROM {table.qualified} AS result JOIN main.runs USING (run_id)"
            )
            newest = newest_rows(table, "FROM main.runs", per=("as_of_date", "preset", *SCOPE_COLUMNS))
            latest = newest_rows(table, "FROM main.runs WHERE live AND preset = 'default'", per=SCOPE_COLUMNS)
            yield f"CREATE OR REPLACE VIEW history.{table.name} AS {every_run}"
            yield f"CREATE OR REPLACE VIEW main.{table.name} AS {newest}"
            yield f"CREATE OR REPLACE VIEW latest.{table.name} AS {latest}"
