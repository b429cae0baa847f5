"""Yahoo's charts and Alpha Vantage's series, as frames with the columns of `prices`."""

from typing import Any

import pandas as pd

from techtrend.core.errors import InputError
from techtrend.sources.files.documents import dig

_ALPHA_VANTAGE_NAMES = {"adjusted close": "adj_close", "split coefficient": "split_ratio"}


def yahoo_days(chart: Any) -> pd.DataFrame:
    """The value of `chart` in a reply of the v8 endpoint."""
    result = dig(chart, "result", 0)
    if not dig(result, "timestamp"):
        cause = dig(chart, "error", "description") or "it has no days"
        raise InputError(f"It is a reply of Yahoo without prices: {cause}. Check the symbol and the dates.")
    if (interval := dig(result, "meta", "dataGranularity")) != "1d":
        raise InputError(f"Its bars are {interval} long, and only daily prices can be used. Ask for the interval 1d.")
    try:
        moments = pd.to_datetime(result["timestamp"], unit="s", utc=True).tz_convert(
            result["meta"]["exchangeTimezoneName"]
        )
        columns = {"date": moments, **result["indicators"]["quote"][0]}
        adjusted = dig(result, "indicators", "adjclose", 0, "adjclose")
        days = pd.DataFrame(columns).assign(adj_close=adjusted, ticker=result["meta"]["symbol"])
        if splits := dig(result, "events", "splits"):
            ratios = {
                pd.Timestamp(split["date"], unit="s", tz=moments.tz).date(): split["numerator"] / split["denominator"]
                for split in splits.values()
            }
            days["split_ratio"] = [ratios.get(day, 1.0) for day in moments.date]
        return days
    except (LookupError, TypeError, ValueError, AttributeError, ZeroDivisionError) as error:
        raise InputError(f"It is a damaged reply of Yahoo ({error}). Download it again.") from None


def alpha_vantage_days(reply: dict[str, Any]) -> pd.DataFrame:
    series = reply.get("Time Series (Daily)")
    if not isinstance(series, dict) or not all(isinstance(bar, dict) for bar in series.values()):
        raise InputError("It is a reply of Alpha Vantage without daily prices. Ask for TIME_SERIES_DAILY_ADJUSTED.")
    days = pd.DataFrame(list(series.values()), dtype=object).rename(columns=lambda key: key.partition(". ")[2])
    return days.rename(columns=_ALPHA_VANTAGE_NAMES).assign(
        date=list(series), ticker=dig(reply, "Meta Data", "2. Symbol")
    )
