"""Pictures of the news and of share prices."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from markupsafe import Markup

from techtrend.report.plot import Axis, Plot, date_axis, linear_axis
from techtrend.report.results import Row
from techtrend.report.wording import change, counted, number, percent, short_day

_WEEK = timedelta(days=7)
_CALENDAR_DAYS_PER_TRADING_DAY = 365 / 250


def attention_bars(company: Row, weeks: Axis, height: int) -> Plot:
    shares = linear_axis([0, 0.003, *(week["share"] for week in company["weeks"])], percent, steps=3)
    plot = Plot(weeks, shares, f"{company['company']}: share of headlines, week by week", height)
    for week in company["weeks"]:
        if week["stories"]:
            span = (week["week_date"], week["week_date"] + _WEEK)
            plot.bar(span, (0, week["share"]), "news" if week["bursting"] else "plain")
    plot.level(0)
    return plot


def sentiment_bars(days: Sequence[Row], height: int) -> Plot:
    end, reach = days[-1]["date"] + timedelta(days=1), max(0.1, *(abs(day["sentiment"]) for day in days))
    y = linear_axis([-reach, reach], lambda value: number(value, 1), steps=2)
    plot = Plot(date_axis(end - timedelta(days=90), end), y, "Sentiment, day by day", height)
    for day in days:
        span = (day["date"], day["date"] + timedelta(days=1))
        plot.bar(span, (0, day["sentiment"]), "rising" if day["sentiment"] > 0 else "fading")
    plot.level(0)
    return plot


def burst_lane(theme: Row, days: Axis) -> Markup:
    """One row of the timeline. Where a theme's bursts overlap, it is darker."""
    bursts, kind = theme["bursts"], "soft plain" if theme["state"] == "over" else "soft news"
    plot = Plot(days, Axis(0, 1), counted(len(bursts), "burst"), 22)
    for tick, _ in days.ticks:
        plot.upright(tick, "grid")
    for burst in bursts:
        if burst["end_date"] >= days.low:
            hint = f"{burst['term']}: {short_day(burst['start_date'])} to {short_day(burst['end_date'])}"
            plot.bar((burst["start_date"], burst["end_date"] + timedelta(days=1)), (0.2, 0.8), kind, hint)
    return plot.bare()


def lane_heading(days: Axis) -> Markup:
    plot = Plot(days, Axis(0, 1), "Dates", 14)
    for tick, words in days.ticks:
        plot.text(tick, 0, words, "tick middle", dy=-2)
    return plot.bare()


def _after(origin: datetime, trading_days: int) -> datetime:
    return origin + timedelta(days=trading_days * _CALENDAR_DAYS_PER_TRADING_DAY)


def price_fan(company: Row) -> Markup:
    """The last year and the forecast band, both as a change from the close on which the forecast was made."""
    forecasts, origin = company["forecasts"], company["call"]["last_date"]
    closes = [row for row in company["closes"] if row["date"] <= origin][::-2][::-1]
    past = [row["close"] / closes[-1]["close"] - 1 for row in closes]
    days = [origin, *(_after(origin, row["horizon_days"]) for row in forecasts)]
    low, middle, high = ([0, *(row[f"return_p{level}"] for row in forecasts)] for level in (10, 50, 90))
    x = date_axis(origin - timedelta(days=366), days[-1], most=3)
    y = linear_axis([*past, *low, *high], change, steps=4)
    plot = Plot(x, y, f"{company['company']}: last year's share price and next year's likely range", 120)
    plot.level(0)
    plot.band(days, low, high, "price")
    plot.line(days, middle, "price dashed")
    plot.line([row["date"] for row in closes], past, "ink")
    return plot.framed()


def price_paths(company: Row, paths: dict[str, list[Row]]) -> Markup:
    origin, closes = company["call"]["last_date"], company["closes"]
    prices = [row["close"] for row in closes] + [row["adj_close"] for path in paths.values() for row in path]
    x = date_axis(origin - timedelta(days=366), _after(origin, 250))
    plot = Plot(x, linear_axis(prices, number, "Adjusted close"), "The year-ahead paths", 180)
    plot.line([row["date"] for row in closes], [row["close"] for row in closes], "ink")
    for name, path in paths.items():
        days, values = [_after(origin, row["day"]) for row in path], [row["adj_close"] for row in path]
        plot.line(days, values, "price" if name == "blend" else "plain dashed")
        plot.name(days[-1], values[-1], name)
    return plot.framed()


def correlogram(lags: Sequence[Row]) -> Markup:
    lags = [row for row in lags if row["autocorrelation"] is not None]
    values = [0, 1, *(row[name] or 0 for row in lags for name in ("autocorrelation", "partial_autocorrelation"))]
    x = linear_axis([0, *(row["lag"] for row in lags)], number, "Lag in trading days")
    y = linear_axis(values, lambda value: number(value, 1), "Autocorrelation (bars) and partial (dots)")
    plot = Plot(x, y, "Correlogram", 180)
    for row in lags:
        plot.bar((row["lag"] - 0.5, row["lag"] + 0.5), (0, row["autocorrelation"]), "soft plain", gap=0.3)
        plot.dot(row["lag"], row["partial_autocorrelation"] or 0, "price", 2.5)
    plot.level(0)
    return plot.framed()
