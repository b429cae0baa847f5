"""Choosing which stored results a brief shows, and gathering them."""

from dataclasses import replace
from datetime import date, timedelta

import pandas as pd

from techtrend.core.documents import DOCUMENT_KINDS, PATENTS
from techtrend.core.errors import InputError
from techtrend.core.home import Home
from techtrend.core.run import Run, RunKind
from techtrend.core.scope import Scope
from techtrend.core.tables import Table
from techtrend.core.tables.prices import PRICE_CALLS
from techtrend.core.tables.runs import SCORES
from techtrend.core.tables.trends import TREND_CALLS, TREND_PATENTS, TREND_WINDOWS, TRENDS
from techtrend.report.results import COMPARED_TABLES, LEADING_TABLES, SHOWN_TABLES, Results
from techtrend.storage.brief import Stored, read_stored
from techtrend.storage.results import read_results
from techtrend.storage.runs import read_runs
from techtrend.storage.warehouse import Warehouse
from techtrend.tasks.documents.analysed import runs_on
from techtrend.tasks.runtime.context import Context


def newest_run(home: Home, *, as_of: date | None, preset: str | None, scope: Scope) -> Run:
    """The newest run that has something to show and matches all that was asked for. An empty scope matches any."""
    warehouse = Warehouse(home)
    runs = read_runs(warehouse, LEADING_TABLES) if home.warehouse.exists() else []
    runs = [run for run in runs if run.kind is not RunKind.BACKTEST]
    if not runs:
        raise InputError(f"There are no results in {home.root} yet. Make some with `techtrend run`.")
    matching = [
        run
        for run in runs
        if as_of in (None, run.as_of) and preset in (None, run.preset) and _is_asked_for(run.scope, scope)
    ]
    matching = runs_on(warehouse, matching, scope.document_kind)
    if not matching:
        stored = dict.fromkeys(
            f"as of {run.as_of} (preset {run.preset}, scope {run.scope.label})" for run in runs[::-1]
        )
        raise InputError(
            f"No stored results match these options. The newest are {'; '.join(list(stored)[:5])}."
            " Run `techtrend run` or `techtrend trends` with the same options first."
        )
    newest = matching[-1]
    # After `trends --all` and then `bursts`, the scope with trends is the one that shows both.
    ranked = [run for run in read_runs(warehouse, [TRENDS]) if run in matching and _could_share_page(run, newest)]
    if ranked and newest.scope.is_standing and all(run.scope != newest.scope for run in ranked):
        newest = replace(newest, scope=ranked[-1].scope)
    if newest.live and not as_of:
        # So that a backtest run on a later day counts too.
        days = (run.as_of for run in read_runs(warehouse) if _could_share_page(run, newest))
        newest = replace(newest, as_of=max(days))
    return newest


def gather_results(context: Context) -> Results:
    stored = read_stored(context.warehouse, SHOWN_TABLES, context.run)
    return Results(
        run=context.run,
        settings=context.settings,
        tables=stored.tables | _own_record(stored),
        earlier={table: _before(context, table, stored.tables[table]) for table in COMPARED_TABLES},
        steps=stored.steps,
        loads=_loads_in_use(context, stored),
        sources=stored.sources,
        closes=_recent_closes(context, stored.tables[PRICE_CALLS].ticker.tolist()),
    )


def _own_record(stored: Stored) -> dict[Table, pd.DataFrame]:
    """Past calls and their scores, without those on another kind of document than the trends are of."""
    scores, calls = stored.tables[SCORES], stored.tables[TREND_CALLS]
    kinds = stored.tables[TREND_WINDOWS].document_kind.dropna()
    if kinds.empty:
        return {}
    of_trends = scores.task == "trends"
    named = scores[of_trends & scores.metric.isin(list(DOCUMENT_KINDS))]
    kind_of_run = dict(zip(named.run_id, named.metric, strict=True))
    # Version 0.1 named no kind, since it had only patents.
    own = [run for run in {*scores.run_id, *calls.run_id} if kind_of_run.get(run, PATENTS.name) == kinds.iloc[0]]
    return {SCORES: scores[~of_trends | scores.run_id.isin(own)], TREND_CALLS: calls[calls.run_id.isin(own)]}


def _is_asked_for(scope: Scope, asked: Scope) -> bool:
    if asked.field not in (None, scope.field):
        return False
    scope, asked = (replace(one, document_kind=None) for one in (scope, asked))
    return asked.is_standing or asked == scope


def _could_share_page(run: Run, other: Run) -> bool:
    same_time = run.live == other.live and (run.live or run.as_of == other.as_of)
    return same_time and (run.preset, run.scope.field) == (other.preset, other.scope.field)


def _before(context: Context, table: Table, shown: pd.DataFrame) -> pd.DataFrame:
    """The table as it was before the run that wrote the `shown` rows."""
    if shown.empty:
        return shown
    run = context.run
    writer = replace(run, run_id=int(shown.run_id.iloc[0]), scope=run.scope_of(shown.scope.iloc[0]))
    return read_results(context.warehouse, table, writer, earlier=True)


def _loads_in_use(context: Context, stored: Stored) -> pd.DataFrame:
    """Without the loads of documents that hold none of those analysed, so that no source is credited for nothing."""
    loads, kinds = stored.loads, stored.tables[TREND_WINDOWS].document_kind.dropna()
    if kinds.empty or (loads.kind == kinds.iloc[0]).sum() < 2:
        return loads
    documents = context.documents(DOCUMENT_KINDS[kinds.iloc[0]], ("document_id", "load_ids"))
    holding = documents.load_ids[documents.document_id.isin(stored.tables[TREND_PATENTS].family_id)].explode()
    return loads[(loads.kind != kinds.iloc[0]) | loads.load_id.isin(holding) | holding.empty]


def _recent_closes(context: Context, tickers: list[str]) -> pd.DataFrame:
    first = context.run.as_of - timedelta(days=365)
    prices = context.read("prices", among={"ticker": tickers}, since={"date": first})
    return prices[["ticker", "date"]].assign(close=prices["adj_close"].fillna(prices["close"]))
