"""The sentiment step: score every tweet, and average the scores by share and trading day."""

from datetime import date

import pandas as pd

from techtrend.analysis.next_day.closes import closes_around
from techtrend.analysis.next_day.external_features import by_trading_day
from techtrend.analysis.sentiment.examples import TrainingSet, training_set_from
from techtrend.analysis.sentiment.model import SUBJECT, TASK, Scored, TrainingSetup, describe_model, score_tweets
from techtrend.analysis.sentiment.text import with_tickers
from techtrend.core.fingerprint import code_fingerprint
from techtrend.core.notice import Notice
from techtrend.core.step import Step
from techtrend.core.tables.next_day import DAILY_SENTIMENT, SENTIMENT_MODEL, TWEET_SENTIMENT
from techtrend.core.tables.runs import SCORES
from techtrend.storage.models import ModelStore
from techtrend.tasks.next_day.shared import sentiment_fingerprint
from techtrend.tasks.runtime.context import Context

_UNDATED = date(1970, 1, 1)


def score_sentiment(context: Context) -> Step:
    tweets = context.read("tweets")
    with context.step("sentiment") as step:
        step.fingerprint = sentiment_fingerprint(context)
        step.parts[SCORES] = [f"{TASK}|{SUBJECT}"]
        step.frames = {table: pd.DataFrame() for table in (TWEET_SENTIMENT, DAILY_SENTIMENT, SENTIMENT_MODEL, SCORES)}
        if tweets.empty:
            message = f"No tweets are loaded up to {context.run.as_of}. Load some with `techtrend ingest tweets`."
            step.notices.append(Notice("info", None, message))
            return step
        wanted = tweets[tweets["created_at"].notna() | tweets["label"].isna()]
        training_set, scored = _scored(context, wanted, learn_from=tweets)
        model = (training_set.labels, scored.classifier, len(training_set.texts), describe_model(training_set, scored))
        step.frames = {
            TWEET_SENTIMENT: scored.tweets,
            DAILY_SENTIMENT: _daily(with_tickers(scored.tweets)),
            SENTIMENT_MODEL: pd.DataFrame([model], columns=SENTIMENT_MODEL.column_names),
            SCORES: scored.scores,
        }
        if wanted.empty:
            message = "Undated labelled tweets serve for training only. Load tweets with a date, or without a label."
            step.notices.append(Notice("info", None, message))
        if (
            context.settings.sentiment.labels == "auto"
            and training_set.labels != "file"
            and tweets["label"].notna().any()
        ):
            step.notices.append(Notice("warning", None, "Too few tweets have labels to learn from, so none is used."))
    return step


def sentiment_of_shares(
    context: Context, tweets: pd.DataFrame, tickers: list[str], cutoff: pd.Timestamp
) -> pd.DataFrame:
    """These shares' tweets, scored by a model that has seen no tweet from `cutoff` on."""
    wanted = with_tickers(tweets)
    wanted = wanted[wanted["ticker"].isin(tickers)]
    if wanted.empty:
        return wanted
    last_day = min((cutoff - pd.Timedelta(days=1)).date(), context.run.as_of)
    earlier = context.at(last_day).read("tweets")
    # An undated tweet may be a later one, so it is used only as a labelled example.
    usable = earlier["created_at"].notna() | earlier["label"].notna()
    return _scored(context, wanted, learn_from=earlier[usable])[1].tweets


def _scored(context: Context, tweets: pd.DataFrame, learn_from: pd.DataFrame) -> tuple[TrainingSet, Scored]:
    settings = context.settings
    training_set = training_set_from(learn_from, settings.sentiment.labels)
    code = code_fingerprint("analysis/sentiment", "analysis/learning", "core/tone.py")
    shaping = [code, settings.sentiment.features, settings.sentiment.ngrams, settings.encoder, settings.seed]
    newest = (learn_from[learn_from["label"].notna()] if training_set.labels == "file" else learn_from)[
        "created_at"
    ].max()
    store = ModelStore(context.home, context.run, "sentiment", shaping)
    checkpoints = store.checkpoints(
        _UNDATED if pd.isna(newest) else newest.date(), training_set.labels, training_set.texts, training_set.classes
    )
    return training_set, score_tweets(
        tweets, TrainingSetup(training_set, settings.sentiment, context.encoder, settings.seed), checkpoints
    )


def _daily(tweets: pd.DataFrame) -> pd.DataFrame:
    days = []
    for ticker, own in tweets.groupby("ticker"):
        closes = closes_around(str(ticker), own["created_at"].min(), own["created_at"].max())
        days.append(by_trading_day(own, closes).dropna().reset_index(names="date").assign(ticker=ticker))
    return pd.concat(days, ignore_index=True) if days else pd.DataFrame()
