"""Daily prices from Yahoo Finance, through yfinance."""

import json
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import Any
from urllib.parse import quote

import numpy as np
import pandas as pd
import platformdirs
import requests
import yfinance
from urllib3.exceptions import ReadTimeoutError
from yfinance import exceptions
from yfinance.data import YfData

from techtrend.core.batch import Batch
from techtrend.core.errors import SourceError
from techtrend.core.run import utc_now
from techtrend.sources.files.documents import dig
from techtrend.sources.files.kinds.prices import price_batch
from techtrend.sources.http import CONNECT_SECONDS, Http, Retry, Unavailable
from techtrend.sources.marks import Mark

NAME = "Yahoo Finance"
OVERLAP = timedelta(days=21)
"""Fetched again each time: it shows whether the history was restated, and brings the days that Yahoo added late."""
_COLUMNS = {
    "Open": "open",
    "High": "high",
    "Low": "low",
    "Close": "close",
    "Adj Close": "adj_close",
    "Volume": "volume",
}
_ACTIONS = ["Dividends", "Stock Splits", "Capital Gains"]
_CUT_SHORT = ("IncompleteRead", "ChunkedEncodingError")
"""As curl_cffi and as requests call it."""
_TOO_SLOW = ("Timeout", "ReadTimeout")
_CHART = "https://query2.finance.yahoo.com/v8/finance/chart/"
_ROUNDING = 1e-4
# Closing auctions and delayed quotes can still change a bar just after the bell.
_SETTLING = timedelta(hours=1)


class _Mirror(requests.Session):
    """yfinance has no setting for its address."""

    def __init__(self, url: str) -> None:
        super().__init__()
        self._url = url

    def request(self, method: Any, url: Any, *arguments: Any, **options: Any) -> requests.Response:
        return super().request(method, f"{self._url}/{url.partition('://')[2]}", *arguments, **options)


