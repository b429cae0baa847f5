"""The sentiment of tweets."""

from dataclasses import dataclass
from datetime import date
from typing import Unpack

import pandas as pd

from techtrend.core.notice import Notice
from techtrend.core.tables.next_day import DAILY_SENTIMENT, SENTIMENT_MODEL, TWEET_SENTIMENT
from techtrend.core.tables.runs import SCORES
from techtrend.tasks.next_day.sentiment import score_sentiment
from techtrend.tasks.runtime.context import RunOptions, open_run


@dataclass(frozen=True)
class Sentiment:
    """Each frame has the columns of its view."""

    as_of: date
    notices: list[Notice]
    tweets: pd.DataFrame
    daily: pd.DataFrame
    model: pd.DataFrame
    scores: pd.DataFrame


def sentiment(*, labels: str | None = None, **options: Unpack[RunOptions]) -> Sentiment:
    """Score every tweet. `labels` says what to learn from: auto, file, keywords or afinn."""
    with open_run("sentiment", {"sentiment": {"labels": labels}}, **options) as context:
        step = score_sentiment(context)
    tables = (TWEET_SENTIMENT, DAILY_SENTIMENT, SENTIMENT_MODEL, SCORES)
    return Sentiment(context.run.as_of, step.notices, *(step.frames[t].reindex(columns=t.column_names) for t in tables))
