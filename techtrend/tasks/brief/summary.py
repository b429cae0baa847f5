"""The few tables that sum up a run in Prefect's UI, with their numbers as the brief words them."""

import pandas as pd

from techtrend.analysis.trends.ranking import as_shown
from techtrend.core.tables import Table
from techtrend.core.tables.findings import FINDINGS
from techtrend.core.tables.trends import TREND_CHANGES, TRENDS
from techtrend.report.wording import change, percent
from techtrend.storage.status import LOADED_IN_RUN, SOURCES, freshness_query
from techtrend.tasks.runtime.context import Context


def written_now(context: Context, table: Table) -> pd.DataFrame:
    """The table's rows if this very run wrote them, and else none."""
    rows = context.results(table)
    return rows[rows["run_id"] == context.run.run_id]


def findings(context: Context) -> pd.DataFrame:
    rows = context.results(FINDINGS).sort_values("rank")
    shown = rows.assign(
        share_before=rows["share_before"].map(percent, "ignore"),
        share_recent=rows["share_recent"].map(percent, "ignore"),
        novelty=rows["novelty"].where(rows["run_id"] == context.run.run_id),
    )
    measures = ["share_before", "share_recent", "documents_before", "documents_recent"]
    return shown[["rank", "name", "direction", "confidence", *measures, "novelty"]]


def ranked_trends(context: Context) -> pd.DataFrame:
    trends, growth = as_shown(context.results(TRENDS)), ["growth", "growth_low", "growth_high"]
    shown = trends.assign(
        share=trends["share"].map(percent, "ignore"),
        companies=[", ".join(list(companies)[:3]) for companies in trends["companies"]],
        **{name: trends[name].map(change, "ignore") for name in growth},
    )
    return shown[["rank", "name", "status", "families", "share", *growth, "evidence", "companies"]]


def trend_changes(context: Context) -> pd.DataFrame:
    return written_now(context, TREND_CHANGES)[["change", "name", "detail", "cause"]]


def rows_loaded(context: Context) -> pd.DataFrame:
    """What was loaded since this run began."""
    return context.warehouse.frame(LOADED_IN_RUN, {"run": context.run.run_id})


def source_states(context: Context) -> pd.DataFrame:
    return context.warehouse.frame(SOURCES)


def freshness(context: Context) -> pd.DataFrame:
    return context.warehouse.frame(freshness_query())
