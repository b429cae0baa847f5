"""Synthetic results of any size, stored as the steps would store them, so that the brief is tested on its own."""

from datetime import date, timedelta

import numpy as np
import pandas as pd

from techtrend.core.notice import Notice
from techtrend.core.tables import fields, news, next_day, posts, prices
from techtrend.core.tables import trends as trend_tables
from techtrend.core.tables.runs import SCORES
from techtrend.tasks.runtime.context import open_run
from tests.brief.sample_findings import with_findings

AS_OF = date(2024, 3, 8)
NAMES = ["solid-state lidar", "sodium cells", "optical links", "tactile sensors", "cellular radio", "plasma displays"]
FILERS = ["Aldermoor", "Brightwell", "Corvane"]


def store_results(
    home,
    *,
    families=120,
    trends=6,
    text=str,
    url=None,
    notices=(),
    scope=None,
    kind="patents",
    measured=True,
    **options,
):
    """`text` is applied to every piece of outside text, and `url` replaces every link.

    Unless `measured`, there are no findings, as in results that an earlier version stored.
    """
    with open_run("run", scope=scope, home=home.root, **{"as_of": AS_OF, **options}) as context:
        day = context.run.as_of
        if not scope:
            with context.step("bursts") as step:
                step.frames.update(news_frames(day, text, url))
                step.notices.extend(Notice(*notice) for notice in notices)
            with context.step("outlook") as step:
                step.frames.update(price_frames(day, text) | mood_frames(day, text))
        with context.step("trends") as step:
            frames = patent_frames(day, families, trends, text, url)
            step.frames.update(with_findings(frames, day, text, url, kind) if measured else frames)
            step.frames.update(field_frames(text, url, context.field) | demand_frames(day, text))
            if context.run.preset == "paper":
                step.frames.update(paper_frames())
    return context


def frame(*rows):
    return pd.DataFrame(list(rows))


def made_up_words(random, count, length):
    """Drawn by Zipf's law from up to 30,000 random words, which compresses worse than real titles do."""
    letters = np.array(list("etaoinshrdlucmfwypgb"))
    words = np.array(["".join(random.choice(letters, size)) for size in random.integers(4, 11, min(count * 5, 30_000))])
    odds = 1 / np.arange(1, len(words) + 1)
    return [" ".join(row) for row in random.choice(words, (count, length), p=odds / odds.sum())]


