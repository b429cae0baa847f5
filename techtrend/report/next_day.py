"""What people post about each share, and the record of the next-day forecasts."""

from collections.abc import Collection
from datetime import timedelta

import numpy as np

from techtrend.core.tables import next_day
from techtrend.report.results import Results, Row, grouped, records

_BUSIEST = 40
_DRAWN, _AVERAGED = timedelta(days=90), timedelta(days=30)


def moods(results: Results, followed: Collection[str]) -> dict[str, Row]:
    """By ticker. The days count back from its last post, which the page gives, so that an old file still shows.

    Beside trends, only the `followed` tickers are shown, unless this step was the last to be asked for.
    """
    daily = results[next_day.DAILY_SENTIMENT].sort_values("date", kind="stable")
    age = daily.groupby("ticker").date.transform("max") - daily.date
    daily = daily[age < _DRAWN]
    forecasts = {row["ticker"]: row for row in results.rows(next_day.NEXT_DAY_FORECASTS)}
    busiest = daily.groupby("ticker").tweets.sum().nlargest(_BUSIEST).index
    wanted = {*busiest, *forecasts, *followed}
    if not any(map(results.asked_for, (next_day.DAILY_SENTIMENT, next_day.NEXT_DAY_FORECASTS))):
        wanted = set(followed)
    drawn = grouped(records(daily[daily.ticker.isin(wanted)]), "ticker")
    return {ticker: _mood(drawn[ticker], forecasts.get(ticker)) for ticker in sorted({*drawn, *forecasts} & wanted)}


def _mood(days: list[Row], forecast: Row | None) -> Row:
    lately = [day for day in days if days[-1]["date"] - day["date"] < _AVERAGED]
    posts = [day["tweets"] for day in lately]
    mean = float(np.average([day["sentiment"] for day in lately], weights=posts)) if days else None
    last = days[-1]["date"] if days else None
    return {"days": days, "last": last, "posts": sum(posts), "mean": mean, "forecast": forecast}
