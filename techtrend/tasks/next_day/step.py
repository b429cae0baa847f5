"""The nightly run's way into the next-day models. It imports them only if they are in use."""

import pandas as pd

from techtrend.core.tables.market_inputs import EARNINGS, MACRO, TWEETS
from techtrend.core.tables.next_day import NEXT_DAY_FORECASTS, SENTIMENT_MODEL
from techtrend.storage.inputs import public_rows
from techtrend.tasks.next_day.shared import STEP, sentiment_fingerprint
from techtrend.tasks.runtime.context import Context


def update_next_day(context: Context) -> None:
    loaded = [
        table for table in (TWEETS, MACRO, EARNINGS) if len(public_rows(context.warehouse, table, context.run.as_of))
    ]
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


def _sentiment_is_due(context: Context, loaded: bool) -> bool:
    """Results are only ever added, so an unchanged archive is not stored again every night."""
    if context.results(SENTIMENT_MODEL).empty:
        return loaded
    return not context.is_current("sentiment", sentiment_fingerprint(context))
