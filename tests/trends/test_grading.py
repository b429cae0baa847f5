from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest

import techtrend
from techtrend.analysis.forecast.features import BASELINES, FEATURES
from techtrend.analysis.forecast.model import COLUMNS
from techtrend.core.tables.trends import TREND_CALLS
from techtrend.tasks.runtime.context import open_run
from techtrend.tasks.trends.backtest import grade_past_calls
from tests.trends.portfolios import filings, spread


def history():
    """To the end of 2023. At the end of 2020 lidar is taking off, and insulin pumps are too few to be called."""
    plan = {
        "lidar sensor": [1, 1, 2, 3, 8, 20, 30, 40, 50],
        "plasma display": [30, 30, 30, 28, 22, 10, 5, 3, 1],
        "wind turbine": [40] * 9,
        "insulin pump": [2] * 6 + [9] * 3,
    }
    return pd.concat(filings(name, spread(counts)) for name, counts in plan.items())


def test_a_replay_is_graded_by_the_hit_rule_beside_the_baselines(home, load):
    result = techtrend.backtest_trends(since=2020, home=load(home, history()))
    calls = result.trend_calls.query("model == 'techtrend'").set_index("name")
    assert set(calls.call_date) == {pd.Timestamp("2020-12-31")}
    assert calls.hit.to_dict() == {"Lidar sensor": True, "Wind turbine": False, "Plasma display": False}
    assert calls["rank"]["Lidar sensor"] == 1
    shares = calls.loc["Lidar sensor", ["share_before", "share_after"]]
    assert list(shares) == pytest.approx([31 / 217, 120 / 276], abs=0.01)
    scores = result.scores.query("metric == 'hit_rate'").set_index("model").value
    assert set(scores.index) == {"techtrend", "random", "random of like size", *BASELINES, *FEATURES}
    assert scores["random"] == pytest.approx(1 / 3)
    assert techtrend.sql("FROM latest.trends", home=home.root).rows == []

    outcomes = techtrend.sql("FROM latest.trend_outcomes ORDER BY rank", home=home.root).to_frame()
    assert list(outcomes.name) == list(calls.index)
    assert list(outcomes.hit) == list(outcomes.phrase_hit) == [True, False, False]
    assert outcomes.share_earlier[0] == pytest.approx(4 / 220, abs=0.01)
    then = techtrend.trends(all=True, as_of="2020-12-31", home=home.root).trends.set_index("name").loc[outcomes.name]
    assert outcomes[COLUMNS].to_numpy() == pytest.approx(then[COLUMNS].to_numpy())
    held = (outcomes.share_after / outcomes.share_before - 1).between(outcomes.growth_low, outcomes.growth_high)
    assert result.scores.set_index("metric").value["range_coverage"] == pytest.approx(held.mean())


def test_the_news_filter_and_the_price_gate_are_tried_where_their_data_is(home, load):
    home.settings_file.write_text('[[watchlist]]\nname = "Acme"\nticker = "ACME"\nalways = false\n')
    days = pd.bdate_range("2015-01-01", "2020-12-31")
    close = np.linspace(10, 100, len(days))
    prices = {"ticker": "ACME", "date": days, **dict.fromkeys(["open", "high", "low", "close"], close), "volume": 9}
    load(home, pd.DataFrame(prices), kind="prices")
    usual, burst = pd.date_range("2019-06-01", "2020-12-31", freq="3h"), pd.date_range("2020-11-01", "2020-12-31")
    titles = [f"Item{n} of the day" for n in range(len(usual))] + [f"Acme ships model{n}" for n in range(len(burst))]
    load(home, pd.DataFrame({"published_at": usual.append(burst), "title": titles}), kind="news")
    calls = techtrend.backtest_trends(since=2018, home=load(home, history())).trend_calls
    assert calls.groupby("variant").call_date.nunique().to_dict() == {
        "all in scope": 3,
        "news filter": 1,
        "price gate": 3,
        "news filter and price gate": 1,
    }


def test_too_short_a_history_is_too_little_evidence(home, load):
    result = techtrend.backtest_trends(home=load(home, filings("wind turbine", spread([20] * 3))))
    assert result.scores.empty
    assert result.notices[0].message.startswith("Too little evidence")


def test_live_calls_are_graded_once_they_are_three_years_old(home, load):
    home.settings_file.write_text('[[watchlist]]\nname = "Acme"\n')
    root = load(home, history())
    techtrend.trends(home=root, as_of="2020-12-31")

    def graded(today):
        with open_run("run", home=root) as context:
            return grade_past_calls(replace(context, run=replace(context.run, as_of=today))).frames[TREND_CALLS]

    assert graded(date(2024, 1, 1)).empty
    with open_run("run", home=root) as context, context.warehouse.transaction() as connection:
        connection.execute("UPDATE runs SET live = true WHERE as_of_date = '2020-12-31'")
    assert graded(date(2023, 12, 1)).empty
    calls = graded(date(2024, 1, 1)).query("model == 'techtrend'")
    assert next(zip(calls.origin, calls.name, calls.hit, strict=True)) == ("live", "Lidar sensor", True)


def test_a_record_on_papers_is_not_shown_as_one_on_patents(home, load):
    patents = history()
    root = load(home, patents[["title", "abstract", "publication_date"]], kind="papers")
    scores = techtrend.backtest_trends(since=2019, home=root).scores
    assert scores.query("metric == 'hit_rate'").value_low.isna().all(), "two dates give no interval"
    techtrend.trends(home=root)
    assert "past calls on every paper loaded" in techtrend.brief(format="md", home=root)
    techtrend.trends(all=True, home=load(home, patents))
    assert "past calls" not in techtrend.brief(all=True, format="md", home=root)
