"""Tweets: plain tables with or without labels, such as the exports of X and StockTwits."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from techtrend.core.batch import Batch
from techtrend.core.tables.market_inputs import LABELS, TWEETS
from techtrend.core.tone import afinn_tones, keyword_tones
from techtrend.sources.files.dates import is_dated
from techtrend.sources.files.layout import Layout
from techtrend.sources.files.rows import cells_of, check_rows
from techtrend.sources.files.sheet import Kind, Sheet
from techtrend.sources.files.values import as_text, as_value, mend, replace

PLAIN = Layout(
    "table",
    TWEETS,
    {
        "created_at": ("datetime", "timestamp", "post date", "date", "time"),
        "ticker": ("symbol", "ticker symbol", "stock name", "stock", "cashtag"),
        "text": ("full text", "tweet", "tweet text", "body", "content", "sentence", "message"),
        "label": ("sentiment", "polarity", "target"),
    },
)

NEGATIVE, NEUTRAL, POSITIVE = LABELS
_SPELLINGS = {
    **dict.fromkeys((NEGATIVE, "neg", "bearish"), NEGATIVE),
    **dict.fromkeys((NEUTRAL, "neu"), NEUTRAL),
    **dict.fromkeys((POSITIVE, "pos", "bullish"), POSITIVE),
}
# The first that has all of a file's numbers is its code, unless the tweets themselves show a later one to be.
_CODES = (
    {0: NEGATIVE, 1: POSITIVE, 2: NEUTRAL},
    {0: NEGATIVE, 1: NEUTRAL, 2: POSITIVE},
    {0: NEUTRAL, 1: POSITIVE, 2: NEGATIVE},
    {0: POSITIVE, 1: NEGATIVE, 2: NEUTRAL},
    {-1: NEGATIVE, 0: NEUTRAL, 1: POSITIVE},
    {0: NEGATIVE, 2: NEUTRAL, 4: POSITIVE},
    {1: NEGATIVE, 2: NEUTRAL, 3: POSITIVE},
)
_TWEETS_TO_JUDGE = 2000
_STANDARD_ERRORS_TO_OVERRULE = 2
_TWITTER_TIME = r"^\w{3} (\w{3}) (\d\d) (\d\d:\d\d:\d\d) \+0000 (\d{4})$"


def tweet_batch(tweets: Sequence[Mapping[str, Any]], origin: str, query: str) -> Batch:
    return check_rows(KIND, Layout("x", TWEETS), tweets, origin, query=query)


def _prepare(sheet: Sheet) -> None:
    tickers = as_value(cells_of(sheet, "ticker"))
    tickers = tickers.fillna(sheet.hints.ticker.strip()) if sheet.hints.ticker else tickers
    sheet.cells["ticker"] = tickers.str.lstrip("$").str.upper()
    if not is_dated(times := cells_of(sheet, "created_at")):
        sheet.cells["created_at"] = mend(as_text(times), _TWITTER_TIME, _from_twitter_time)


def _from_twitter_time(cells: pd.Series) -> pd.Series:
    """The general reader knows this spelling too, but takes a hundred times as long."""
    moments = pd.to_datetime(replace(cells, _TWITTER_TIME, r"\4 \1 \2 \3"), format="%Y %b %d %H:%M:%S", errors="coerce")
    return moments.astype("str").fillna(cells)


def _name_labels(sheet: Sheet) -> None:
    given = sheet.cells["label"].str.lower()
    numbers = pd.to_numeric(given, errors="coerce").dropna()
    labels = given.map(_SPELLINGS)
    if (numbers % 1 != 0).any():
        given, sheet.query = given.drop(numbers.index), "another model's scores were not read as labels"
    elif len(numbers) and (code := _code_of(numbers, sheet.cells["text"])):
        labels = labels.astype(object).fillna(numbers.map(code))
        sheet.query = "labels read as " + ", ".join(f"{number} {code[number]}" for number in code)
    sheet.cells["label"] = labels.astype("str")
    sheet.leave_empty("label", labels[given.dropna().index].isna(), "label is not negative, neutral or positive")


def _code_of(numbers: pd.Series, texts: pd.Series) -> dict[int, str] | None:
    """Public sets number the same three labels in different orders. None if the numbers are no known code."""
    fitting = [code for code in _CODES if numbers.isin(list(code)).all()]
    if not fitting:
        return None
    sample = numbers.iloc[:: 1 + len(numbers) // _TWEETS_TO_JUDGE]
    judged = texts[sample.index].str[:1000]
    tones = np.sign(keyword_tones(judged)) + np.sign(afinn_tones(judged))

    def agreement(code: dict[int, str]) -> float:
        """The correlation with the tweets' tone, in standard errors."""
        ranks = sample.map(code).map(LABELS.index).to_numpy(float)
        return np.corrcoef(ranks, tones)[0, 1] * np.sqrt(len(tones)) if ranks.std() and tones.std() else 0.0

    best = max(fitting, key=agreement)
    return best if agreement(best) > agreement(fitting[0]) + _STANDARD_ERRORS_TO_OVERRULE else fitting[0]


KIND = Kind([PLAIN], prepare=_prepare, check=_name_labels)
