import numpy as np
import pandas as pd
import pytest

import techtrend
from techtrend.analysis.prices.faults import cleaned_prices
from techtrend.analysis.prices.history import history_of
from tests.prices.markets import prices_from, with_faults

PRICE_COLUMNS = ["open", "high", "low", "close", "adj_close"]
CALM = np.random.default_rng(0).normal(0, 0.015, 300)


def rescaled(factor, rows, volume_factor=1.0, columns=PRICE_COLUMNS):
    prices = prices_from(CALM)
    prices.loc[prices.index[rows], columns] *= factor
    prices.loc[prices.index[rows], "volume"] *= volume_factor
    return prices


@pytest.mark.parametrize(
    ("prices", "reasons"),
    [
        (rescaled(100, slice(100, 130)), ["100x error"] * 2),
        (rescaled(0.01, slice(299, None)), ["100x error"]),
        (rescaled(2, slice(200), volume_factor=0.5), ["bad split"]),
        (rescaled(1.5, slice(200)), ["bad split"]),
        (rescaled(0.1, slice(200), volume_factor=10), ["bad split"]),
        (rescaled(4, slice(200)).assign(volume=np.nan, high=np.nan, low=np.nan), ["bad split"]),
        (rescaled(0.45, slice(150, 151), volume_factor=20), ["bad split"] * 2),
        (rescaled(0.2, slice(200), columns=["adj_close"]), ["broken adjusted close"]),
    ],
)
def test_false_jumps_are_set_aside(prices, reasons):
    history = history_of(prices)
    assert history.set_aside["reason"].tolist() == reasons
    assert np.nanmax(np.abs(history.returns - CALM)) < 1e-9
    assert np.log(cleaned_prices(prices)[["open", "adj_close"]]).diff().abs().max().max() < 0.1


@pytest.mark.parametrize("factor", [0.5, 0.1, 3])
def test_a_jump_on_heavy_trading_is_real(factor):
    prices = rescaled(factor, slice(200, None))
    prices.loc[200, "volume"] *= 50
    history = history_of(prices)
    assert history.set_aside.empty
    assert history.returns[200] == pytest.approx(np.log(factor) + CALM[200])


def test_without_hindsight_a_return_is_what_it_was_on_its_day():
    prices = with_faults(prices_from(CALM))
    whole = history_of(prices).without_hindsight().returns
    np.testing.assert_array_equal(
        whole, [history_of(prices[: day + 1]).without_hindsight().returns[-1] for day in range(300)]
    )
    assert whole[[100, 104]] == pytest.approx(CALM[[100, 104]] + np.log([0.45, 1 / 0.45]))
    assert np.isnan(whole[[160, 163]]).all()
    assert np.isnan(history_of(prices).returns[[100, 104]]).all()


def test_filled_holidays_are_not_trading_days():
    prices = prices_from(np.tile([0.01, 0.01, 0.0], 50))
    prices.loc[2::3, "volume"] = 0
    assert np.allclose(history_of(prices).later_returns(21)[:-21], 0.21)


def test_real_faults_are_found_and_real_jumps_left_alone(real_data, home):
    files = [*(real_data / "prices" / "bad-adjustments").glob("*.csv"), real_data / "prices" / "tech" / "KODK.csv"]
    for number, path in enumerate(files):
        techtrend.ingest("prices", path, ticker=f"T{number}", home=home.root)
    prices = techtrend.sql("SELECT * FROM prices", home=home.root).to_frame()
    prices["date"] = pd.to_datetime(prices["date"])
    for number, path in enumerate(files):
        history = history_of(prices[prices["ticker"] == f"T{number}"])
        assert len(history.set_aside) > 0 if path.stem.endswith(("split", "error")) else history.set_aside.empty, path
    assert np.expm1(np.nanmax(history.returns)) == pytest.approx(3.18, abs=0.01)
