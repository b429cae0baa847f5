"""The nightly run's way into the next-day models. It imports them only if they are in use."""

import pandas as pd

from techtrend.core.tables import Table
from techtrend.core.tables.market_inputs import EARNINGS, MACRO, TWEETS
from techtrend.core.tables.next_day import NEXT_DAY_FORECASTS, SENTIMENT_MODEL
from techtrend.tasks.runtime.context import Context

STEP = "next day"

# Whether that run scored the same tweets under the same settings as this one would.
_STILL_SCORED = """
    SELECT 1 FROM runs AS earlier JOIN steps USING (run_id), runs AS this
    WHERE earlier.run_id = $earlier AND this.run_id = $this AND step = 'sentiment'
        AND earlier.settings = this.settings AND earlier.versions = this.versions
        AND earlier.started_at > (SELECT max(greatest(loaded_at, undone_at)) FROM loads WHERE kind = 'tweets')
"""


def update_next_day(context: Context) -> None:
    loaded = [table for table in (TWEETS, MACRO, EARNINGS) if _is_loaded(context, table)]
    if _sentiment_is_due(context, TWEETS in loaded):
        from techtrend.tasks.next_day.sentiment import score_sentiment

        score_sentiment(context)
    if loaded or context.settings.next_day.tickers:
        from techtrend.tasks.next_day.forecast import forecast_next_day

        forecast_next_day(context)
        return
    with context.step(STEP) as step:
        # Nothing keeps an earlier forecast fresh, so the brief must not show it.
        if outdated := list(context.results(NEXT_DAY_FORECASTS)["ticker"]):
            step.frames[NEXT_DAY_FORECASTS], step.parts[NEXT_DAY_FORECASTS] = pd.DataFrame(), outdated


def _is_loaded(context: Context, table: Table) -> bool:
    query = f"SELECT 1 FROM {table.qualified} WHERE known_from <= $as_of LIMIT 1"
    return not context.warehouse.frame(query, {"as_of": context.run.as_of}).empty


def _sentiment_is_due(context: Context, loaded: bool) -> bool:
    """Results are only ever added, so an unchanged archive is not stored again every night."""
    last = context.results(SENTIMENT_MODEL)
    if last.empty:
        return loaded
    runs = {"earlier": int(last["run_id"].iloc[0]), "this": context.run.run_id}
    return context.warehouse.frame(_STILL_SCORED, runs).empty
