"""Pictures of the findings and trends."""

from collections.abc import Sequence
from datetime import timedelta
from statistics import median

from markupsafe import Markup

from techtrend.core.documents import DocumentKind
from techtrend.report.plot import Axis, Plot, date_axis, linear_axis, ratio_axis
from techtrend.report.results import Row, grouped
from techtrend.report.wording import change, counted, month, number, percent

_CHANGES = (-0.95, -0.9, -0.75, -0.5, -0.25, -0.1, 0, 0.1, 0.25, 0.5, 1, 2, 4, 9, 24, 99)
_SHARES = (0.0001, 0.0003, 0.001, 0.002, 0.005, 0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.3, 0.5, 1)
_NAMED_POINTS = 16


def _change_axis(values: Sequence[float], title: str = "") -> Axis:
    return ratio_axis([*values, -0.15, 0.15], _CHANGES, change, title, shift=1)


def share_spark(subject: Row, kind: DocumentKind, height: int) -> Markup:
    """`subject` is a trend or a finding."""
    highest = max(period["share"] or 0 for period in subject["series"])
    return _share_bars(subject, kind, Axis(0, highest or 1), height).bare()


def share_chart(subject: Row, kind: DocumentKind) -> Markup:
    shares = linear_axis([0, *(period["share"] or 0 for period in subject["series"])], percent, steps=3)
    return _share_bars(subject, kind, shares, 120, counts=True).framed()


def _share_bars(subject: Row, kind: DocumentKind, shares: Axis, height: int, *, counts: bool = False) -> Plot:
    """Years before the recent period are paler, incomplete ones are grey, and those with nothing loaded are blank."""
    years = [period["year"] for period in subject["series"]]
    ticks = [(year, str(year)) for year in years[:: -2 if len(years) > 6 else 1]]
    x = Axis(years[0] - 0.5, years[-1] + 0.5, ticks)
    plot = Plot(x, shares, f"{subject['name']}: share of {kind.name}, year by year", height)
    for year, period in zip(years, subject["series"], strict=True):
        if period["share"] is None or not period["all_documents"]:
            continue
        hint = f"{year}: {percent(period['share'])}, {kind.counted(period['documents'])}"
        tone = subject["tone"] + " soft" * (not period["recent"]) if period["complete"] else "incomplete"
        plot.bar((year - 0.4, year + 0.4), (0, period["share"]), tone, hint)
        plot.segment((year - 0.5, year + 0.5), (0, 0), "rule")
        if counts:
            plot.text(year, period["share"], number(period["documents"]), "count middle", dy=-4)
    return plot


def headline_bars(trend: Row) -> Markup:
    quarters = [{**row, "end": row["period_start"] + timedelta(days=90)} for row in trend["quarters"]]
    rates = [row["headlines"] / (row["all_headlines"] or 1) * 10_000 for row in quarters]
    y = linear_axis([0, 3, *rates], number, "Per 10,000 headlines, by quarter", steps=3)
    plot = Plot(date_axis(quarters[0]["period_start"], quarters[-1]["end"]), y, "Headlines, by quarter", 110)
    for row, rate in zip(quarters, rates, strict=True):
        span = (row["period_start"], row["end"])
        if row["all_headlines"]:
            plot.bar(span, (0, rate), "news", f"From {month(span[0])}: {counted(row['headlines'], 'headline')}", 0.2)
        else:
            plot.bar(span, (0, y.high), "missing", "No news is loaded for this quarter")
    plot.level(0)
    return plot.framed()


def size_against_growth(trends: Sequence[Row], kind: DocumentKind) -> Markup | None:
    trends = [trend for trend in trends if trend["share"] and trend["growth"] is not None]
    if len(trends) < 2:
        return None
    x = ratio_axis([trend["share"] for trend in trends], _SHARES, percent, f"Share of recent {kind.name}")
    y = _change_axis([trend["growth"] for trend in trends], "Forecast change in share")
    plot = Plot(x, y, "Each trend's size against its forecast", 280, wide=900)
    plot.level(0)
    return _scatter(plot, trends, "share", "growth")


