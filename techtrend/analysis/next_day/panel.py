"""One row for each share and trading day: what was known at its close, and what followed."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from techtrend.analysis.next_day import external_features, indicators
from techtrend.analysis.next_day.closes import LONGEST_CLOSURE, close_times
from techtrend.analysis.prices.history import YEAR, History
from techtrend.core.settings.next_day import NextDaySettings

FEWEST_TRAINING_DAYS = 60
FEWEST_DAYS = 2 * indicators.WARM_UP_DAYS + FEWEST_TRAINING_DAYS
"""Of a share's history: enough to warm up, to train, and to test."""
INPUT_OF = {"sentiment": "tweets", "earnings": "earnings", "macro": "macro"}
"""The input behind each group of features that does not come from prices."""

_GROUP_OF = {name: group for group, names in (indicators.GROUPS | external_features.GROUPS).items() for name in names}
_SHORTEST_TEST = 20
# With many shares the history is shortened to about this many rows, which is plenty for so small a network.
_MOST_TRAINING_ROWS = 30_000


@dataclass(frozen=True)
class Inputs:
    histories: Mapping[str, History]
    """Of every share loaded: those that are not forecast still serve as peers."""
    tweets: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=["ticker"]))
    """Columns ticker, created_at and sentiment."""
    earnings: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=["ticker"]))
    macro: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=["series"]))


@dataclass(frozen=True)
class DailyPanel:
    rows: pd.DataFrame
    """By ticker, then date. `actual` is the return to the next close, and `held` that from the next open to the one
    after it. `made` and `known` are the times of this close and the next."""
    names: tuple[str, ...]
    values: np.ndarray
    """One column for each name; NaN where there is no value."""
    since: pd.Timestamp
    """The first day that is forecast. Whatever is fitted or chosen once uses only earlier days."""

    @cached_property
    def made(self) -> np.ndarray:
        return self.rows["made"].to_numpy("datetime64[s]")

    @cached_property
    def known(self) -> np.ndarray:
        """NaT where there is no outcome to learn from."""
        return self.rows["known"].where(self.rows["actual"].notna()).to_numpy("datetime64[s]")

    @cached_property
    def day(self) -> np.ndarray:
        """The number of the row's date among all dates."""
        return pd.factorize(self.rows["date"], sort=True)[0]

    @cached_property
    def first_row(self) -> np.ndarray:
        """For each row, the number of its ticker's first row."""
        return np.arange(len(self.rows)) - self.rows.groupby("ticker").cumcount().to_numpy()

    @cached_property
    def tested(self) -> np.ndarray:
        """The rows to forecast, among them each share's last, whose outcome is still to come."""
        target = self.rows["target_date"].fillna(self.rows["date"] + pd.Timedelta(days=1))
        return np.flatnonzero((target >= self.since) & (self.rows["date"] >= self.since - LONGEST_CLOSURE))

    @cached_property
    def training(self) -> np.ndarray:
        """The rows whose outcome was known when the first forecast was made."""
        return np.flatnonzero(self.known <= self.made[self.tested].min())

    def last_days(self, rows: np.ndarray, days: int | None) -> np.ndarray:
        return rows if days is None else rows[self.day[rows] > self.day[rows].max() - days]

    def features_of(self, groups: Collection[str]) -> tuple[str, ...]:
        """Those that vary over the training days."""
        varying = pd.DataFrame(self.values[self.training]).std() > 0
        return tuple(
            name for name, usable in zip(self.names, varying, strict=True) if usable and group_of(name) in groups
        )

    def of_ticker(self, ticker: str) -> DailyPanel:
        own = (self.rows["ticker"] == ticker).to_numpy()
        return DailyPanel(self.rows[own].reset_index(drop=True), self.names, self.values[own], self.since)


def group_of(feature: str) -> str:
    return _GROUP_OF.get(feature, "macro")


def default_since(histories: Sequence[History], first_tweet: pd.Timestamp | None) -> pd.Timestamp:
    """The last year, or fifth, of the days. Where tweets begin late, half of their days are left to learn from."""
    dates = np.unique(np.concatenate([history.dates for history in histories]))
    days = min(YEAR, len(dates) // 5)
    tweeted = 0 if first_tweet is None else int((dates >= first_tweet.to_datetime64()).sum())
    return pd.Timestamp(dates[-min(days, tweeted // 2) if tweeted >= 2 * _SHORTEST_TEST else -days])


def build_panel(inputs: Inputs, tickers: Sequence[str], since: pd.Timestamp, settings: NextDaySettings) -> DailyPanel:
    first = since - pd.offsets.BDay(min(settings.history_days, max(YEAR, _MOST_TRAINING_ROWS // len(tickers))))
    histories = {ticker: history.without_hindsight() for ticker, history in inputs.histories.items()}
    bars = {ticker: _timed_bars(history) for ticker, history in histories.items()}
    peers = external_features.PeerReturns(
        {ticker: own["scaled_return"].set_axis(own["made"]) for ticker, own in bars.items()}
    )
    all_dates = pd.DatetimeIndex(np.unique(np.concatenate([bars[ticker].index for ticker in tickers])))
    macro = external_features.macro_features(inputs.macro, all_dates)
    tweets, earnings = dict(iter(inputs.tweets.groupby("ticker"))), dict(iter(inputs.earnings.groupby("ticker")))
    rows, features = [], []
    for ticker in sorted(tickers):
        own, history = bars[ticker], histories[ticker]
        parts = [
            indicators.price_features(own, levels=settings.target == "close"),
            peers.features(ticker).set_axis(own.index),
            macro.loc[own.index],
        ]
        if ticker in tweets:
            parts.append(external_features.sentiment_features(tweets[ticker], own["made"]))
        if ticker in earnings:
            parts.append(
                external_features.earnings_features(earnings[ticker], history.days["close"].set_axis(own.index))
            )
        kept = (np.arange(len(own)) >= indicators.WARM_UP_DAYS) & (own.index >= first)
        features.append(pd.concat(parts, axis=1)[kept])
        rows.append(_outcomes(own, history)[kept])
    names = (*_GROUP_OF, *macro.columns)
    values = pd.concat(features).reindex(columns=names).to_numpy(np.float32)
    return DailyPanel(pd.concat(rows, ignore_index=True), names, np.where(np.isfinite(values), values, np.nan), since)


def _timed_bars(history: History) -> pd.DataFrame:
    dates = pd.DatetimeIndex(history.days["date"])
    bars = indicators.adjusted_bars(history).set_axis(dates)
    return bars.assign(made=close_times(history.ticker, dates), scaled_return=history.returns / bars["volatility"])


def _outcomes(bars: pd.DataFrame, history: History) -> pd.DataFrame:
    # What is bought at the last open is valued at the last close.
    sold_at = bars["open"].shift(-2).fillna(bars["close"].shift(-1))
    return bars[["made", "close", "volatility"]].assign(
        ticker=history.ticker,
        date=bars.index,
        target_date=bars.index.to_series().shift(-1),
        known=bars["made"].shift(-1),
        actual=np.expm1(np.append(history.returns[1:], np.nan)),
        held=sold_at / bars["open"].shift(-1) - 1,
    )
