import subprocess
import sys
from datetime import date

import pandas as pd
import pytest

import techtrend
from techtrend.core.tables.next_day import NEXT_DAY_FORECASTS, SENTIMENT_MODEL
from techtrend.tasks.next_day.step import update_next_day
from techtrend.tasks.runtime.context import open_run
from tests.next_day.markets import echoing

pytestmark = pytest.mark.usefixtures("with_warehouse")


@pytest.fixture
def prices():
    dates = pd.bdate_range(end=date.today(), periods=220)
    return pd.concat(echoing(name, [0.3] * 220, ord(name[0])).assign(date=dates) for name in ("ACME", "BOLT"))


def nightly(home):
    with open_run("run", home=home.root) as context:
        update_next_day(context)
        return context.results(NEXT_DAY_FORECASTS), context.results(SENTIMENT_MODEL)


def test_without_its_inputs_the_nightly_step_imports_no_model(home):
    code = f"""
import sys
from techtrend.tasks.runtime.context import open_run
from techtrend.tasks.next_day.step import update_next_day
with open_run("run", home={str(home.root)!r}) as context:
    update_next_day(context)
assert not {{"torch", "sklearn", "nltk", "talib"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_nightly_step_starts_and_stops_with_its_inputs(home, load, prices, printed):
    load("prices", prices)
    [tweets] = load(
        "tweets", pd.DataFrame({"created_at": prices["date"][:220:3], "ticker": "ACME", "text": "it soars"})
    ).loads
    forecasts, model = nightly(home)
    assert forecasts["ticker"].tolist() == ["ACME", "BOLT"]
    assert forecasts["statement"].str.contains("always-up").all()
    again, same_model = nightly(home)
    assert again["expected_return"].tolist() == forecasts["expected_return"].tolist()
    assert same_model["run_id"][0] == model["run_id"][0]
    assert "ACME     74" in printed("sentiment")
    assert "always up accuracy" in printed("next-day", "acme", "--model", "linear")
    techtrend.undo(tweets.load_id, home=home.root)
    assert all(frame.empty for frame in nightly(home))


def test_a_new_day_extends_the_record_from_the_checkpoint(home, load, prices):
    load("prices", prices[prices["date"] < prices["date"].max()])
    first = techtrend.next_day(home=home.root)
    load("prices", prices)
    second = techtrend.next_day(home=home.root)
    afresh = techtrend.next_day(retrain=True, home=home.root)
    assert [any("updated online" in notice.message for notice in run.notices) for run in (first, second, afresh)] == [
        False,
        True,
        False,
    ]
    assert (second.forecasts["days"] - first.forecasts["days"]).tolist() == [1, 1]


def test_the_backtest_prints_every_table(load, prices, printed):
    load("prices", prices)
    since = prices["date"].iloc[-10].date()
    shown = printed(*f"backtest next-day acme --since {since} --epochs 1 --group prices --group peers".split())
    for expected in (
        "10 forecasts",
        "always-up",
        "no-change",
        "prices + peers",
        "forest",
        "linear, sliding",
        "lstm, 60 days",
        "buy-and-hold",
        "No skill shown",
    ):
        assert expected in shown


def test_the_paper_preset_selects_for_each_share(home, load, prices):
    load("prices", prices)
    result = techtrend.backtest_next_day(settings={"lstm_units": (4, 4), "epochs": 1}, preset="paper", home=home.root)
    assert result.subsets.groupby("subject")["chosen"].sum().to_dict() == {"ACME": 1, "BOLT": 1}
    assert set(result.subsets["features"].map(len)) == {7}


def test_too_little_is_said_plainly(home, load, prices):
    assert "No prices" in techtrend.next_day(home=home.root).notices[0].message
    assert techtrend.backtest_next_day(home=home.root).verdict is None
    load("prices", pd.concat([prices, prices[:20].assign(ticker="NEW")])[["ticker", "date", "close"]])
    result = techtrend.next_day(home=home.root)
    assert result.forecasts["expected_return"].notna().tolist() == [True, True]
    assert "NEW" in result.notices[0].message
    saturday = pd.Timestamp.today() - pd.offsets.Week(weekday=5)
    for options, message in [
        ({"since": "2001-01-01"}, "Training takes 95 trading days"),
        ({"since": saturday, "until": saturday}, "prices end on"),
        ({"since": "2999-01-01"}, "Give an earlier --since"),
        ({"tickers": "NOPE"}, "No prices of NOPE"),
        ({"settings": {"groups": ["macro"]}}, "No feature of macro"),
        ({"settings": {"model": "oracle"}}, "lstm"),
    ]:
        with pytest.raises(techtrend.TechtrendError, match=message):
            techtrend.backtest_next_day(**options, home=home.root)
