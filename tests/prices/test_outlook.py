from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest

import techtrend
from techtrend.analysis.prices import pooled
from techtrend.core.errors import InputError
from techtrend.core.notice import NoticeCode
from techtrend.core.tables.news import COMPANY_SIGNALS
from techtrend.core.tables.prices import FORECASTS, OUTLOOK_WEIGHTS
from techtrend.tasks.prices.outlook import forecast_prices
from techtrend.tasks.runtime.context import open_run
from tests.prices.markets import market, prices_from

END = "2023-12-29"


@pytest.fixture(autouse=True)
def fits(monkeypatch):
    """The real trainer on a quarter of the updates: these tests are about what surrounds it."""
    calls, trained = [], pooled.trained

    def briefly(params, *others):
        calls.append(params)
        return trained(params | {"updates": params["updates"] // 4}, *others)

    monkeypatch.setattr(pooled, "trained", briefly)
    monkeypatch.setenv("TECHTREND_PRICES__TRIALS", "2")
    return calls


def walk(days, ticker, end=END):
    return prices_from(np.random.default_rng(days).normal(0, 0.02, days), ticker, end)


def nightly(home):
    with open_run("test", home=home.root) as context:
        return forecast_prices(context, retune=False)


def test_an_empty_home_says_how_to_fill_it(home):
    result = techtrend.forecast(home=home.root)
    assert result.forecasts.empty
    assert "techtrend ingest prices" in result.notices[0].message
    with pytest.raises(InputError, match="No prices of NVDA are loaded"):
        techtrend.forecast("nvidia", home=home.root)
    with pytest.raises(InputError, match="No prices are loaded"):
        techtrend.backtest_prices(home=home.root)


def test_each_troubled_share_gets_a_plain_statement(home, load):
    halted, split = walk(400, "HALT"), walk(500, "SPLIT")
    halted.iloc[-12:, 2:7], halted.iloc[-12:, 7] = halted.iloc[-13, 2:7].to_numpy(float), 0
    split.iloc[:300, 2:7] *= 4
    others = [walk(1, "ONE"), walk(100, "NEW"), walk(450, "GONE", "2023-03-01"), walk(420, "LATE", "2023-12-12")]
    load(pd.concat([walk(600, "FINE"), halted, split, *others, prices_from(np.zeros(300), "FLAT")]))
    result = techtrend.forecast(as_of=END, home=home.root)
    calls = result.calls.set_index("ticker")
    assert calls["condition"].to_dict() == {
        "FINE": "ok",
        "SPLIT": "ok",
        "LATE": "stale",
        "GONE": "delisted",
        "HALT": "halted",
        "FLAT": "halted",
        "NEW": "short history",
        "ONE": "short history",
    }
    assert set(result.forecasts["ticker"]) == set(calls.index[calls["outlook"] != "not available"])
    assert set(result.forecasts["ticker"]) == {"FINE", "SPLIT", "LATE"}
    without = {notice.subject for notice in result.notices if notice.code == NoticeCode.NO_PRICE_OUTLOOK}
    assert without == set(calls.index[calls["outlook"] == "not available"])
    assert "100 trading days" in calls.at["NEW", "statement"]
    assert "no skill shown" in calls.at["FINE", "statement"]
    assert result.set_aside_days["ticker"].tolist() == ["SPLIT"]
    assert result.forecasts.query("ticker == 'SPLIT' and horizon_days == 21")["return_p90"].max() < 0.2
    assert "--as-of 2023-12-29" in techtrend.forecast("fine", home=home.root).calls.at[0, "statement"]


def test_a_single_year_of_one_share_gets_the_baseline(home, load):
    load(walk(245, "AAA"))
    result = techtrend.forecast(as_of=END, home=home.root)
    assert set(result.forecasts["model"]) == {"outlook", "drift-and-volatility"}
    assert result.weights["statement"].str.contains("too short to tell").all()


def test_adding_later_rows_changes_nothing(home, load, tmp_path):
    prices = market(0, shares=3, years=6)
    load(prices)
    load(prices[prices["date"] <= "2022-06-30"], into=tmp_path / "early")
    whole, early = (techtrend.forecast(as_of="2022-06-30", home=path) for path in (home.root, tmp_path / "early"))
    assert "lstm" in set(whole.forecasts["model"])
    for frame in ("forecasts", "calls", "weights", "scores"):
        pd.testing.assert_frame_equal(getattr(whole, frame), getattr(early, frame))


def test_nightly_runs_reuse_the_saved_network_until_the_past_changes(home, load, fits):
    prices = market(0, shares=3, years=5, end=date.today() - timedelta(1))
    days = prices["date"].unique()
    load(prices[prices["date"] <= days[-3]])
    first = nightly(home)
    fits.clear()
    # A dividend on the last day restates every earlier adjusted close.
    load(prices.assign(adj_close=(prices["adj_close"] * np.where(prices["date"] < days[-1], 0.99, 1)).round(2)))
    second = nightly(home)
    assert not fits
    assert second.frames[OUTLOOK_WEIGHTS].equals(first.frames[OUTLOOK_WEIGHTS])
    assert (second.frames[FORECASTS]["origin_date"] == days[-1]).all()
    load(walk(900, "ADDED", days[-1]))
    nightly(home)
    assert fits


def test_a_search_cut_short_says_so_and_resumes(home, load, monkeypatch):
    load(market(0, shares=2, years=5))
    with monkeypatch.context() as hurry:
        hurry.setenv("TECHTREND_PRICES__TUNING_SECONDS", "1e-9")
        hurried = techtrend.forecast(as_of=END, home=home.root)
    assert hurried.weights["cut_short"].all()
    assert "time limit" in hurried.notices[0].message
    assert techtrend.forecast(as_of=END, home=home.root).weights["trials"].tolist() == [2, 2, 2]


@pytest.mark.parametrize(
    ("preset", "method", "kept"), [("default", None, True), ("paper", None, False), ("default", "paper", False)]
)
def test_only_the_published_method_drops_a_falling_company(home, load, preset, method, kept):
    noise = np.random.default_rng(0).normal(0, 0.004, 900)
    load(pd.concat([prices_from(noise + 0.002, "UP"), prices_from(noise - 0.002, "DOWN")]))
    companies = {"company": ["Riser", "Faller", "Private", "Unloaded"], "ticker": ["UP", "DOWN", None, "NONE"]}
    signals = pd.DataFrame(companies).assign(rank=1, burst_weight=1.0, selected=True, reason="Bursting.")
    changes = {"prices": {"models": ["svr"], "method": method}}
    with open_run("test", changes, home=home.root, as_of=END, preset=preset) as context:
        with context.step("bursts") as step:
            step.frames[COMPANY_SIGNALS] = signals
        forecast_prices(context)
        forecast_prices(context)
        signals = context.results(COMPANY_SIGNALS)
    assert signals["outlook"].tolist()[2:] == ["no price signal"] * 2
    assert signals["selected"].tolist() == [True, kept, True, True]
    assert signals["reason"].str.count("price gate").tolist() == [0, not kept, 0, 0]
    assert signals["gated"].tolist() == [False, not kept, False, False]
    assert context.settings.prices.gates is not kept


def test_the_backtest_is_the_outlook_at_each_year_end(home, load):
    prices = market(0, shares=2, years=7)
    load(prices)
    result = techtrend.backtest_prices(since=2021, home=home.root)
    query = "SELECT * FROM backtest_forecasts WHERE as_of_date = '2021-12-31' AND ticker = 'S0' AND horizon_days = 250"
    stored = techtrend.sql(query, home=home.root).to_frame().set_index("model")
    closes = prices.query("ticker == 'S0' and date >= '2021-12-31'")["close"].to_numpy()
    assert np.allclose(stored["actual_return"], closes[250] / closes[0] - 1)
    assert techtrend.sql("SELECT count(*) FROM forecasts", home=home.root).rows == [(0,)]
    then = techtrend.forecast("S0", as_of="2021-12-31", home=home.root).forecasts.query("horizon_days == 250")
    assert stored.loc[then["model"], "return_p10"].tolist() == then["return_p10"].tolist()

    scores = result.scores.query("subject == '250 days'").set_index(["model", "metric"])
    assert set(scores.index.levels[0]) == {*stored.index, "no-change", "always-up"} > {"elastic-net", "lstm"}
    actual = np.log1p(result.forecasts.query("model == 'outlook' and horizon_days == 250")["actual_return"])
    assert scores.loc[("no-change", "mae"), ["value", "cases"]].tolist() == [pytest.approx(actual.abs().mean()), 4]
    with pytest.raises(InputError, match="No year-end in that range"):
        techtrend.backtest_prices(since=2030, home=home.root)


def test_the_command_prints_the_odds_and_refuses_a_wrong_model(cli, printed, load):
    load(walk(245, "AAA"))
    shown = printed("forecast", "aaa", "ZZZ", "--as-of", END)
    assert all(text in shown for text in ("chance of rise", "unclear", "no skill shown", "ZZZ: not available"))
    assert "--preset paper" in cli("forecast", "--model", "svr", check=False).stderr
