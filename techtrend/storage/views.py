"""The documented views. They are made again whenever their SQL has changed, so changing one needs no migration."""

import hashlib
from collections.abc import Iterator
from datetime import date
from functools import cache

from duckdb import DuckDBPyConnection

from techtrend.core.scope import SCOPE_COLUMNS
from techtrend.core.tables import Table, declared_tables
from techtrend.storage.inputs import input_query, input_views
from techtrend.storage.outdated import is_outdated
from techtrend.storage.schema import drop_views, table_ddl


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


def renew_views(connection: DuckDBPyConnection) -> None:
    """Making them takes longer than many a command, so a comment on one of them says which SQL they came from."""
    script, version = _script()
    made_from = "FROM duckdb_views() WHERE schema_name = 'main' AND view_name = 'documents' AND comment = ?"
    if not connection.execute(made_from, [version]).fetchall():
        connection.begin()
        drop_views(connection)
        connection.execute(f"{script}; COMMENT ON VIEW main.documents IS '{version}'")
        connection.commit()


@cache
def _script() -> tuple[str, str]:
    script, tables = ";".join(_view_statements()), ";".join(map(table_ddl, declared_tables()))
    return script, f"views {hashlib.sha256(f'{script}{tables}'.encode()).hexdigest()[:16]}"


def _view_statements() -> Iterator[str]:
    yield "CREATE SCHEMA IF NOT EXISTS history"
    yield "CREATE SCHEMA IF NOT EXISTS latest"
    for name in input_views():
        yield _view(f"main.{name}", input_query(name, date.max))
    for table in declared_tables():
        if table.schema == "computed":
            every_run = (
                f"SELECT {_result_columns(table)} FROM {table.qualified} AS result JOIN main.runs USING (run_id)"
            )
            newest = newest_rows(table, "FROM main.runs", per=("as_of_date", "preset", *SCOPE_COLUMNS))
            latest = newest_rows(table, "FROM main.runs WHERE live AND preset = 'default'", per=SCOPE_COLUMNS)
            yield _view(f"history.{table.name}", every_run)
            yield _view(f"main.{table.name}", newest)
            yield _view(f"latest.{table.name}", latest)


def _view(name: str, query: str) -> str:
    """The query is kept as text. As parse trees, the views would make each opening of the file five times as slow."""
    quoted = query.replace("'", "''")
    return f"CREATE VIEW {name} AS FROM query('{quoted}')"
