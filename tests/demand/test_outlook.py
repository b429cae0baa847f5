import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import techtrend
from techtrend.analysis.posts.arima import auto_arima
from techtrend.analysis.posts.links import link_trends
from techtrend.analysis.posts.smoothing import smooth
from techtrend.core.home import Home
from tests.demand.synthetic import load, monthly_counts, said, tagged_posts


def test_a_collapsing_site_is_no_technologys_decline(home):
    load(home, monthly_counts())
    result = techtrend.demand(home=home.root)
    found = result.technologies.set_index("technology")
    assert found["status"].to_dict() == {"rust": "rising", "c#": "steady", "perl": "falling"}
    assert found["growth"].to_dict() == pytest.approx({"rust": 0.43, "c#": 0, "perl": -0.26}, abs=0.12)
    rows = result.forecasts
    assert set(rows["model"]) == {"outlook", "lstm", "smoothing", "arima", "linear", "last-value", "seasonal"}
    assert rows.notna().all(axis=None)
    assert rows.eval("0 <= posts_p10 <= posts_p50 <= posts_p90 and 0 <= share_p10 <= share_p50 <= share_p90").all()
    own = rows[rows["technology"] == "c#"].set_index("model")
    assert list(own.loc["outlook", "target_date"]) == list(pd.date_range("2024-01-01", periods=12, freq="MS"))
    last_year = result.series.query("technology == 'c#'").tail(12)
    days = own.loc["last-value", "target_date"].dt.days_in_month
    assert list(own.loc["last-value", "posts_p50"] / days) == pytest.approx(
        [last_year["posts"].iloc[-1] / 31] * 12, 1e-3
    )
    assert list(own.loc["last-value", "share_p50"]) == pytest.approx([last_year["share"].iloc[-1]] * 12, 1e-3)
    assert list(own.loc["seasonal", "posts_p50"]) == pytest.approx(list(last_year["posts"]), 0.04)  # 2024 leaps.
    assert own.loc["outlook", "posts_p50"].iloc[-1] < 0.6 * last_year["posts"].iloc[-1]
    pd.testing.assert_frame_equal(techtrend.demand(home=home.root).forecasts, rows)


def test_adding_later_rows_changes_nothing(home, tmp_path):
    counts, posts = monthly_counts(), tagged_posts("2019-01-01", "2022-01-01", 2, {"go": 0.7, "r": 0.3})
    early = Home(tmp_path / "early" / "home")
    load(early, counts[counts["date"] < "2021-06-01"], "counts.csv")
    load(early, posts[posts["CreationDate"] < "2021-06-16"])
    load(home, counts, "counts.csv")
    load(home, posts)
    before, after = (techtrend.demand(home=each.root, as_of="2021-06-15") for each in (early, home))
    assert before.forecasts["technology"].nunique() == 5
    for name in ("technologies", "series", "forecasts"):
        pd.testing.assert_frame_equal(getattr(before, name), getattr(after, name))


def test_the_backtest_replays_the_step_and_beats_last_value_on_planted_trends(home):
    load(home, monthly_counts())
    result = techtrend.backtest_demand(since=2020, until=2021, home=home.root)
    scores = result.scores.set_index(["subject", "model", "metric"]).sort_index()
    own = scores.loc["posts: shares", "outlook"]
    assert set(own.index) == {"mse", "rmse", "mae", "mpe", "mase", "relative_mase", "coverage"}
    assert set(own["cases"]) == {2 * 3 * 12}
    assert own.loc["relative_mase", "value"] < 0.5
    replayed = result.forecasts[result.forecasts["origin_date"] == "2020-12-31"]
    then = techtrend.demand(home=home.root, as_of="2020-12-31").forecasts
    assert list(replayed["share_p50"]) == pytest.approx(list(then["share_p50"]))


