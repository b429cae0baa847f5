"""What developers post about: each technology's curve, its forecast, and the trend that means the same."""

from datetime import datetime

from markupsafe import Markup

from techtrend.core.tables import posts
from techtrend.core.tables.runs import SCORES
from techtrend.report.plot import Axis, Plot, date_axis, linear_axis
from techtrend.report.results import Results, Row, grouped, records
from techtrend.report.trends import Trends
from techtrend.report.wording import percent

_PERIODS_DRAWN = 72
_TECHNOLOGIES, _CURVES = 100, 8
_TONES = {"rising": "rising", "falling": "fading"}


class Demand:
    def __init__(self, results: Results, trends: Trends) -> None:
        self.results = results
        largest = results[posts.DEMAND].sort_values("share", ascending=False).groupby("data_set").head(_TECHNOLOGIES)
        self.all, self.left_out = records(largest.sort_values("rank")), len(results[posts.DEMAND]) - len(largest)
        history = results[posts.DEMAND_SERIES].dropna(subset="share").sort_values("date", kind="stable")
        history = history[history.technology.isin(largest.technology)]
        series = grouped(records(history.groupby("technology").tail(_PERIODS_DRAWN)), "technology")
        ahead = results[posts.DEMAND_FORECASTS].dropna(subset=["share_p10", "share_p90"]).sort_values("target_date")
        forecasts = grouped(records(ahead[ahead.model == "outlook"]), "technology")
        links = grouped(results.rows(posts.DEMAND_LINKS), "technology")
        for row in self.all:
            name = row["technology"]
            linked = [trends.by_id[link["trend_id"]] for link in links[name] if link["trend_id"] in trends.by_id]
            row.update(series=series[name], forecasts=forecasts[name], trends=linked)
            row["tone"] = _TONES.get(row["status"], "plain")
        if not results.asked_for(posts.DEMAND):
            linked_sets = {row["data_set"] for row in self.all if row["trends"]}
            self.all = [row for row in self.all if row["data_set"] in linked_sets]
        self.data_sets = grouped(self.all, "data_set")

    def first(self) -> dict[str, list[Row]]:
        """For the first screen, by status. Beside trends, only the technologies that mean the same as one."""
        moving = self.moving(self.all[0]["data_set"]) if self.all else {}
        alone = self.results.asked_for(posts.DEMAND)
        kept = {status: [row for row in rows if alone or row["trends"]] for status, rows in moving.items()}
        return {status: rows for status, rows in kept.items() if rows}

    def linked_to(self, trend_id: str) -> list[Row]:
        return [row for row in self.all if any(trend["trend_id"] == trend_id for trend in row["trends"])]

    def moving(self, data_set: str) -> dict[str, list[Row]]:
        """The fastest first."""
        fastest = sorted(self.data_sets[data_set], key=lambda row: -abs(row["past_growth"] or 0))
        groups = grouped(fastest, "status")
        return {status: groups[status] for status in _TONES if groups[status]}

    def curves(self, data_set: str) -> list[tuple[Row, Markup]]:
        """Of those that move fastest each way, then of the largest."""
        movers = [row for rows in self.moving(data_set).values() for row in rows[: _CURVES // 2]]
        largest = sorted(self.data_sets[data_set], key=lambda row: -(row["share"] or 0))
        chosen = {row["technology"]: row for row in movers + largest if len(row["series"]) > 1}
        return [(row, _curve(row)) for row in list(chosen.values())[:_CURVES]]

    def track_record(self, data_set: str) -> dict[str, Row]:
        scores = self.results[SCORES]
        ours = (scores.task == "demand") & (scores.subject == f"{data_set}: shares") & (scores.model == "outlook")
        return {row["metric"]: row for row in records(scores[ours & scores.value.notna()])}

    def spark(self, technology: Row) -> Markup:
        dates, shares = _points([row for row in technology["series"] if row["complete"]])
        if len(dates) < 2:
            return Markup()
        plot = Plot(date_axis(dates[0], dates[-1]), Axis(0, max(shares)), "Share of posts", 20)
        plot.line(dates, shares, technology["tone"])
        return plot.bare()


def _points(periods: list[Row]) -> tuple[list[datetime], list[float]]:
    return [row["date"] for row in periods], [row["share"] for row in periods]


def _curve(technology: Row) -> Markup:
    series, forecasts, tone = technology["series"], technology["forecasts"], technology["tone"]
    dates, shares = _points(series)
    days = [row["target_date"] for row in forecasts]
    low, middle, high = ([row[f"share_p{level}"] for row in forecasts] for level in (10, 50, 90))
    x, y = date_axis(dates[0], max(dates + days), most=4), linear_axis([0, *shares, *high], percent, steps=3)
    plot = Plot(x, y, f"{technology['technology']}: share of posts, and its forecast", 100)
    plot.band(days, low, high, tone)
    plot.line(days, middle, f"{tone} dashed")
    plot.line(*_points([row for row in series if row["complete"]]), tone)
    for row in series:
        if not row["complete"]:
            plot.dot(row["date"], row["share"], "incomplete", 3, "This period is not over")
    plot.level(0)
    return plot.framed()
