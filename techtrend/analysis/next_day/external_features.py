"""Features from outside a share's own prices, each as it stood at the share's close.

Earnings and economic series come with a day but no hour, and earnings mostly come after the close. So both count from
the day after their release.
"""

from bisect import insort
from collections.abc import Mapping

import numpy as np
import pandas as pd

from techtrend.analysis.prices.history import YEAR

GROUPS = {
    "peers": ("peers_return", "peers_week"),
    "sentiment": ("sentiment", "sentiment_week", "tweets"),
    "earnings": ("earnings_yield", "earnings_surprise", "just_reported"),
}

_WEEK = 5
# A day's mean is pulled toward neutral as if by this many neutral tweets, so that one tweet cannot decide it.
_NEUTRAL_TWEETS = 2
_STALE = pd.Timedelta(days=200)
_RELEASES_COMPARED = 12


class PeerReturns:
    """Every share's returns in the order of their closes: a share in Seoul does not see New York's close of its day."""

    def __init__(self, returns: Mapping[str, pd.Series]) -> None:
        """Each share's returns, in units of its volatility, indexed by the time of the close."""
        self._returns = returns
        known = pd.concat(returns.values()).dropna()
        self._totals = known.groupby(level=0).agg(["sum", "count"]).cumsum()

    def features(self, ticker: str) -> pd.DataFrame:
        own = self._returns[ticker]
        since_last_close = self._totals.reindex(own.index, method="ffill").diff()
        others = since_last_close["count"] - own.notna()
        mean = (since_last_close["sum"] - own.fillna(0)) / others.where(others > 0)
        return pd.DataFrame({"peers_return": mean, "peers_week": mean.rolling(_WEEK, min_periods=1).mean()})


def by_trading_day(tweets: pd.DataFrame, closes: pd.Series) -> pd.DataFrame:
    """The count and mean sentiment of the tweets before each close and since the last, indexed as `closes` is."""
    times = tweets["created_at"]
    # A tweet with a day but no hour may have come after that day's close.
    times = times.mask(times == times.dt.normalize(), times + pd.Timedelta(hours=23, minutes=59))
    days = np.searchsorted(closes.to_numpy("datetime64[us]"), times.to_numpy("datetime64[us]"), side="right")
    counts, sums = (np.bincount(days, weights, len(closes) + 1)[:-1] for weights in (None, tweets["sentiment"]))
    return pd.DataFrame({"tweets": counts, "sentiment": sums / np.where(counts, counts, np.nan)}, closes.index)


def sentiment_features(tweets: pd.DataFrame, closes: pd.Series) -> pd.DataFrame:
    days = by_trading_day(tweets, closes)
    # A month with no tweets is a month in which none were collected.
    counts = days["tweets"].where(days["tweets"].rolling(21, min_periods=1).sum() > 0)
    sums, log_counts = counts * days["sentiment"].fillna(0), np.log1p(counts)
    week = sums.rolling(_WEEK, min_periods=1).sum() / (counts.rolling(_WEEK, min_periods=1).sum() + _NEUTRAL_TWEETS)
    return pd.DataFrame(
        {
            "sentiment": sums / (counts + _NEUTRAL_TWEETS),
            "sentiment_week": week,
            "tweets": log_counts - log_counts.rolling(21, min_periods=1).mean(),
        }
    )


def earnings_features(quarters: pd.DataFrame, close: pd.Series) -> pd.DataFrame:
    """`close` is indexed by the day.

    The P/E is inverted (the earnings yield), which keeps it finite through a loss, and divided by its mean
    over the past year. So it does not matter whether prices and earnings were restated for the same splits, and
    no later split shows in it.
    """
    known = _as_known(_reports(quarters), close.index)
    earned = known["trailing"] / close
    usual = earned.abs().rolling(YEAR, min_periods=1).mean()
    return pd.DataFrame(
        {
            "earnings_yield": earned / usual.where(usual > 0),
            "earnings_surprise": known["surprise"],
            "just_reported": (known["period"].diff() > 0).where(known["period"].notna()).astype(float),
        }
    )


def _reports(quarters: pd.DataFrame) -> pd.DataFrame:
    """After each release, the newest quarter's figures from what was out by then. A quarter may come out of turn."""
    quarters = quarters.astype({"estimated_eps": float}).sort_values(["known_from_date", "period_end_date"])
    ends = quarters["period_end_date"].to_numpy("datetime64[D]").astype(int).tolist()
    released: list[tuple[int, float, float]] = []
    reports = []
    for quarter in zip(ends, quarters["eps"].tolist(), quarters["estimated_eps"].tolist(), strict=True):
        insort(released, quarter)
        end, eps, expected = released[-1]
        if np.isnan(expected) and len(released) > 4:
            _, expected, _ = released[-5]
        whole_year = len(released) >= 4 and end - released[-4][0] < 300
        trailing = sum(earned for _, earned, _ in released[-4:]) if whole_year else np.nan
        reports.append((trailing, (eps - expected) / (abs(eps) + abs(expected) or np.nan), end))
    return pd.DataFrame(reports, quarters["known_from_date"], ["trailing", "surprise", "period"])


def macro_features(macro: pd.DataFrame, dates: pd.DatetimeIndex) -> pd.DataFrame:
    """For each series, its newest value against the one before and against the last twelve, as they then stood."""
    found: dict[str, pd.Series] = {}
    for series, releases in macro.groupby("series"):
        known = _as_known(_readings(releases), dates)
        found |= {f"{series}_{name}": known[name] for name in known}
    return pd.DataFrame(found, index=dates)


def _readings(releases: pd.DataFrame) -> pd.DataFrame:
    releases = releases.sort_values(["release_date", "date"])
    values: dict[int, float] = {}
    periods: list[int] = []
    readings = []
    for period, value in zip(releases["date"].astype("int64").tolist(), releases["value"].tolist(), strict=True):
        if period not in values:
            insort(periods, period)
        values[period] = value
        last = [values[period] for period in periods[-_RELEASES_COMPARED:]]
        size = sum(map(abs, last)) / len(last) or 1
        readings.append(((last[-1] - last[-2:][0]) / size, (last[-1] - sum(last) / len(last)) / size))
    return pd.DataFrame(readings, releases["release_date"], ["change", "level"])


def _as_known(released: pd.DataFrame, dates: pd.Index) -> pd.DataFrame:
    """For each date, the last row released before it. The index holds the release days, in order."""
    last = released[~released.index.duplicated(keep="last")]
    return last.set_axis(last.index + pd.Timedelta(days=1)).reindex(dates, method="ffill", tolerance=_STALE)
