import numpy as np
import pandas as pd
import pytest

from techtrend.analysis.next_day import external_features, record, strategy
from techtrend.analysis.next_day.choices import METHODS, subset, tuned_sizes
from techtrend.analysis.next_day.forecaster import Forecaster, fit
from techtrend.analysis.next_day.nightly import update
from techtrend.analysis.next_day.walk import walk
from techtrend.analysis.prices.history import history_of
from techtrend.core.settings.next_day import NextDaySettings
from tests.next_day.markets import echoing, panel_of, regime_errors, share, spec_for, update_and_retrain_seconds
from tests.prices.markets import FAULT_DAYS, with_faults


def noise(days, seed):
    return np.random.default_rng(seed).normal(0, 0.01, days)


def feature(panel, name, ticker=None):
    values = pd.Series(panel.values[:, panel.names.index(name)], panel.rows["date"])
    return values if ticker is None else values[(panel.rows["ticker"] == ticker).to_numpy()]


def verdict(panel, **changes):
    return record.verdict(record.days_of(panel, walk(panel, spec_for(panel, **changes)), 0))


def updated(shares, saved, **inputs):
    return update(panel_of(shares, 200, **inputs), [history_of(rows) for rows in shares], NextDaySettings(), 0, saved)


def other_inputs(dates, until):
    rng = np.random.default_rng(5)
    hours = pd.date_range(dates.iloc[0], dates.iloc[-1], freq="7h")
    ends, months = (
        pd.date_range("2013-03-31", periods=16, freq="QE"),
        pd.date_range("2014-01-01", periods=36, freq="MS"),
    )
    tweets = pd.DataFrame({"ticker": "A", "created_at": hours, "sentiment": rng.uniform(-1, 1, len(hours))})
    earnings = pd.DataFrame(
        {"ticker": "A", "period_end_date": ends, "eps": rng.uniform(1, 2, 16), "estimated_eps": np.nan}
    )
    macro = pd.DataFrame({"series": "X", "date": months, "value": rng.normal(50, 2, 36)})
    return {
        "tweets": tweets[tweets["created_at"] < until + pd.Timedelta(days=1)],
        "earnings": earnings.assign(known_from_date=ends + pd.Timedelta(days=25)).query("known_from_date <= @until"),
        "macro": macro.assign(release_date=months + pd.Timedelta(days=40)).query("release_date <= @until"),
    }


@pytest.mark.parametrize(
    "changes",
    [{"training": name} for name in ("online", "sliding", "retrain", "frozen")]
    + [{"model": "linear", "target": "close"}],
    ids=str,
)
def test_adding_later_rows_changes_nothing(changes):
    shares, found = [echoing("A", [0.4] * 260), echoing("B", [0.4] * 260, seed=1)], []
    for days in (225, 260):
        inputs = other_inputs(shares[0]["date"], shares[0]["date"][days - 1])
        panel = panel_of([rows[:days] for rows in shares], 200, NextDaySettings(**changes), **inputs)
        spec = spec_for(panel, **changes)
        assert {"sentiment", "earnings_yield", "X_change", "peers_return"} < set(spec.features)
        found.append(record.days_of(panel, walk(panel, spec), 0).set_index(["ticker", "date"])["expected_return"])
    assert found[0].to_numpy() == pytest.approx(found[1][found[0].index].to_numpy(), abs=1e-7)
    assert found[0].std() > 1e-4


@pytest.mark.parametrize("target", ["return", "close"])
def test_no_feature_or_outcome_uses_a_later_day(target):
    shares = [with_faults(share("A", noise(260, 8))), share("B", noise(260, 9))]
    dates, settings = shares[0]["date"], NextDaySettings(target=target)

    def panel_on(day):
        inputs = other_inputs(dates, dates.iloc[-1])
        # One quarter comes out after the next one.
        inputs["earnings"].loc[8, "known_from_date"] = dates[190]
        inputs["earnings"] = inputs["earnings"][inputs["earnings"]["known_from_date"] <= dates[day]]
        known = other_inputs(dates, dates[day]) | {"earnings": inputs["earnings"]}
        return panel_of([rows[: day + 1] for rows in shares], 50, settings, **known)

    whole = panel_on(259)
    for day in (*FAULT_DAYS, *range(55, 259, 17)):
        then, rows = panel_on(day), (whole.rows["date"] <= dates[day]).to_numpy()
        np.testing.assert_allclose(then.values, whole.values[rows], rtol=1e-5, atol=1e-6, err_msg=f"day {day}")
        ended = then.rows["target_date"].notna().to_numpy()
        np.testing.assert_allclose(then.rows["actual"][ended], whole.rows["actual"][rows][ended])
    assert feature(whole, "rsi", "A")[dates[100]] < 15