def news_against_documents(trends: Sequence[Row], kind: DocumentKind) -> Markup | None:
    """Measured change on both axes. A trend is left out where either is unknown."""
    known = (row for row in trends if row["news_growth"] is not None and row["share_before"] and row["share_recent"])
    trends = [{**row, "change": row["share_recent"] / row["share_before"] - 1} for row in known if not row["mixed"]]
    if len(trends) < 2:
        return None
    x = _change_axis([trend["change"] for trend in trends], f"Change in share of {kind.name}, period on period")
    y = _change_axis([trend["news_growth"] for trend in trends], "Change in share of headlines, last year")
    plot = Plot(x, y, f"Each trend's news attention against its {kind.name}", 280, wide=900)
    plot.level(0)
    plot.upright(0)
    plot.corner("Both rising", right=True, top=True)
    plot.corner("Talk only", right=False, top=True)
    plot.corner("Quiet building", right=True, top=False)
    plot.corner("Both fading", right=False, top=False)
    return _scatter(plot, trends, "change", "news_growth")


def _scatter(plot: Plot, trends: Sequence[Row], x: str, y: str) -> Markup:
    notable = sorted(trends, key=lambda trend: (trend["rank"] > 5, trend["tone"] == "plain", -(trend["share"] or 0)))
    for trend in reversed(notable):
        unsure = y == "news_growth" and trend["reading"] == "no clear signal"
        plot.dot(
            trend[x], trend[y], trend["tone"] + " hollow" * unsure, 5 - unsure, trend["name"], f"#{trend['anchor']}"
        )
        plot.keep_clear(trend[x], trend[y])
    for trend in notable[:_NAMED_POINTS]:
        plot.name(trend[x], trend[y], trend["name"])
    return plot.framed()


def phrase_map(phrases: Sequence[Row], trends: dict[str, Row]) -> Markup | None:
    """The published method's figure. `phrases` come commonest first, and colour is the cluster."""
    if len(phrases) < 3:
        return None
    x, y = (Axis(min(values), max(values)) for values in ([row[side] for row in phrases] for side in "xy"))
    plot = Plot(x, y, "A map of the key phrases, in which similar phrases lie close together", 420, wide=960)
    for row in phrases:
        trend = trends[row["trend_id"]]
        kind = f"hue{trend['rank'] % 6}"
        radius = 2.5 + 6 * (row["families"] / phrases[0]["families"]) ** 0.5 * (phrases[0]["families"] > 1)
        hint = f"{row['phrase']} ({trend['name']})"
        plot.dot(row["x"], row["y"], f"soft {kind}", radius, hint, f"#{trend['anchor']}")
    clouds = grouped(phrases, "trend_id")
    for trend in sorted((trends[key] for key in clouds), key=lambda row: row["rank"])[:40]:
        middle_x, middle_y = (median(row[side] for row in clouds[trend["trend_id"]]) for side in "xy")
        plot.name(middle_x, middle_y, trend["name"], centred=True)
    return plot.bare("plot map")


def rate_bar(score: Row, ours: bool) -> Markup:
    """A rate from 0 to 100%, with its interval."""
    plot = Plot(Axis(0, 1), Axis(0, 1), percent(score["value"]), 14)
    plot.level(0.5, "grid")
    kind = "rising" if ours else "plain"
    if score["value_low"] is not None:
        plot.segment((score["value_low"], score["value_high"]), (0.5, 0.5), f"range {kind}")
    plot.dot(score["value"], 0.5, kind, 4.5)
    return plot.bare()


def silhouette_sweep(sweep: Sequence[Row]) -> Markup:
    counts, scores = [row["clusters"] for row in sweep], [row["silhouette"] for row in sweep]
    y = linear_axis([0, *scores], lambda value: number(value, 2), "Mean silhouette")
    plot = Plot(linear_axis(counts, number, "Number of clusters"), y, "Silhouette by number of clusters", 180)
    plot.line(counts, scores, "plain")
    for row in sweep:
        if row["chosen"]:
            plot.dot(row["clusters"], row["silhouette"], "rising", 5)
            plot.name(row["clusters"], row["silhouette"], f"best: {row['clusters']}")
    return plot.framed()
