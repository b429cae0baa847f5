"""Reading feeds between runs, and keeping their addresses private."""

import logging
from datetime import timedelta

import pandas as pd
import pytest

from techtrend.core.privacy import feed_name
from techtrend.sources.services.feeds import reading_interval
from techtrend.storage.warehouse import Warehouse
from techtrend.tasks.ingest.feed_reader import FeedReader
from tests.services.server import Response

MINUTE = timedelta(minutes=1)


@pytest.fixture
def table(home, fetched):
    return lambda name: Warehouse(home).frame(f"FROM {name}")


def test_a_busy_feed_loses_nothing_and_a_slow_one_is_seldom_asked(services, home, table, clock):
    busy, slow, start = services.rss, services.atom, clock.now
    # Ten items, that come every 20 minutes and then, after two hours, three times as fast.
    times = [start + minutes * MINUTE for minutes in (*range(-180, 120, 20), *range(120, 240, 6))]
    busy.size, slow.stories = 10, [(start - timedelta(days=number), f"Slow {number}") for number in range(10)]
    for minutes in range(0, 280, 10):
        clock.now = start + minutes * MINUTE
        busy.stories = [(time, f"Busy {number}") for number, time in enumerate(times) if time <= clock.now]
        FeedReader(home).read()
    assert sorted(table("observed.news")["title"]) == sorted(title for _, title in busy.stories + slow.stories)
    assert len(slow.requests) == 5 < len(busy.requests) < 14
    assert (len(table("runs")), services.hacker_news.requests, home.snapshot.exists()) == (0, [], False)


@pytest.mark.parametrize(("minutes_apart", "expected"), [(0, 5), (12, 30), (600, 60)])
def test_the_interval_follows_the_turnover_whatever_is_pinned(minutes_apart, expected):
    published = pd.Series([pd.Timestamp("2024-05-01") + n * minutes_apart * MINUTE for n in range(9)])
    assert reading_interval(pd.concat([published, pd.Series([pd.Timestamp("2019-01-01")])])) == expected * MINUTE


def test_nothing_is_due_just_after_a_run_or_a_failure_or_offline(services, home, fetched, table, clock):
    asked_at = fetched("news").sources["asked_at"]
    assert (FeedReader(home).read(), len(services.rss.requests)) == ([], 1)
    clock.now += 61 * MINUTE
    services.rss.fail(Response(status=404))
    FeedReader(home, offline=True).read()
    assert len(services.rss.requests) == 1
    for _ in range(2):
        FeedReader(home).read()
    sources = table("sources").set_index("source")
    assert (len(services.rss.requests), sources["state"][feed_name(services.rss.url)]) == (2, "stale")
    assert sources["asked_at"].to_dict() == asked_at.to_dict()


def test_no_part_of_a_private_address_is_stored_or_logged(services, fetched, clock, caplog):
    caplog.set_level(logging.DEBUG)
    url = f"{services.rss.url}/members/pathsecret99/feed?key=querysecret77"
    item = f"<title>A story</title><link>/a?key=querysecret77&amp;id=1</link><pubDate>{clock.now}</pubDate>"
    services.rss.fail(Response(f"<rss version='2.0'><channel><item>{item}</item></channel></rss>".encode()), times=1)
    services.rss.fail(Response(f"{'-' * 150} Nothing at {url}".encode(), 503))
    for _ in range(2):
        done = fetched("news", feeds=[url])
    tables = ("loads", "sources", "watermarks", "computed.notices", "observed.news", "rejected_rows")
    written = "".join(done.table(name).to_csv() for name in tables) + caplog.text + str(done.raised)
    assert feed_name(url) in done.errors[0]
    assert done.rows["url"][0].endswith("/a?id=1")
    assert [part for part in ("pathsecret", "querysecret", "/members") if part in written] == []