@pytest.mark.parametrize(("period", "steps"), [("week", 13), ("day", 91)])
def test_days_and_weeks_are_forecast_too(home, period, steps):
    load(home, tagged_posts("2020-01-01", "2020-09-10 12:00", 12, {"go": 0.7, "r": 0.3}))
    result = techtrend.demand(period=period, months=3, home=home.root)
    own = result.forecasts.query("technology == 'go' and model == 'outlook'")
    assert len(own) == steps
    assert own["share_p50"].mean() == pytest.approx(0.7, abs=0.12)
    assert result.forecasts.notna().all(axis=None)
    assert "looks unfinished" in said(result)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("created_at,tags\n2020-01-05,c", "too few posts"),
        ("day,questions\n2020-01-05,7", "no technology"),
        ("title,tags\nUndated,c", "No dated posts"),
        ("created_at,title\n2020-01-05,Untagged", "too few tagged titles"),
        ("date,technology,posts\n2020-01-01,c,0", "no total"),
    ],
)
def test_next_to_nothing_gives_a_reason_and_no_forecast(home, text, message):
    load(home, text)
    result = techtrend.demand(home=home.root)
    assert result.forecasts.empty
    assert set(result.technologies["status"]) <= {"too little evidence"}
    assert message in said(result)
    assert techtrend.backtest_demand(home=home.root).scores.empty


@pytest.mark.parametrize("months", [8, 9, 14])
def test_a_short_flat_series_is_forecast_flat(home, months):
    dates = pd.date_range("2020-01-01", periods=months, freq="MS")
    load(home, pd.DataFrame({"date": dates, "c": 100, "go": 300}))
    own = techtrend.demand(home=home.root).forecasts.query("technology == 'c' and model == 'outlook'")
    assert list(own["share_p50"]) == pytest.approx([0.25] * min(months, 12), abs=0.02)


def test_a_home_without_posts_costs_no_heavy_import(home):
    code = f"import sys, techtrend; print(techtrend.demand(home={str(home.root)!r}).notices, sorted(sys.modules))"
    output = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "No dated posts" in output
    assert not any(f"'{name}'" in output for name in ("torch", "scipy", "sklearn", "statsmodels"))


def test_the_commands_print_their_results(home, printed):
    load(home, monthly_counts())
    assert "rising" in next(line for line in printed("demand").splitlines() if line.startswith("rust"))
    assert "last-value" in printed("backtest", "demand", "--since", 2022)


def test_an_unknown_data_set_is_refused(home):
    load(home, monthly_counts())
    with pytest.raises(techtrend.TechtrendError, match="Choose one of: posts"):
        techtrend.demand(data_set="other", home=home.root)


def test_the_smoother_learns_a_season_and_follows_a_launch_without_extending_it():
    time = np.arange(72)
    values = np.array([0.2 * np.sin(time * np.pi / 6), np.where(time < 66, -8.0, -3.0)])
    smoothed = smooth(values, np.full(values.shape, 5000), 12, 1)
    season, launch = smoothed.median(71, np.arange(1, 13))
    assert season == pytest.approx(values[0, :12], abs=0.02)
    assert launch == pytest.approx(-3, abs=0.1)
    assert np.array_equal(smooth(values[:, :40], np.full((2, 40), 5000), 12, 1).states, smoothed.states[:, :40])


def test_arima_finds_drift_and_mean_reversion():
    shocks = np.random.default_rng(0).normal(size=400)
    forecast, error = auto_arima(np.cumsum(shocks + 1), 9)
    assert np.diff(forecast).mean() == pytest.approx(1, abs=0.15)
    assert error[-1] == pytest.approx(3, rel=0.2)
    reverting = np.convolve(np.append(shocks, 8), 0.6 ** np.arange(30))[:401]
    forecast, _ = auto_arima(reverting, 12)
    assert forecast[[0, -1]] == pytest.approx([0.6 * reverting[-1], 0], abs=0.7)


def test_a_technology_is_linked_only_to_a_trend_that_means_the_same():
    trends = pd.DataFrame(
        [
            ("t1", "Neural networks", "rising", ["large language model", "shell"]),
            ("t2", "Leaf spring", "steady", ["spring"]),
            ("t3", "Blockchain", "muted", []),
            ("t4", "Lidar", "rising", None),
        ],
        columns=["trend_id", "name", "status", "key_phrases"],
    )
    links = link_trends(pd.Series(["neural-network", "llm", "shell", "spring", "blockchain", "lidar"]), trends)
    assert dict(zip(links["technology"], links["trend_id"], strict=True)) == {
        "neural-network": "t1",
        "llm": "t1",
        "lidar": "t4",
    }
