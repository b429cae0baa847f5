import json

import numpy as np
import pandas as pd
import pytest

import techtrend
from techtrend.analysis.prices import published
from techtrend.analysis.prices.published_call import elastic_net_call
from techtrend.core.settings.prices import PriceSettings
from tests.prices.markets import market, prices_from

END = "2023-12-29"


def test_nine_models_under_both_approaches(home, load, monkeypatch):
    monkeypatch.setenv("TECHTREND_PRICES__EPOCHS", "1")
    prices = market(0, shares=1, years=4)
    load(prices)
    result = techtrend.forecast(preset="paper", trials=1, as_of=END, home=home.root)
    closes = prices["adj_close"].to_numpy()
    for approach, ahead, cases in (("univariate", 1, 95), ("multivariate", 250, 75)):
        models = result.models[result.models["approach"] == approach].set_index("model")
        assert list(models.index) == [*PriceSettings().models, "no-change"]
        assert models[["rmse", "mae", "r2"]].notna().all().all()
        assert models.at["no-change", "mae"] == pytest.approx(np.abs(closes[ahead:] - closes[:-ahead])[-cases:].mean())
        assert models["chosen"].idxmax() == models["validation_rmse"].drop("no-change").idxmin()
    assert json.loads(models.at["cnn-lstm", "parameters"]).keys() == {"dropout", "filters", "kernel", "units_1"}

    paths = result.paths.pivot(index="day", columns="path", values="adj_close")
    known = np.column_stack([np.ones(35), paths.loc[:0, ["univariate", "multivariate"]]])
    assert np.allclose(paths.loc[:0, "blend"], known @ np.linalg.lstsq(known, closes[-35:])[0])
    assert (result.calls.at[0, "outlook"] == "up") == (paths["blend"].iloc[:250].mean() > closes[-535:-35].mean())
    outlook = result.forecasts.set_index("model").at["outlook", "return_p50"]
    assert outlook == pytest.approx(paths.at[250, "blend"] / closes[-1] - 1)
    assert result.correlogram["lag"].max() == 60


def test_one_failure_spares_the_others(home, load, monkeypatch):
    real = published.published_outlook

    def failing_first(history, *others):
        if history.ticker == "S0":
            raise RuntimeError("out of memory")
        return real(history, *others)

    monkeypatch.setattr(published, "published_outlook", failing_first)
    load(market(0, shares=2, years=4))
    result = techtrend.forecast(models="Elastic_Net", preset="paper", trials=2, as_of=END, home=home.root)
    assert result.calls["condition"].tolist() == ["failed", "ok"]
    assert [(notice.level, notice.subject) for notice in result.notices] == [("error", "S0")]
    assert set(result.models["model"]) == {"elastic-net", "no-change"}


def test_adding_later_rows_changes_nothing_and_it_can_be_backtested(home, load, tmp_path):
    prices = market(0, shares=1, years=5)
    load(prices)
    load(prices[prices["date"] <= "2022-12-31"], into=tmp_path / "early")
    options = {"models": "knn", "preset": "paper", "trials": 2}
    replayed = techtrend.backtest_prices(since=2022, home=home.root, **options)
    early = techtrend.forecast(as_of="2022-12-31", home=tmp_path / "early", **options)
    pd.testing.assert_series_equal(replayed.forecasts["return_p50"][:3], early.forecasts["return_p50"])
    assert {"outlook", "drift-and-volatility", "elastic-net"} <= set(replayed.scores["model"])


def test_the_elastic_net_call():
    noise = np.random.default_rng(0).normal(0, 0.002, 800)
    rising, falling = (prices_from(slope + noise) for slope in (0.001, -0.001))
    assert [elastic_net_call(prices) for prices in (rising, falling, rising[:700])] == ["up", "down", None]