class Yahoo:
    """`http` only paces and retries: the requests are yfinance's own, since Yahoo turns plain clients away."""

    def __init__(self, http: Http, mirror: str | None) -> None:
        self._http, self._session = http, _Mirror(mirror) if mirror else None
        self._updates: list[pd.DataFrame] = []
        self._updated: dict[str, str] = {}
        # Or a failure would come back as an empty frame.
        yfinance.config.debug.hide_exceptions = False
        if mirror:
            # The time zones that a mirror gives must not be remembered as Yahoo's.
            yfinance.set_tz_cache_location(str(platformdirs.user_cache_path("techtrend") / "yahoo-mirror"))

    def ask(self, ticker: str, question: Callable[[yfinance.Ticker], Any]) -> Any:
        """The answer, with yfinance's failures sorted into ours."""

        def attempt() -> Any:
            # It keeps replies for the life of the process, errors included.
            YfData.cache_get.cache_clear()
            try:
                return self._answer(ticker, question)
            except exceptions.YFRateLimitError:
                raise Unavailable(f"{NAME} is limiting requests from this address. Try again later.") from None
            except json.JSONDecodeError, exceptions.YFDataException:
                raise Retry("it sent an error page") from None
            except OSError as error:
                raise _network_failure(error, ticker) from None
            except (exceptions.YFException, LookupError, TypeError, ValueError, AttributeError) as error:
                # Without curl_cffi, yfinance's own handler of a failed connection breaks.
                if isinstance(error.__context__, OSError):
                    raise _network_failure(error.__context__, ticker) from None
                raise SourceError(f"yfinance cannot read {ticker} ({error!r}). Try a newer yfinance.") from None

        return self._http.retrying(attempt)

    def _answer(self, ticker: str, question: Callable[[yfinance.Ticker], Any]) -> Any:
        symbol = quote(ticker, safe="^=&")
        try:
            return question(yfinance.Ticker(symbol, session=self._session))
        except exceptions.YFTickerMissingError:
            # yfinance calls any error of Yahoo's a delisting, and keeps the status to itself.
            last_day = {"range": "1d", "interval": "1d"}
            reply = YfData(session=self._session).get(_CHART + symbol, params=last_day, timeout=self._timeout)
            has_prices = dig(reply.json(), "chart", "result", 0, "timestamp")
            if reply.status_code != 404 and (reply.status_code != 200 or has_prices):
                raise Retry(f"it sent an error in place of {ticker}") from None
            raise SourceError(
                f"{NAME} has no prices for {ticker}. If it was renamed or delisted, give its ticker in the watchlist."
            ) from None

    @property
    def _timeout(self) -> tuple[float, float]:
        """To connect, and for the reply, which may hold decades."""
        return CONNECT_SECONDS, self._http.reply_seconds

    def last_weeks(self, ticker: str, until: datetime) -> Batch:
        """To see that the service works."""
        return _batch([self._days(ticker, (until - OVERLAP).date(), until)], {})

    def prices(self, ticker: str, stored: pd.DataFrame, first: date, until: datetime, mark: Mark) -> Iterator[Batch]:
        """The whole history, if it is new to us or was restated since `stored`, its last weeks. Else see `updates`."""
        fetched = {mark.name: f"{utc_now():%FT%T}"}
        if mark.value and len(stored):
            days = self._days(ticker, (stored["date"].max() - OVERLAP).date(), until)
            if not _restated(stored, days):
                if not days["date"].isin(stored["date"]).all():
                    self._updates.append(days)
                self._updated |= fetched
                return
        yield _batch([self._days(ticker, first, until)], fetched)

    def updates(self) -> Iterator[Batch]:
        """The new days of all other shares, as one load: storing each by itself would take longer than fetching it."""
        if self._updated:
            yield _batch(self._updates, self._updated)

    def _days(self, ticker: str, first: date, until: datetime) -> pd.DataFrame:
        def history(share: yfinance.Ticker) -> pd.DataFrame:
            bars = share.history(start=f"{first}", auto_adjust=False, actions=True, timeout=self._timeout)
            bell = dig(share.get_history_metadata(), "currentTradingPeriod", "regular", "end")
            # A row without prices is one that Yahoo has yet to fill, or a dividend on a day with no trade.
            bars = bars[(bars.index < _first_unfinished_day(bars.index.tz, bell)) & bars["Close"].notna()]
            days = bars[list(_COLUMNS)].rename(columns=_COLUMNS)
            return days.assign(date=bars.index.tz_localize(None), action=bars.filter(_ACTIONS).ne(0).any(axis=1))

        days = self.ask(ticker, history).reset_index(drop=True)
        return days[days["date"] < until].assign(ticker=ticker)


def _network_failure(error: OSError, ticker: str) -> Retry:
    """Only a failure to connect says anything about the other shares."""
    if type(error).__name__ in _CUT_SHORT:
        return Retry("its reply was cut short")
    # requests calls a time-out in the middle of a body a ConnectionError.
    if type(error).__name__ in _TOO_SLOW or isinstance(error.__context__, ReadTimeoutError):
        return Retry(f"it did not send {ticker} in time")
    return Retry("it cannot be reached", whole_source=True)


def _batch(shares: list[pd.DataFrame], watermarks: dict[str, str]) -> Batch:
    days = pd.concat(shares).drop(columns="action") if shares else pd.DataFrame()
    return replace(price_batch(days, NAME, "yahoo"), watermarks=watermarks)


def _first_unfinished_day(zone: Any, bell: pd.Timestamp | None) -> pd.Timestamp:
    """Yahoo sends today's bar during trading hours, and does not mark it."""
    now = pd.Timestamp(utc_now(), tz="UTC").tz_convert(zone)
    closed = bell is not None and bell.date() == now.date() and now >= bell + _SETTLING
    return now if closed else now.normalize()


def _restated(stored: pd.DataFrame, days: pd.DataFrame) -> bool:
    """A split or a dividend changes every earlier price."""
    both = stored.merge(days, on="date", suffixes=("_stored", ""))
    same = np.allclose(
        both[["close_stored", "adj_close_stored"]], both[["close", "adj_close"]], rtol=_ROUNDING, equal_nan=True
    )
    return not same or bool(days["action"][days["date"] > stored["date"].max()].any())
