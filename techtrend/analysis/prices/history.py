"""A share's usable history, and whether it is in a state to be forecast."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date
from typing import NamedTuple

import numpy as np
import pandas as pd

from techtrend.analysis.prices.faults import daily_returns
from techtrend.core.fingerprint import fingerprint

YEAR = 250
"""Trading days."""
HORIZONS = (21, 63, YEAR)
# A calendar year's download has a few days fewer than 250 on some exchanges.
FEWEST_DAYS = 240

_LONGEST_HOLIDAY_DAYS = 10
_TOO_OLD_DAYS = 30
_HALTED_DAYS = 5
_FINGERPRINT_STEP = 0.01


@dataclass(frozen=True)
class History:
    ticker: str
    rows: pd.DataFrame
    """As loaded, in order."""
    days: pd.DataFrame
    """The rows of the days on which it traded."""
    returns: np.ndarray
    """Each day's log return; NaN where it is unknown or set aside."""
    set_aside: pd.DataFrame
    traded: np.ndarray
    """For each of `rows`, whether it is among `days`."""

    @property
    def idle_days(self) -> int:
        """Rows at the end on which nothing traded."""
        return int(np.argmax(self.traded[::-1]))

    @property
    def dates(self) -> np.ndarray:
        return self.days["date"].to_numpy("datetime64[D]")

    @property
    def last_date(self) -> date:
        return self.days["date"].iloc[-1].date()

    @property
    def log_prices(self) -> np.ndarray:
        return np.nancumsum(self.returns)

    def later_returns(self, horizon: int) -> np.ndarray:
        """From each day, the log return over the next `horizon` trading days; NaN where they have not all come."""
        levels, later = self.log_prices, np.full(len(self.days), np.nan)
        later[:-horizon] = levels[horizon:] - levels[:-horizon]
        return later

    def without_hindsight(self) -> History:
        """With each day's return as it was judged on that day. Features of past days must be built from this.

        A fall that is undone a week later is known to be false only from then on.
        """
        returns, set_aside = daily_returns(self.rows, hindsight=False)
        return replace(self, returns=_without_gaps(returns[self.traded], self.days), set_aside=set_aside)


class Condition(NamedTuple):
    name: str
    statement: str = ""
    usable: bool = False


def has_close(prices: pd.DataFrame) -> pd.Series:
    return np.isfinite(prices["close"]) & (prices["close"] > 0)


def history_of(prices: pd.DataFrame) -> History:
    """Takes one ticker's rows of the `prices` view."""
    ticker = prices["ticker"].iloc[0]
    prices = prices[has_close(prices)].sort_values("date")
    unchanged = prices["close"].diff() == 0
    frozen = unchanged.groupby((~unchanged).cumsum()).cumsum() >= _HALTED_DAYS
    # Feeds fill holidays and halts with the last close, and those are not trading days.
    idle = (unchanged & (prices["volume"] == 0) | frozen & ~(prices["volume"] > 0)).to_numpy()
    returns, set_aside = daily_returns(prices)
    days = prices[~idle].reset_index(drop=True)
    return History(ticker, prices, days, _without_gaps(returns[~idle], days), set_aside, traded=~idle)


def _without_gaps(returns: np.ndarray, days: pd.DataFrame) -> np.ndarray:
    """The change across a hole in the feed, or a long halt, is not one day's return, so it becomes NaN."""
    return np.where(days["date"].diff().dt.days > _TOO_OLD_DAYS, np.nan, returns)


def past_fingerprint(histories: Iterable[History], day: date) -> str:
    """Of the prices before `day`. It changes when a history is added, withdrawn or corrected.

    Each share counts by the sum of its absolute daily moves. These are taken from the plain close, which a dividend
    does not restate and a split only rescales. The sum is coarsened, so that rounding in a feed seldom shows.
    """
    sizes = {}
    for history in histories:
        moves = np.abs(np.diff(np.log(history.days["close"].to_numpy(float)), prepend=np.nan))
        counted = (history.dates < np.datetime64(day)) & ~np.isnan(history.returns)
        if counted.any():
            sizes[history.ticker] = coarse(np.nansum(moves[counted]))
    return fingerprint(sizes)


def coarse(total: float) -> int:
    """A total of zero or more, in steps of 1% (of 0.01 near zero)."""
    return round(np.log1p(total) / _FINGERPRINT_STEP)


def condition_of(history: History, as_of: date, newest: date, fewest_days: int = FEWEST_DAYS) -> Condition:
    """`newest` is the last trading day of any share loaded: it tells one share's end from the whole feed's."""
    ticker, last = history.ticker, history.last_date
    age = (as_of - last).days
    if history.idle_days >= _HALTED_DAYS:
        return Condition("halted", f"{ticker} looks halted: it has not traded since {last}.")
    if (newest - last).days > _TOO_OLD_DAYS:
        return Condition(
            "delisted",
            f"{ticker} has no price after {last}, while other shares go on to {newest}: it was delisted or renamed,"
            " or its feed is stale.",
        )
    if len(history.days) < fewest_days:
        return Condition(
            "short history",
            f"{ticker} has too short a history: {len(history.days)} trading days, and an outlook needs {fewest_days}.",
        )
    if not np.nan_to_num(history.returns[-YEAR:]).any():
        return Condition("halted", f"{ticker} looks halted: its price has not moved for a year.")
    stale = f"The prices of {ticker} are stale: they end on {last}, {age} days before {as_of}."
    if age > _TOO_OLD_DAYS:
        return Condition("stale", f"{stale} Load newer ones with `techtrend ingest prices`, or pass --as-of {last}.")
    if age > _LONGEST_HOLIDAY_DAYS:
        return Condition("stale", f"{stale} The outlook counts from that close.", usable=True)
    return Condition("ok", usable=True)


def poolable(histories: Iterable[History]) -> list[History]:
    """Those to learn from. A delisted share stays in: leaving it out would flatter the survivors."""
    return [history for history in histories if len(history.days) >= FEWEST_DAYS]
