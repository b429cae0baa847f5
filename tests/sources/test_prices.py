"""The real yfinance, against the loopback Yahoo."""

import json
import socket
import time
from datetime import timedelta

import numpy as np
import pandas as pd
import pytest

from techtrend.core.run import utc_now
from tests.services.server import ERROR_PAGE, Response, cut_short
from tests.services.yahoo import Share

LAST = pd.bdate_range(end=utc_now().date() - timedelta(days=3), periods=1)[0]


@pytest.fixture
def yahoo(services, settings):
    """Nvidia is watched, and Yahoo has its prices up to five trading days before LAST."""
    settings('[[watchlist]]\nname = "Nvidia"')
    services.yahoo.shares = {ticker: Share.synthetic(ticker, LAST, 200) for ticker in ("NVDA", "A", "B", "C", "D")}
    share = services.yahoo.shares["NVDA"]
    whole, share.closes = share.closes, share.closes[:-5]
    services.yahoo.move_on = lambda: setattr(share, "closes", whole)
    return services.yahoo


def assert_is_yahoos(rows, share):
    closes = share.closes.dropna()
    assert rows["date"].tolist() == closes.index.tolist()
    np.testing.assert_allclose(rows["close"], closes)
    np.testing.assert_allclose(rows["adj_close"], (share.closes * share.adjustment).dropna())


def asks_for(ticker):
    return lambda request: request.path.endswith(f"/chart/{ticker}")


def test_the_selected_come_before_the_reference_set_and_keep_both_closes(yahoo, fetched):
    share = yahoo.shares["NVDA"]
    share.pay(share.closes.index[100], 0.02)
    done = fetched("prices", reference_tickers=["A", "NVDA"])
    assert [request.path.rpartition("/")[2] for request in yahoo.charts()] == ["NVDA", "A"]
    assert_is_yahoos(done.rows.query("ticker == 'NVDA'"), share)
    assert done.notices == []


def test_the_shares_named_for_the_next_day_models_are_fetched_too(yahoo, fetched, settings):
    settings('[next_day]\ntickers = ["b"]')
    assert set(fetched("prices").rows["ticker"]) == {"B"}


def test_a_later_fetch_asks_only_for_the_last_weeks(yahoo, fetched):
    fetched("prices")
    assert fetched("prices").loads == []
    yahoo.move_on()
    done = fetched("prices")
    assert_is_yahoos(done.rows, yahoo.shares["NVDA"])
    assert 5 < done.loads[0].rows_loaded < 25


def test_a_nights_new_days_are_one_load_that_survives_a_later_rate_limit(yahoo, fetched):
    whole, yahoo.shares["A"].closes = yahoo.shares["A"].closes, yahoo.shares["A"].closes[:-1]
    fetched("prices", reference_tickers=["A", "B"])
    yahoo.move_on()
    yahoo.shares["A"].closes = whole
    yahoo.fail(Response(b"Too Many Requests", 429), when=asks_for("B"))
    done = fetched("prices", reference_tickers=["A", "B"])
    assert (len(done.rows), len(done.table("loads")), bool(done.raised)) == (600, 4, True)


@pytest.mark.parametrize("announced", [True, False])
@pytest.mark.parametrize(("action", "size"), [("split", 4), ("pay", 0.03)])
def test_a_split_or_dividend_leaves_no_false_jump(yahoo, fetched, action, size, announced):
    share = yahoo.shares["NVDA"]
    fetched("prices")
    yahoo.move_on()
    getattr(share, action)(share.closes.index[-2], size)
    share.events = share.events if announced else {}
    done = fetched("prices")
    assert_is_yahoos(done.rows, share)
    assert done.loads[0].rows_loaded == 200


def test_days_that_yahoo_fills_in_later_are_picked_up(yahoo, fetched):
    share = yahoo.shares["NVDA"]
    whole = share.closes
    share.closes = whole.drop(whole.index[-4]).mask(lambda closes: closes.index == whole.index[-1])
    done = fetched("prices")
    assert (len(done.rows), done.notices) == (len(whole) - 2, [])
    share.closes = whole
    assert_is_yahoos(fetched("prices").rows, share)


@pytest.mark.parametrize("zone", ["America/New_York", "Asia/Seoul"])
def test_a_bar_is_stored_only_after_its_close_and_under_the_exchanges_date(yahoo, fetched, monkeypatch, zone):
    share = yahoo.shares[zone[:4].upper()] = Share.synthetic("any", LAST, 30, zone=zone)
    for clock, days in (("09:45", 29), ("16:10", 29), ("17:30", 30)):
        now = pd.Timestamp(f"{LAST:%F} {clock}", tz=zone).tz_convert(None).to_pydatetime()
        monkeypatch.setattr("techtrend.sources.services.yahoo.utc_now", lambda now=now: now)
        rows = fetched("prices", reference_tickers=[zone[:4].upper()]).rows.query("ticker != 'NVDA'")
        assert rows["date"].tolist() == share.closes.index[:days].tolist()


