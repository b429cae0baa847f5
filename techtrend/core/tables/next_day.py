"""Sentiment, and the next-day forecasts with their record."""

from techtrend.core.tables import Column, Table

_TICKER = Column("ticker", "VARCHAR", "Yahoo's symbol", required=True)

TWEET_SENTIMENT = Table(
    "tweet_sentiment",
    "computed",
    "one tweet, other than an undated labelled one, which serves for training only",
    (
        Column("text", "VARCHAR", "as loaded", required=True),
        Column("ticker", "VARCHAR", "as loaded"),
        Column("created_at", "TIMESTAMP", "UTC"),
        Column("sentiment", "DOUBLE", "-1..1: the chance that it is positive, less that of negative", required=True),
        Column("label", "VARCHAR", "the likeliest of negative, neutral and positive", required=True),
    ),
)

DAILY_SENTIMENT = Table(
    "daily_sentiment",
    "computed",
    "one share's tweets between the close of the trading day before and this day's close",
    (
        _TICKER,
        Column("date", "DATE", "the trading day; after the as-of date for tweets since the last close", required=True),
        Column("tweets", "INTEGER", "how many; a day with none has no row", required=True),
        Column("sentiment", "DOUBLE", "their mean, -1..1", required=True),
    ),
    key=("ticker", "date"),
)

SENTIMENT_MODEL = Table(
    "sentiment_model",
    "computed",
    "the model that scored the tweets",
    (
        Column("labels", "VARCHAR", "what it learned from: file, keywords or afinn", required=True),
        Column("classifier", "VARCHAR", "linear, network, both, or rule where there was too little to learn from"),
        Column("examples", "INTEGER", "tweets that it learned from", required=True),
        Column("statement", "VARCHAR", "what it was trained on and how well it does, in plain words", required=True),
    ),
)

NEXT_DAY_FORECASTS = Table(
    "next_day_forecasts",
    "computed",
    "one share's forecast for the trading day after its last close, and the record behind it",
    (
        _TICKER,
        Column("origin_date", "DATE", "the last close", required=True),
        Column("expected_return", "DOUBLE", "close to close; 0.01 is +1%", required=True),
        Column("position", "VARCHAR", "long or flat: what the simulated strategy holds from the next open"),
        Column("days", "INTEGER", "past forecasts in its record", required=True),
        Column("accuracy", "DOUBLE", "the share of them that had the right direction"),
        Column("always_up_accuracy", "DOUBLE", "the share of those days on which it rose"),
        Column("skill_shown", "BOOLEAN", "whether it beat both naive rules by more than chance", required=True),
        Column("statement", "VARCHAR", "the record in plain words", required=True),
    ),
    key=("ticker",),
    newest_by=("ticker",),
)

_DAY_COLUMNS = (
    _TICKER,
    Column("origin_date", "DATE", "the close at which it was made", required=True),
    Column("target_date", "DATE", "the next trading day", required=True),
    Column("expected_return", "DOUBLE", "close to close; 0.01 is +1%", required=True),
    Column("actual_return", "DOUBLE", "what followed, dividends included", required=True),
    Column("position", "VARCHAR", "long or flat, from the open of the target date", required=True),
)

NEXT_DAY_BACKTEST = Table(
    "next_day_backtest",
    "computed",
    "one forecast of `backtest next-day`",
    _DAY_COLUMNS,
    key=("ticker", "origin_date"),
    newest_by=("ticker",),
)

NEXT_DAY_SUBSETS = Table(
    "next_day_subsets",
    "computed",
    "the features that one selection method kept, from training days only",
    (
        Column("subject", "VARCHAR", "a ticker, or `all` for a pooled model", required=True),
        Column("method", "VARCHAR", "elimination, linear, tree or forest", required=True),
        Column("features", "VARCHAR[]", "most important first", required=True),
        Column("chosen", "BOOLEAN", "whether the reported model uses it", required=True),
    ),
    key=("subject", "method"),
    newest_by=("subject",),
)
