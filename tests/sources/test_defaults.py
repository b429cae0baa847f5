"""Sources that the user never chose, and sources that have left the settings."""

from datetime import timedelta

import pytest

from techtrend.core.companies import find_company, shipped_companies
from techtrend.core.privacy import feed_name
from techtrend.core.settings import load_settings
from techtrend.storage.sources import SourceState, record_sources
from techtrend.storage.warehouse import Warehouse
from tests.services.server import ERROR_PAGE, Response
from tests.services.yahoo import Share


def test_only_what_is_in_the_settings_counts_as_chosen(home, settings):
    settings("[sources]\nnews_days = 9\nhacker_news = true")
    sources = load_settings(home).under("paper").changed({"sources": {"news_seconds": 5}}).sources
    assert [sources.chose(key) for key in ("feeds", "wordpress", "hacker_news")] == [False, False, True]
    assert not any("venturebeat" in url for url in sources.feeds)


@pytest.mark.parametrize("status", [403, 429, 503])
def test_a_default_source_that_fails_is_a_warning_and_is_not_retried(services, fetched, by_default, status):
    for fake in (services.rss, services.hacker_news, services.wordpress, services.yahoo):
        fake.fail(Response(ERROR_PAGE, status))
    news, prices = fetched("news"), fetched("prices", reference_tickers=["A"])
    assert (news.errors, news.raised, prices.errors, prices.raised) == ([], None, [], None)
    assert [notice.level for notice in news.notices + prices.notices] == ["warning"] * 4
    assert (prices.sources["state"] == "stale").sum() == 4


def test_a_default_feed_that_keeps_failing_rests_and_comes_back(services, fetched, by_default, clock):
    feed, name, asked = services.rss, feed_name(services.rss.url), []
    feed.fail(Response(ERROR_PAGE, 403))
    for _ in range(8):
        feed.requests.clear()
        done = fetched("news", wordpress=[], hacker_news=False)
        asked.append(len(feed.requests))
        clock.now += timedelta(days=1)
    assert asked == [1, 1, 1, 1, 0, 1, 0, 0]
    assert [(notice.level, "rests until" in notice.message) for notice in done.notices] == [("warning", True)]
    feed.faults.clear()
    done = fetched("news")
    assert (done.notices, done.sources.loc[name, ["state", "failures"]].tolist()) == ([], ["fresh", 0])


def test_a_feed_that_is_named_is_an_error_and_never_rests(services, fetched, by_default, settings):
    services.rss.fail(Response(ERROR_PAGE, 403))
    for _ in range(3):
        fetched("news")
    settings(f'[fields.cells]\nabout = "batteries"\nfeeds = ["{services.rss.url}"]')
    assert [len(fetched("news").errors) for _ in range(2)] == [1, 1]
    assert len(services.rss.requests) == 5


def test_one_failing_share_does_not_send_yahoo_to_rest(services, fetched, by_default, clock):
    services.yahoo.shares = {ticker: Share.synthetic(ticker, clock.now.date(), 30) for ticker in "AB"}
    services.yahoo.fail(Response(ERROR_PAGE, 500), when=lambda request: request.path.endswith("/chart/B"))
    for _ in range(3):
        done = fetched("prices", reference_tickers=["A", "B"])
    assert done.sources["paused_until"].isna().all()


def test_a_company_that_only_the_news_selected_may_lack_prices(services, fetched, monkeypatch):
    monkeypatch.setattr("techtrend.tasks.ingest.fetchers.prices.selected_tickers", lambda context: ["GONE"])
    done = fetched("prices")
    assert [(notice.level, notice.subject) for notice in done.notices] == [("warning", "GONE")]
    assert [find_company(shipped_companies(), name).ticker for name in ("Pure Storage", "Electronic Arts")] == [
        "P",
        None,
    ]


def test_sources_that_left_the_settings_are_forgotten_whatever_is_fetched(services, fetched, home, clock):
    services.rss.fail(Response(ERROR_PAGE, 403))
    fetched("news")
    record_sources(Warehouse(home), [SourceState("macro", "FRED", "stale", clock.now, problem="It refused.")])
    done = fetched("prices", offline=True, feeds=[services.atom.url], wordpress=[])
    assert set(done.sources.index) == {feed_name(services.atom.url), "Hacker News"}
