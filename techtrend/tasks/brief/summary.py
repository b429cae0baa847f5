"""The few tables that sum up a run, for the terminal, Prefect's UI and alerts."""

import pandas as pd

from techtrend.analysis.trends.ranking import as_shown
from techtrend.core.tables.trends import TREND_CHANGES, TRENDS
from techtrend.storage.status import LOADED_IN_RUN, SOURCES, freshness_query
from techtrend.tasks.runtime.context import Context


def ranked_trends(context: Context) -> pd.DataFrame:
    trends = as_shown(context.results(TRENDS))
    leaders = [", ".join(list(companies)[:3]) for companies in trends["companies"]]
    columns = ["rank", "name", "status", "families", "share", "growth", "growth_low", "growth_high", "evidence"]
    return trends[columns].assign(companies=leaders)


def trend_changes(context: Context) -> pd.DataFrame:
    """What this very run found changed. One that did not rank the trends has no rows."""
    changes = context.results(TREND_CHANGES)
    return changes.loc[changes["run_id"] == context.run.run_id, ["change", "name", "detail", "cause"]]


def rows_loaded(context: Context) -> pd.DataFrame:
    """What was loaded since this run began."""
    return context.warehouse.frame(LOADED_IN_RUN, {"run": context.run.run_id})


def source_states(context: Context) -> pd.DataFrame:
    return context.warehouse.frame(SOURCES)


def freshness(context: Context) -> pd.DataFrame:
    return context.warehouse.frame(freshness_query())