def test_a_rate_limit_keeps_successes_names_failures_and_stops_asking(yahoo, fetched):
    yahoo.fail(Response(b"Too Many Requests", 429), when=asks_for("B"))
    done = fetched("prices", reference_tickers=["A", "B", "C", "D"])
    assert set(done.rows["ticker"]) == {"NVDA", "A"}
    assert set(done.watermarks) == {"yahoo NVDA", "yahoo A"}
    assert "Not fetched: B, C, D." in done.errors[0]
    assert done.raised
    assert not any(map(asks_for("C"), yahoo.requests))
    yahoo.requests.clear()
    yahoo.faults.clear()
    fetched("prices", reference_tickers=["A", "B"])
    assert [request.path.rpartition("/")[2] for request in yahoo.charts()] == ["NVDA", "B", "A"]


@pytest.mark.parametrize("fault", [Response(ERROR_PAGE, 500), Response(b"<html>Will be right back</html>"), cut_short])
def test_an_outage_of_one_share_spares_the_others_and_is_not_remembered(yahoo, fetched, fault):
    yahoo.fail(fault, when=asks_for("NVDA"))
    done = fetched("prices", reference_tickers=["A"])
    assert (set(done.rows["ticker"]), len(done.errors), bool(done.raised)) == ({"A"}, 1, True)
    yahoo.faults.clear()
    assert_is_yahoos(fetched("prices").rows.query("ticker == 'NVDA'"), yahoo.shares["NVDA"])


def test_an_error_that_yfinance_would_cache_is_asked_again(yahoo, fetched, tmp_path):
    ticker = f"NEW{abs(hash(tmp_path))}"
    yahoo.shares[ticker] = yahoo.shares["A"]
    yahoo.fail(Response(ERROR_PAGE, 500), times=2, when=asks_for(ticker))
    assert ticker in set(fetched("prices", reference_tickers=[ticker]).rows["ticker"])


def test_three_failures_in_a_row_stop_the_asking(yahoo, fetched):
    yahoo.fail(Response(ERROR_PAGE, 500), when=lambda request: "/chart/" in request.path)
    assert fetched("prices", reference_tickers=["A", "B", "C", "D"]).raised
    assert not any(map(asks_for("C"), yahoo.requests))


def test_an_unknown_symbol_is_an_error_only_for_a_selected_company(yahoo, fetched):
    done = fetched("prices", reference_tickers=["GONE", "A"])
    assert [(notice.level, notice.subject) for notice in done.notices] == [("warning", "GONE")]
    del yahoo.shares["NVDA"]
    done = fetched("prices")
    assert "no prices for NVDA" in done.errors[0]
    assert (done.raised, set(done.rows["ticker"])) == (None, {"NVDA", "A"})


def test_an_unreachable_yahoo_is_given_up_at_the_first_share(yahoo, fetched):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        done = fetched("prices", yahoo_url=f"http://127.0.0.1:{reserved.getsockname()[1]}", reference_tickers=["A"])
    [error] = done.errors
    assert "cannot be reached" in error
    assert "Not fetched: NVDA, A." in error


def test_a_replay_stores_nothing_later_and_leaves_the_live_watermark(yahoo, fetched):
    share = yahoo.shares["NVDA"]
    as_of = share.closes.index[120]
    replay = fetched("prices", as_of=as_of.date())
    assert replay.table("observed.prices")["date"].max() == as_of
    assert "yahoo NVDA" not in replay.watermarks
    share.split(share.closes.index[150], 2)
    assert_is_yahoos(fetched("prices").rows, share)


@pytest.mark.parametrize("known", [True, False])
def test_a_passing_error_is_not_called_a_delisting(yahoo, fetched, tmp_path, known):
    """yfinance takes another path for a share whose time zone it knows."""
    ticker = "A" if known else f"NEW{abs(hash(tmp_path))}"
    fetched("prices", reference_tickers=["A"])
    error = {"code": "Internal Server Error", "description": "Read timed out"}
    yahoo.fail(Response({"chart": {"result": None, "error": error}}, 500), when=asks_for(ticker))
    done = fetched("prices", reference_tickers=[ticker])
    assert (bool(done.raised), "delisted" in done.errors[0]) == (True, False)


def test_a_slow_reply_has_more_time_than_a_connection_and_drops_no_other_share(yahoo, fetched, monkeypatch):
    def slowly(seconds):
        def pieces(body):
            time.sleep(seconds)
            yield json.dumps(body).encode()

        return lambda response: Response(pieces(response.body))

    monkeypatch.setattr("techtrend.sources.services.yahoo.CONNECT_SECONDS", 0.2)
    monkeypatch.setattr("techtrend.sources.http.REPLY_SECONDS", 1)
    yahoo.fail(slowly(0.4), when=asks_for("NVDA"))
    yahoo.fail(slowly(1.5), when=asks_for("A"))
    done = fetched("prices", reference_tickers=["A", "B"])
    assert set(done.rows["ticker"]) == {"NVDA", "B"}
