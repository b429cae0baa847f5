import numpy as np
import pytest

from techtrend.analysis.learning import metrics
from techtrend.analysis.prices.bands import NORMAL_BAND, chance_of_rise
from techtrend.analysis.prices.panel import Pool
from techtrend.analysis.prices.pooled import forecast_pooled, train_pooled
from techtrend.analysis.prices.skill import Skill, judge_skill
from techtrend.analysis.prices.statements import call_of
from techtrend.core.settings.prices import PriceSettings
from tests.prices.markets import histories, market, prices_from


def trained_on(prices, **settings):
    pool = Pool(histories(prices), 0.08)
    return pool, train_pooled(pool, PriceSettings(**settings), 0, {})


@pytest.mark.parametrize(("seed", "drift", "common"), [(1, 0.0, 0.0), (2, 0.2, 0.6)])
def test_random_walks_show_no_skill(seed, drift, common):
    pool, model = trained_on(market(seed, drift=drift, common=common), trials=4)
    assert [(skill.weight, skill.too_short) for skill in model.skills] == [(0, False)] * 3
    medians = forecast_pooled(pool, model, pool.histories).groupby("model")["return_p50"].agg(list)
    assert medians["outlook"] == medians["drift-and-volatility"] != medians["lstm"]


def test_a_planted_signal_is_found_and_called():
    pool, model = trained_on(market(3, signal=0.15))
    assert all(
        skill.weight >= 0.5 and skill.direction_shown and skill.pinball_ratio < 0.97 for skill in model.skills
    ), model.skills
    year = forecast_pooled(pool, model, pool.histories).query("model == 'outlook' and horizon_days == 250")
    last_year = [history.returns[-250:].sum() for history in pool.histories]
    calls = [call_of(p_up, model.skills[-1]) for p_up in year["p_up"]]
    assert (calls[np.argmin(last_year)], calls[np.argmax(last_year)]) == ("down", "up")


def test_an_origin_is_described_by_its_own_past_alone():
    prices = market(4, shares=3, years=4)
    crash = (prices["ticker"] == "S0") & prices["date"].between("2022-05-26", "2022-06-02")
    prices.loc[crash, ["open", "high", "low", "close", "adj_close", "volume"]] *= [0.45] * 5 + [20]
    whole, early = (Pool(histories(rows), 0.08).past(9999) for rows in (prices, prices[prices["date"] < "2022-06-01"]))
    cut = np.datetime64("2022-06-01")
    rows = np.flatnonzero(whole.made < cut)
    assert np.allclose(whole.sequences[rows], early.sequences)
    assert np.allclose(whole.bands(rows), early.bands(slice(None)))
    assert np.allclose(whole.surprises(rows, cut), early.surprises(slice(None), cut), equal_nan=True)


def test_the_baseline_covers_four_in_five_when_days_have_fat_tails():
    random = np.random.default_rng(0)
    shares = [histories(prices_from(0.012 * random.standard_t(3.5, 4000), f"S{n}"))[0] for n in range(30)]
    panel = Pool(shares, 0.0).past(20_000)
    bands = panel.bands(slice(None))
    for at in range(3):
        assert metrics.coverage(panel.later[:, at], bands[:, at, 0], bands[:, at, 2]).value == pytest.approx(
            0.8, abs=0.03
        )


def test_one_lucky_year_earns_no_weight():
    made = np.repeat(np.arange("2010-01-01", "2020-01-01", 30, dtype="datetime64[D]"), 30)
    lucky = made.astype("datetime64[Y]") == np.datetime64("2015")
    actual = np.random.default_rng(0).normal(size=len(made)) + 3 * lucky
    baseline = np.tile(NORMAL_BAND, (len(made), 1))
    skill = judge_skill(actual, baseline, baseline + 3 * lucky[:, None], made, 250)
    assert skill.pinball_ratio < 0.8
    assert skill.weight == 0


def test_the_odds_agree_with_the_band():
    assert chance_of_rise(np.array([[0, 1, 5], [-3, 0, 1], [-9, -1, 0]])) == pytest.approx([0.9, 0.5, 0.1])


def test_drift_alone_makes_no_call_unless_it_is_overwhelming():
    assert [call_of(p_up, Skill()) for p_up in (0.1, 0.3, 0.7, 0.9)] == ["down", "unclear", "unclear", "up"]
    assert [call_of(p_up, Skill(1, True)) for p_up in (0.3, 0.55, 0.7)] == ["down", "unclear", "up"]


def test_a_better_average_alone_is_not_skill():
    made = np.repeat(np.arange("2010-01-01", "2020-01-01", 30, dtype="datetime64[D]"), 30)
    actual = np.random.default_rng(0).normal(0.5, 0.8, len(made))
    baseline = np.tile(NORMAL_BAND, (len(made), 1))
    skill = judge_skill(actual, baseline, 0.5 + 0.8 * baseline, made, 63)
    assert skill.pinball_ratio < 0.9
    assert skill.weight == 0
