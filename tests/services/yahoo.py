"""As much of Yahoo Finance as yfinance asks for."""

import zlib
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from tests.services.server import Fake, Response


@dataclass
class Share:
    closes: pd.Series
    """By day, as Yahoo gives them today. NaN is a day that has a volume but no prices yet."""
    zone: str = "America/New_York"
    events: dict = field(default_factory=lambda: {"splits": {}, "dividends": {}})
    adjustment: pd.Series | float = 1.0

    @classmethod
    def synthetic(cls, ticker, last, days=1500, **details):
        steps = np.random.default_rng(zlib.crc32(ticker.encode())).normal(0.0004, 0.015, days)
        return cls(pd.Series(100 * np.exp(steps.cumsum()), pd.bdate_range(end=last, periods=days)), **details)

    def split(self, day, ratio):
        self.closes = self.closes / ratio
        self.events["splits"][day] = {"numerator": ratio, "denominator": 1}

    def pay(self, day, part):
        self.adjustment = self.adjustment * pd.Series(np.where(self.closes.index < day, 1 - part, 1), self.closes.index)
        self.events["dividends"][day] = {"amount": part * self.closes[day]}

    def seconds(self, days, clock="09:30:00"):
        return ((pd.DatetimeIndex(days) + pd.Timedelta(clock)).tz_localize(self.zone).as_unit("s").asi8).tolist()


class Yahoo(Fake):
    def __init__(self, shares=None):
        super().__init__()
        self.shares = shares or {}

    def charts(self, ticker=""):
        """The requests for prices, without those for the time zone."""
        return [request for request in self.requests if "period1" in request.query and request.path.endswith(ticker)]

    def answer(self, request):
        if "/v8/finance/chart/" in request.path:
            return self._chart(request.path.rpartition("/")[2], request.query)
        if request.path.endswith("getcrumb"):
            return Response(b"crumb")
        if request.path.endswith("/quote"):
            return Response({"quoteResponse": {"result": []}})
        return Response(b"<html></html>", 200 if "consent" in request.path else 404)

    def _chart(self, ticker, query):
        if ticker not in self.shares:
            error = {"code": "Not Found", "description": "No data found, symbol may be delisted"}
            return Response({"chart": {"result": None, "error": error}}, 404)
        share = self.shares[ticker]
        days = share.closes.index
        opened = np.array(share.seconds(days))
        asked = (opened >= int(query.get("period1", opened[-1]))) & (opened < int(query.get("period2", 2**40)))
        session = {"start": share.seconds(days[-1:])[0], "end": share.seconds(days[-1:], "16:00:00")[0]}
        meta = {
            "currency": "USD",
            "instrumentType": "EQUITY",
            "exchangeTimezoneName": share.zone,
            "validRanges": ["1d", "5d", "1mo", "max"],
            "currentTradingPeriod": {"regular": session | {"gmtoffset": 0, "timezone": "local"}},
        }
        if not asked.any():
            return Response({"chart": {"error": None, "result": [{"meta": meta, "indicators": {"quote": [{}]}}]}})
        closes, adjusted = (
            prices[asked].astype(object).where(prices[asked].notna(), None).tolist()
            for prices in (share.closes, share.closes * share.adjustment)
        )
        events = {
            name: {
                str(second): details | {"date": second}
                for second, details in zip(share.seconds(list(dated)), dated.values(), strict=True)
                if second >= opened[asked][0]
            }
            for name, dated in share.events.items()
        }
        quote = dict.fromkeys(["open", "high", "low", "close"], closes) | {"volume": [1000] * len(closes)}
        result = {
            "meta": meta,
            "timestamp": opened[asked].tolist(),
            "events": {name: dated for name, dated in events.items() if dated},
            "indicators": {"quote": [quote], "adjclose": [{"adjclose": adjusted}]},
        }
        return Response({"chart": {"error": None, "result": [result]}})
