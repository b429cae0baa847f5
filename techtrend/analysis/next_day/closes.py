"""When each exchange closes, which decides the trading day that a tweet or another share's price counts for."""

from functools import cache
from importlib import import_module

import exchange_calendars
import pandas as pd

_NEW_YORK = "XNYS"
# By Yahoo's suffix, or by the symbol of an index.
_EXCHANGES = {
    "XAMS": "AS", "XASX": "AX ^AXJO", "XBOM": "BO NS ^BSESN ^NSEI", "XBRU": "BR", "BVMF": "SA", "XBKK": "BK",
    "XCSE": "CO", "XDUB": "IR", "XETR": "DE ^GDAXI ^STOXX50E", "XFRA": "F", "XHEL": "HE", "XHKG": "HK ^HSI",
    "XIDX": "JK", "XIST": "IS", "XJSE": "JO", "XKLS": "KL", "XKRX": "KS KQ ^KS11 KS11", "XLIS": "LS",
    "XLON": "L IL ^FTSE", "XMAD": "MC", "XMEX": "MX", "XMIL": "MI", "XNZE": "NZ", "XOSL": "OL", "XPAR": "PA ^FCHI",
    "XSAU": "SR", "XSES": "SI", "XSHG": "SS SZ", "XSTO": "ST", "XSWX": "SW", "XTAE": "TA", "XTAI": "TW TWO ^TWII",
    "XTKS": "T ^N225", "XTSE": "TO V", "XWAR": "WA", "XWBO": "VI",
}  # fmt: skip
_BY_MARK = {mark: exchange for exchange, marks in _EXCHANGES.items() for mark in marks.split()}
LONGEST_CLOSURE = pd.Timedelta(days=14)


def exchange_of(ticker: str) -> str:
    stem, _, suffix = ticker.rpartition(".")
    return _BY_MARK.get(suffix, _NEW_YORK) if stem or len(suffix) > 3 else _NEW_YORK


def close_times(ticker: str, dates: pd.DatetimeIndex) -> pd.Series:
    """The close of each of these days, in UTC, early closes included. Indexed by the day."""
    calendar = _calendar(exchange_of(ticker), dates.min().year // 10, dates.max().year // 10)
    usual = calendar.close_times[-1][1]
    usually = (dates + pd.Timedelta(hours=usual.hour, minutes=usual.minute)).tz_localize(calendar.tz)
    known = calendar.closes.dt.tz_localize(None).reindex(dates)
    return known.fillna(pd.Series(usually.tz_convert(None), dates)).astype("datetime64[s]")


def closes_around(ticker: str, first: pd.Timestamp, last: pd.Timestamp) -> pd.Series:
    """As `close_times`, for the exchange's trading days from before `first` to after `last`."""
    days = pd.date_range(first.normalize() - LONGEST_CLOSURE, last + LONGEST_CLOSURE)
    calendar = _calendar(exchange_of(ticker), days[0].year // 10, days[-1].year // 10)
    covered = (days >= calendar.first_session) & (days <= calendar.last_session)
    return close_times(ticker, days[days.isin(calendar.sessions) | (~covered & (days.day_of_week < 5))])


@cache
def _calendar(exchange: str, first_decade: int, last_decade: int) -> exchange_calendars.ExchangeCalendar:
    """By whole decades, so that many shares use one. Some exchanges' holidays are known for a span of years only."""
    module = import_module(f"exchange_calendars.exchange_calendar_{exchange.lower()}")
    kind = getattr(module, f"{exchange}ExchangeCalendar")
    start, end = pd.Timestamp(first_decade * 10, 1, 1), pd.Timestamp(last_decade * 10 + 9, 12, 31)
    earliest, latest = kind.bound_min() or start, kind.bound_max() or end
    margin = 2 * LONGEST_CLOSURE
    return kind(start=min(max(start, earliest), latest - margin), end=max(min(end, latest), earliest + margin))
