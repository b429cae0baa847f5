"""Choosing which stored results a brief shows, and gathering them."""

from dataclasses import replace
from datetime import date, timedelta

import pandas as pd

from techtrend.core.errors import InputError
from techtrend.core.home import Home
from techtrend.core.run import DEFAULT_SCOPE, Run
from techtrend.core.tables import Table
from techtrend.core.tables.prices import PRICE_CALLS
from techtrend.report.results import COMPARED_TABLES, LEADING_TABLES, SHOWN_TABLES, Results
from techtrend.storage.brief import read_runs, read_stored
from techtrend.storage.results import read_results
from techtrend.storage.warehouse import Warehouse
from techtrend.tasks.runtime.context import Context


def newest_run(
    home: Home, *, as_of: date | None, preset: str | None, field: str | None, scope: str | None
) -> tuple[Run, str | None]:
    """The newest run that has something to show and matches all that was asked for, and its field."""
    none_yet = InputError(f"There are no results in {home.root} yet. Make some with `techtrend run`.")
    if not home.warehouse.exists():
        raise none_yet
    every_run, leading = _runs_with_fields(Warehouse(home)), {table.name for table in LEADING_TABLES}
    runs = every_run.loc[[not leading.isdisjoint(tables) for tables in every_run.tables]]
    runs = runs[~runs.command.astype(str).str.startswith("backtest")]
    if runs.empty:
        raise none_yet
    if scope and field:
        scope = f"{field} {scope}"
    asked = {"as_of_date": as_of and pd.Timestamp(as_of), "preset": preset, "field": field, "scope": scope}
    matching = runs
    for column, value in asked.items():
        if value:
            matching = matching[matching[column] == value]
    if matching.empty:
        stored = dict.fromkeys(
            f"as of {run.as_of_date:%Y-%m-%d} (preset {run.preset}, scope {run.scope})"
            for run in runs[::-1].itertuples()
        )
        raise InputError(
            f"No stored results match these options. The newest are {'; '.join(list(stored)[:5])}."
            " Run `techtrend run` or `techtrend trends` with the same options first."
        )
    row = matching.iloc[-1]
    day = row.as_of_date
    if row.live and not as_of:
        # So that a backtest run on a later day counts too.
        day = _kin(every_run, row.preset, row.field).query("live").as_of_date.max()
    return Run(int(row.run_id), day.date(), row.preset, row.scope, bool(row.live)), row.field or None


def gather_results(context: Context) -> Results:
    run, day = context.run, pd.Timestamp(context.run.as_of)
    runs = _kin(_runs_with_fields(context.warehouse), run.preset, context.field or "")
    visible = runs.live & (runs.as_of_date <= day) if run.live else ~runs.live & (runs.as_of_date == day)
    stored = read_stored(context.warehouse, SHOWN_TABLES, run, runs.run_id[visible].tolist())
    return Results(
        run=run,
        field=context.field,
        settings=context.settings,
        inbox=context.home.inbox("patents"),
        tables=stored.tables,
        earlier={table: _before(context, table, stored.tables[table]) for table in COMPARED_TABLES},
        steps=stored.steps,
        loads=stored.loads,
        sources=stored.sources,
        closes=_recent_closes(context, stored.tables[PRICE_CALLS].ticker.tolist()),
    )


def is_main_scope(run: Run, field: str | None) -> bool:
    return run.preset == "default" and run.scope == (field or DEFAULT_SCOPE)


def _runs_with_fields(warehouse: Warehouse) -> pd.DataFrame:
    """A field's runs have its name as their scope, or as the start of it. Other runs get an empty field."""
    runs = read_runs(warehouse)
    fields = [
        max((name for name in names if f"{scope} ".startswith(f"{name} ")), key=len, default="")
        for scope, names in zip(runs.scope, runs.fields, strict=True)
    ]
    return runs.assign(field=fields)


def _kin(runs: pd.DataFrame, preset: str, field: str) -> pd.DataFrame:
    """The runs whose results may share a page."""
    return runs[(runs.preset == preset) & (runs.field == field)]


def _before(context: Context, table: Table, shown: pd.DataFrame) -> pd.DataFrame:
    if shown.empty or not context.run.live:
        return shown.iloc[:0]
    writer = replace(context.run, run_id=int(shown.run_id.iloc[0]), scope=shown.scope.iloc[0])
    return read_results(context.warehouse, table, writer, earlier=True)


def _recent_closes(context: Context, tickers: list[str]) -> pd.DataFrame:
    return context.read(
        "prices",
        columns="ticker, date, coalesce(adj_close, close) AS close",
        where="list_contains($tickers::VARCHAR[], ticker) AND date > $since",
        tickers=tickers,
        since=context.run.as_of - timedelta(days=366),
    )
