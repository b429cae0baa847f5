"""Price files, and the joining of downloads. All data here is made up."""

from datetime import date

import numpy as np
import pandas as pd
import pytest

from techtrend.core.errors import InputError
from techtrend.sources.files.kinds.prices import price_batch
from techtrend.sources.files.tickers import ticker_in_name

DAYS = pd.bdate_range("2024-01-01", periods=40)
CLOSE = 100 * np.exp(np.random.default_rng(0).normal(0, 0.01, 40).cumsum())
TRUTH = pd.DataFrame({"date": DAYS, "open": CLOSE * 0.995, "close": CLOSE, "adj_close": CLOSE * 0.9, "volume": 1000.0})


def download(rows, split=1, dividends=1.0, drop=()):
    """As it looked before a split and some dividends."""
    days = TRUTH.iloc[rows].assign(ticker="ACME")
    days[["open", "close", "adj_close"]] *= split
    days["adj_close"] *= dividends
    days["volume"] /= split
    return price_batch(days.drop(columns=list(drop)), "test", "yahoo")


def assert_true_history(view, columns=("open", "close", "adj_close", "volume")):
    assert list(view["date"]) == list(DAYS)
    np.testing.assert_allclose(view[list(columns)], TRUTH[list(columns)])


@pytest.mark.parametrize(
    ("stem", "ticker"),
    [
        ("nvda", "NVDA"),
        ("005930.KS", "005930.KS"),
        ("BRK-B (2)", "BRK-B"),
        ("^GSPC", "^GSPC"),
        ("AAPL Historical Data", "AAPL"),
        ("daily_adjusted_MSFT", "MSFT"),
        ("yahoo_005930.KS_old", "005930.KS"),
        ("aapl_us_d", "AAPL"),
        ("nvda_prices_2024", "NVDA"),
        ("HistoricalData_1664312345", None),
        ("prices", None),
        ("2024", None),
        ("AAPL_vs_MSFT", None),
    ],
)
def test_ticker_from_the_name(stem, ticker):
    assert ticker_in_name(stem) == ticker


def test_ticker_inside_then_option_then_name(parse):
    bare = "Date,Close\n2024-01-12,1\n"
    assert parse("prices", "Symbol,Date,Close\nna,2024-01-12,1\n", ticker="BOLT").rows["ticker"].item() == "NA"
    assert parse("prices", bare, ticker="bolt").rows["ticker"].item() == "BOLT"
    with pytest.raises(InputError, match="--ticker"):
        parse("prices", bare, "prices.csv")


@pytest.mark.parametrize(
    "content",
    [
        "Price,Close,Close,Open,Open\nTicker,A,B,A,B\nDate,,,,\n2024-01-12,1,2,3,4\n2024-01-15,5,,6,\n",
        "Ticker,A,A,B,B\nPrice,Open,Close,Open,Close\nDate,,,,\n2024-01-12,3,1,4,2\n2024-01-15,6,5,,\n",
        "Date,Close,Close,Open,Open\n,A,B,A,B\n2024-01-12,1,2,3,4\n2024-01-15,5,,6,\n",
    ],
)
def test_yfinance_with_several_tickers(parse, content):
    batch = parse("prices", content)
    assert batch.rows[["ticker", "open", "close"]].to_numpy().tolist() == [["A", 3, 1], ["A", 6, 5], ["B", 4, 2]]
    assert batch.rejected.empty


def test_a_row_of_units_is_not_a_row_of_tickers(parse):
    assert parse("prices", "Date,Close\n,USD\n2024-01-12,1\n").rows["ticker"].item() == "ACME"


def test_midnight_in_seoul_saved_as_utc_keeps_its_day(parse):
    moments = DAYS[:10].tz_localize("Asia/Seoul").tz_convert("UTC")
    assert list(parse("prices", TRUTH[:10].assign(date=moments).to_csv(index=False)).rows["date"]) == list(DAYS[:10])


@pytest.mark.parametrize(("step", "found"), [("h", "several rows a day"), ("W", "weekly"), ("MS", "monthly")])
def test_other_intervals_are_refused(parse, step, found):
    with pytest.raises(InputError, match=found):
        parse("prices", TRUTH.assign(date=pd.date_range("2020-01-01", periods=40, freq=step)).to_csv(index=False))


def test_impossible_days_are_rejected(parse):
    rows = ["10,0,5", "11,1,0", "12,1,null", "15,1,2", "15,1,3", "16,n.b.,4"]
    batch = parse("prices", "Date,Open,Close\n" + "".join(f"2024-01-{row}\n" for row in rows))
    assert list(batch.rows["close"]) == [5, 4]
    assert batch.rows["open"].isna().all()
    twice = "the day occurs again with other prices"
    assert list(batch.rejected["reason"]) == [
        "close is not above zero",
        "no close",
        twice,
        twice,
    ]
    assert batch.unread == {"open is not a number": 1}


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 0, 1)])
def test_a_chain_of_restated_downloads_has_no_jump(merged, order):
    parts = [download(slice(0, 15), 8, 1.05), download(slice(10, 30), 2, 1.02), download(slice(27, 40))]
    assert_true_history(merged("prices", *(parts[place] for place in order)))


def test_an_older_download_fills_a_gap_on_the_new_basis(merged):
    assert_true_history(merged("prices", download(slice(0, 30), 4, 1.03), download([*range(20), *range(21, 40)])))


def test_an_unfinished_last_day_is_replaced_and_rescales_nothing(merged):
    early = download(slice(0, 21))
    early.rows.loc[20, ["close", "adj_close"]] *= 1.04
    assert_true_history(merged("prices", early, download(slice(20, 40))))


def test_a_poorer_download_extends_a_richer_one_without_hiding_it(merged):
    view = merged("prices", download(slice(0, 30)), download(slice(0, 40), drop=("adj_close", "volume")))
    assert view["volume"].count() == 30
    np.testing.assert_allclose(view["close"], CLOSE)
    np.testing.assert_allclose(view["adj_close"].pct_change()[1:], TRUTH["close"].pct_change()[1:])


def test_a_later_download_of_the_same_days_corrects_them(merged):
    wrong = download(slice(0, 40))
    wrong.rows.loc[5, "close"] *= 100
    assert_true_history(merged("prices", wrong, download(slice(0, 40))))


def test_a_later_split_leaves_earlier_returns_alone(merged):
    cut = date(2024, 1, 24)
    before = merged("prices", download(slice(0, 20), 10, 1.01), as_of=cut)
    after = merged("prices", download(slice(15, 40)), as_of=cut)
    assert list(after["date"]) == list(before["date"])
    np.testing.assert_allclose(after["adj_close"].pct_change()[1:], before["adj_close"].pct_change()[1:])