def test_noise_shows_no_skill_and_a_planted_rule_does():
    assert not verdict(panel_of([share(name, noise(500, ord(name))) for name in "ABC"], 380))["skill_shown"]
    assert verdict(panel_of([echoing(name, [0.5] * 500, ord(name)) for name in "ABC"], 380))["skill_shown"]


@pytest.mark.parametrize(("hour", "foretells"), [(15, True), (22, False)])
def test_tweets_help_only_if_they_come_before_the_close(hour, foretells):
    rows = share("A", returns := noise(500, 1))
    tweets = pd.DataFrame(
        {"ticker": "A", "created_at": rows["date"][:-1] + pd.Timedelta(hours=hour), "sentiment": np.sign(returns[1:])}
    )
    accuracy = verdict(panel_of([rows], 380, tweets=tweets))["accuracy"]
    assert accuracy > 0.9 if foretells else accuracy < 0.6


def test_a_share_sees_only_the_closes_before_its_own():
    new_york = noise(200, 2)
    panel = panel_of([share("A", new_york), share("6758.T", noise(200, 3))], 150)
    seen = feature(panel, "peers_return", "6758.T").to_numpy()
    assert np.corrcoef(seen, new_york[-len(seen) - 1 : -1])[0, 1] > 0.95


def test_releases_count_from_the_next_day_and_revisions_from_theirs():
    dates = pd.bdate_range("2020-03-02", "2020-03-06")
    releases = [("2020-01-01", "2020-02-03", 100), ("2020-02-01", "2020-03-03", 110), ("2020-02-01", "2020-03-05", 90)]
    macro = pd.DataFrame(releases, columns=["date", "release_date", "value"]).assign(series="X")
    found = external_features.macro_features(
        macro.astype(dict.fromkeys(["date", "release_date"], "datetime64[us]")), dates
    )
    assert np.sign(found["X_change"]).tolist() == [0, 0, 1, 1, -1]


def test_the_price_to_earnings_feature_does_not_show_a_later_split():
    rows = share("A", noise(300, 4))
    earnings = other_inputs(rows["date"], rows["date"].max())["earnings"]
    plain, restated = (panel_of([rows], 200, earnings=earnings.assign(eps=earnings["eps"] / split)) for split in (1, 4))
    assert feature(plain, "earnings_yield").to_numpy() == pytest.approx(feature(restated, "earnings_yield").to_numpy())
    assert feature(plain, "just_reported").loc[lambda flags: flags > 0].index[0] == pd.Timestamp("2015-04-27")


@pytest.mark.parametrize("method", METHODS)
def test_selection_finds_the_planted_feature_from_training_days_alone(method):
    leader, kept = noise(500, 5), []
    for later in (1, -3):
        follower = np.append(0, leader[:-1]) * np.where(np.arange(500) < 400, 1, later) + noise(500, 6) / 2
        panel = panel_of([share("A", follower), share("B", leader)], 400).of_ticker("A")
        kept.append(subset(panel, spec_for(panel), method))
    assert "peers_return" in kept[0]
    assert kept[0] == kept[1]


def test_online_and_sliding_training_recover_from_a_change_of_regime():
    errors = regime_errors("lstm", ("frozen", "sliding", "online"), seed=4)
    assert min(errors["frozen"]) > 1.2
    for training in ("sliding", "online"):
        assert errors[training][-1] < 1
        assert all(np.less(errors[training], errors["frozen"]))