def patent_frames(day, families, count, text, url):
    random = np.random.default_rng(0)
    names = [NAMES[place] if place < len(NAMES) else f"technology {place}" for place in range(count)]
    place = np.arange(families) % count
    ids = [f"F{number}" for number in range(families)]
    filers = [text(FILERS[number]) for number in np.arange(families) // count % len(FILERS)]
    digits = [f"{number:015}" for number in random.integers(0, 10**15, families)]
    members = pd.DataFrame(
        {
            "trend_id": [f"t{number}" for number in place],
            "family_id": ids,
            "patent_id": [f"US{number}B2" for number in random.integers(10**7, 10**8, families)],
            "company": filers,
            "companies": [[name] for name in filers],
            "cpc": [
                ["H01M4/13" if number == 1 else "H01M40/00", f"G06N{random.integers(1, 99)}/08"] for number in place
            ],
            "closeness": np.linspace(1, 0, families),
            "title": [text(title) for title in made_up_words(random, families, 8)],
            "publication_date": pd.Timestamp(day) - pd.to_timedelta(random.integers(0, 2190, families), "D"),
            "url": [
                url or f"https://patents.example/{'-'.join(d[i : i + 3] for i in range(0, 15, 3))}" for d in digits
            ],
        }
    )
    phrases = [text(f"{names[number]} part {row // count % 4}") for row, number in enumerate(place)]
    recent_start = pd.Timestamp(day) - pd.Timedelta(days=1095)
    members["recent"] = members.publication_date >= recent_start
    filings = members.groupby(["company", "trend_id"], as_index=False).agg(
        families=("recent", "size"), recent_families=("recent", "sum"), first_seen=("publication_date", "min")
    )
    filings["portfolio_share"] = filings.recent_families / filings.groupby("company").recent_families.transform("sum")
    growths = np.linspace(0.8, -0.5, count)
    statuses = ["rising", "rising", "unclear", *["steady"] * (count - 4), "fading"]
    trends = [
        {
            "trend_id": f"t{number}",
            "rank": number + 1,
            "name": text(name),
            "families": int((place == number).sum()),
            "recent_families": int(members.recent[place == number].sum()),
            "share": members.recent[place == number].sum() / members.recent.sum(),
            "growth": growths[number],
            "growth_low": growths[number] - 0.3,
            "growth_high": growths[number] + 0.4,
            "status": statuses[number],
            "evidence": "strong" if number == 0 else "weak",
            "caveat": text("It rests on one file.") if number == 1 else None,
            "first_seen": date(2018, 5, 1),
            "filers": len(FILERS),
            "companies": [text(name) for name in FILERS],
            "key_phrases": [text(f"{name} part {part}") for part in range(4)],
            "top_cpc": [text("H01M4")],
            "headlines": 30,
            "news_growth": growths[number] * (-1) ** number,
            "reading": "both rising" if number == 0 else "no clear signal",
        }
        for number, name in enumerate(names)
    ]
    series = [
        {
            "trend_id": trend["trend_id"],
            "period_start": date(day.year - 5 + year, 1, 1),
            "period_end": min(date(day.year - 5 + year, 12, 31), day),
            "families": 4,
            "all_families": 40,
            "share": 0.1 + trend["growth"] * (year - 1) / 40,
            "complete": year < 5,
        }
        for trend in trends
        for year in range(6)
    ]
    spots = [
        {"phrase": phrase, "trend_id": trend["trend_id"], "families": 5, "x": random.normal(), "y": random.normal()}
        for trend in trends
        for phrase in trend["key_phrases"]
    ]
    story = {"title": text("A lidar recall"), "url": url or "https://news.example/recall"}
    call = {"origin": "replay", "call_date": date(2019, 12, 31), "model": "techtrend", "share_before": 0.04}
    rate = {"task": "trends", "subject": "replay", "metric": "hit_rate", "cases": 50}
    return {
        trend_tables.TRENDS: frame(*trends),
        trend_tables.TREND_WINDOWS: frame({"recent_start": recent_start, "data_end": day, "families": families}),
        trend_tables.TREND_PATENTS: members.drop(columns="recent"),
        trend_tables.PATENT_PHRASES: pd.DataFrame({"family_id": ids, "phrase": phrases, "rank": 1}),
        trend_tables.TREND_SERIES: frame(*series),
        trend_tables.TREND_NEWS: frame({"trend_id": "t0", "period_start": day, "headlines": 3, "all_headlines": 900}),
        trend_tables.TREND_HEADLINES: frame({"trend_id": "t0", "published_at": pd.Timestamp(day), **story}),
        trend_tables.COMPANY_TRENDS: filings.assign(share_change=0.02),
        trend_tables.COMPANY_PATENTS: frame(
            {"company": text("Aldermoor"), "families": 42, "families_in_trends": filers.count(text("Aldermoor"))},
            {"company": text("Quillon"), "families": 0, "families_in_trends": 0},
        ),
        trend_tables.PHRASE_MAP: frame(*spots),
        trend_tables.NEWS_ONLY_THEMES: frame(
            {"rank": 1, "theme_id": 1, "name": text("neural implants"), "headlines": 80, "families": 0}
        ),
        trend_tables.FAMILY_ACCOUNTING: frame(
            {"outcome": "in trends", "families": families},
            {
                "outcome": "filed by other companies",
                "families": 7,
                "next_step": "Rank them with `techtrend trends --all`.",
            },
        ),
        trend_tables.TREND_CALLS: frame(
            {**call, "rank": 1, "name": text("ray tracing"), "share_after": 0.09, "hit": True},
            {**call, "rank": 2, "name": text("curved screens"), "share_after": 0.01, "hit": False},
        ),
        SCORES: frame(
            {**rate, "model": "techtrend", "value": 0.46, "value_low": 0.3, "value_high": 0.6},
            {**rate, "model": "random of like size", "value": 0.24},
        ),
    }


def news_frames(day, text, url):
    span = {
        "start_date": day - timedelta(days=200),
        "end_date": day,
        "state": "under way",
        "weight": 9.0,
        "stories": 80,
    }
    burst = {**span, "method": "kleinberg", "peak_date": day, "expected_stories": 11.0, "theme_id": 1}
    story = {"theme_id": 1, "rank": 1, "published_at": pd.Timestamp(day), "url": url or "https://news.example/story"}
    companies = [
        (text("Aldermoor"), "ALDR", 1, True, text("Bursting in the news.")),
        (text("Quillon"), None, 2, True, text("On the watchlist.")),
        (text("Dunmere"), "DUNM", 3, False, text("Its burst ended long ago.")),
    ]
    theme = {"theme_id": 1, "rank": 1, "technology_rank": 1, "technology": 0.9, "name": text("neural implants")}
    lists = {"terms": [text("neural implants")], "companies": [text("Quillon")], "headlines": [text("An implant")]}
    return {
        news.BURSTS: frame(
            {**burst, "burst_id": 1, "term": text("neural implants")},
            {**burst, "burst_id": 2, "term": text("Quillon"), "company": text("Quillon")},
        ),
        news.THEMES: frame({**span, **theme, **lists}),
        news.BURST_HEADLINES: frame(
            {**story, "burst_id": 1, "title": text("An implant"), "source": text("The Example")},
            {**story, "burst_id": 2, "title": text("Quillon begins a trial"), "company": text("Quillon")},
        ),
        news.COMPANY_SIGNALS: pd.DataFrame(
            companies, columns=["company", "ticker", "rank", "selected", "reason"]
        ).assign(burst_weight=1.0),
        news.COMPANY_ATTENTION: pd.DataFrame({"week_date": pd.date_range(end=day, periods=60, freq="W-MON")}).assign(
            company=text("Quillon"), stories=2, share=np.linspace(0.001, 0.02, 60), bursting=np.arange(60) > 40
        ),
        news.COMPANY_REVIEW: frame(
            {"name": text("Everlode"), "rank": 1, "burst_weight": 1.0, "burst_id": 1, "stories": 9}
            | {"headline": text("Everlode raises a round"), "watchlist_entry": text('name = "Everlode"')}
        ),
    }


def price_frames(day, text):
    forecast = {"ticker": "ALDR", "model": "outlook", "p_up": 0.61, "return_p50": 0.05}
    score = {"task": "price outlook", "subject": "250 days", "cases": 313}
    return {
        prices.PRICE_CALLS: frame(
            {"ticker": "ALDR", "outlook": "unclear", "statement": text("Unclear."), "condition": "ok", "last_date": day}
        ),
        prices.FORECASTS: frame(
            {**forecast, "horizon_days": 21, "return_p10": -0.1, "return_p90": 0.1},
            {**forecast, "horizon_days": 250, "return_p10": -0.3, "return_p90": 0.5},
        ),
        prices.OUTLOOK_WEIGHTS: frame(
            {"horizon_days": 250, "weight": 0.0, "skill_shown": False, "cases": 313, "trials": 5, "cut_short": False}
            | {"statement": "No skill shown a year ahead."}
        ),
        SCORES: frame(
            {**score, "model": "lstm", "metric": "direction", "value": 0.55},
            {**score, "model": "always-up", "metric": "direction", "value": 0.65},
            {**score, "model": "no-change", "metric": "mae", "value": 0.354},
        ),
    }


def mood_frames(day, text):
    days = pd.date_range(end=day, periods=40)
    record = {"ticker": "ALDR", "origin_date": day, "expected_return": 0.0, "days": 200, "skill_shown": False}
    return {
        next_day.DAILY_SENTIMENT: pd.DataFrame(
            {"ticker": "ALDR", "date": days, "tweets": [1] * 39 + [29], "sentiment": [-0.2] * 39 + [0.6]}
        ),
        next_day.SENTIMENT_MODEL: frame(
            {"labels": "afinn", "examples": 68, "statement": text("Trained on a lexicon.")}
        ),
        next_day.NEXT_DAY_FORECASTS: frame(
            {**record, "accuracy": 0.51, "always_up_accuracy": 0.53, "statement": text("No skill shown for a day.")}
        ),
    }


def paper_frames():
    model = {"ticker": "ALDR", "approach": "univariate", "mae": 900.0, "r2": 0.99}
    days, lags = np.arange(-35, 216), np.arange(1, 61)
    return {
        trend_tables.CLUSTER_SWEEP: pd.DataFrame({"clusters": [80, 81, 82], "silhouette": [0.04, 0.05, 0.04]}).assign(
            chosen=[False, True, False]
        ),
        trend_tables.TOP_CPC: frame({"cpc": "G06N3/08", "families": 31}),
        prices.PRICE_MODELS: frame(
            {**model, "model": "cnn-lstm", "chosen": True, "rmse": 1283.0},
            {**model, "model": "no-change", "chosen": False, "rmse": 1050.0},
        ),
        prices.PRICE_PATHS: pd.DataFrame(
            {"ticker": "ALDR", "path": "blend", "model": "blend", "day": days, "adj_close": 100 + days / 9}
        ),
        prices.CORRELOGRAM: pd.DataFrame(
            {"ticker": "ALDR", "lag": lags, "autocorrelation": 1 - lags / 200, "partial_autocorrelation": 1 / lags**3}
        ),
    }


def field_frames(text, url, field):
    trend = {"trend_id": "t1", "name": text("sodium cells")}
    edges = [
        {"kind": "patents", "inside": True, "closeness": 0.31, "title": text("A charger"), "url": url},
        {"kind": "patents", "inside": False, "closeness": 0.29, "title": text("A fuel pump"), "url": url},
    ]
    return {
        fields.FIELD_EDGES: frame(*edges * bool(field)),
        fields.FILING_GAPS: frame(
            {**trend, "status": "rising", "our_families": 0, "rival_families": 9, "rivals": [text("Corvane")]}
        ),
        fields.NEW_ENTRANTS: frame(
            {**trend, "company": text("Corvane"), "first_seen": date(2023, 5, 1), "families": 6, "we_file": False}
        ),
    }


def demand_frames(day, text):
    name, months = text("point-clouds"), pd.date_range(end=day, periods=30, freq="MS")
    technology = {"technology": name, "rank": 1, "status": "rising", "data_set": text("a forum"), "period": "month"}
    forecast = {"technology": name, "model": "outlook", "posts_p50": 9.0, "horizon": 1}
    return {
        posts.DEMAND: frame({**technology, "share_of": text("all posts"), "share": 0.04, "past_growth": 0.5}),
        posts.DEMAND_SERIES: pd.DataFrame(
            {"technology": name, "date": months, "posts": 9.0, "share": np.linspace(0.01, 0.05, 30)}
        ).assign(complete=months < months[-1]),
        posts.DEMAND_FORECASTS: pd.DataFrame({"target_date": pd.date_range(months[-1], periods=6, freq="MS")}).assign(
            **forecast, share_p10=0.04, share_p50=0.05, share_p90=0.07
        ),
        posts.DEMAND_LINKS: frame({"technology": name, "trend_id": "t0", "phrase": text("lidar")}),
    }