def test_an_online_update_costs_a_twentieth_of_a_retrain_at_most():
    panel = panel_of([echoing(name, [0] * 1000, ord(name)) for name in "ABCD"], 990)
    updating, retraining = update_and_retrain_seconds(panel, spec_for(panel))
    assert updating < retraining / 20


def test_resuming_from_a_checkpoint_equals_an_unbroken_walk():
    shares = [echoing(name, [0.3] * 230, ord(name)) for name in "AB"]
    first = updated([rows[:220] for rows in shares], None)
    resumed, panel = updated(shares, first.checkpoint), panel_of(shares, 200)
    assert resumed.resumed
    np.testing.assert_allclose(resumed.forecasts, walk(panel, spec_for(panel)), atol=1e-8)
    assert not updated([shares[0], echoing("B", [0] * 230)], first.checkpoint).resumed


def test_a_dividend_or_split_keeps_the_checkpoint_and_other_changes_to_the_past_do_not():
    rows = echoing("A", [0.3] * 230)
    inputs = other_inputs(rows["date"], rows["date"].max())
    saved = updated([rows[:220]], None, **inputs).checkpoint
    dividend = rows.assign(adj_close=(rows["adj_close"] * np.where(rows.index < 225, 0.99, 1)).round(2))
    split = rows.assign(**{name: rows[name] / 4 for name in ("open", "high", "low", "close", "adj_close")})
    assert updated([dividend], saved, **inputs).resumed
    assert updated([split], saved, **inputs).resumed
    assert not updated([rows], saved, **inputs | {"tweets": inputs["tweets"][::2]}).resumed


def test_the_published_network_builds_and_trains():
    changes = NextDaySettings.PAPER | {"epochs": 1}
    panel = panel_of([echoing("A", [0] * 110)], 100, NextDaySettings(**changes))
    spec = spec_for(panel, **changes)
    saved = fit(panel, spec, panel.training).checkpoint()
    shapes = [array.shape for name, array in saved.arrays.items() if name.startswith("network") and "weight" in name]
    assert shapes == [(2048, 14), (2048, 512), (2048, 512), (2048, 512), (512,), (64, 512), (1, 64)]
    assert np.abs(Forecaster(spec, saved).predict(panel, panel.tested)).max() < 0.5


def test_tuning_searches_the_networks_sizes():
    panel = panel_of([echoing("A", [0.3] * 200)], 190)
    sizes = tuned_sizes(panel, spec_for(panel, trials=2, epochs=2, lstm_units=(5, 5)))
    assert len(sizes["lstm_units"]) == 2
    assert set(sizes["lstm_units"]) <= {8, 16, 32, 64}


def test_the_strategy_by_hand():
    dates = pd.bdate_range("2020-01-06", periods=4)
    days = pd.DataFrame(
        {
            "ticker": "A",
            "target_date": dates,
            "expected_return": [0.02, -0.005, -0.02, 0.005],
            "held": [0.1, -0.2, 0.5, 0.5],
        }
    )
    long = strategy.positions(days, cost=0.01)
    assert long.tolist() == [1, 1, 0, 0]
    found = strategy.performance(days, long, cost=0.01)
    assert found["return"] == pytest.approx(0.99 * 1.1 * 0.8 * 0.99 - 1)
    assert found["drawdown"] == pytest.approx(1 - 0.8 * 0.99)
    assert found["turnover"] == 2 / 4 * 250
    both = pd.concat([days, days.assign(ticker="B", held=0.0)], ignore_index=True)
    assert strategy.performance(both, pd.Series(1.0, both.index), 0)["return"] == pytest.approx(
        (1.1 * 0.8 * 2.25 - 1) / 2
    )


def test_the_strategy_cannot_earn_the_gap_before_the_open():
    rows = share("A", noise(200, 7))
    panel = panel_of([rows.assign(open=rows["close"])], 150)
    days = record.ended(record.days_of(panel, panel.rows["actual"].to_numpy(), 0))
    assert days["held"].to_numpy()[:-1] == pytest.approx(days["actual"].to_numpy()[1:])
