from datetime import datetime, timedelta

import pytest

from techtrend.core import limits
from techtrend.core.errors import StorageError
from techtrend.core.privacy import feed_name, outlet
from techtrend.core.run import utc_now
from techtrend.sources.budget import Budget
from tests.services.server import ERROR_PAGE, Response, cut_short

NOW = utc_now().replace(microsecond=0)
ONLY_HACKER_NEWS = {"feeds": [], "wordpress": []}
ONLY_WORDPRESS = {"feeds": [], "hacker_news": False}
ONLY_FEEDS = {"wordpress": [], "hacker_news": False}


def stories(count, name="Story", every=timedelta(hours=1), newest=NOW - timedelta(minutes=5), together=1):
    return [(newest - number // together * every, f"{name} {number}") for number in range(count)]


def assert_has_all(rows, *outlets):
    told = sorted(story for each in outlets for story in each.stories)
    assert sorted(zip(rows["published_at"], rows["title"], strict=True)) == told


def end_the_time_at(fake, monkeypatch, request_number):
    """The budget runs out while this request is answered."""
    budgets, begin = [], Budget.__init__
    monkeypatch.setattr(Budget, "__init__", lambda budget, seconds: budgets.append(budget) or begin(budget, seconds))
    fake.fail(lambda response: budgets[-1].end() or response, after=request_number - 1, times=1)


def test_every_kind_of_source_is_fetched_and_named(services, fetched):
    outlets = services.rss, services.atom, services.hacker_news, services.wordpress
    for number, each in enumerate(outlets):
        each.stories = stories(3, f"R&D at Zürich {number}:")
    done = fetched("news")
    assert_has_all(done.rows, *outlets)
    assert done.notices == []
    assert set(done.rows["source"]) == {"Hacker News", *(outlet(each.url) for each in outlets[:2] + outlets[3:])}
    assert set(done.rows["summary"].dropna()) == {"It’s synthetic."}
    assert list(done.sources["state"]) == ["fresh"] * 4


def test_offline_asks_nobody(services, fetched):
    for kind in ("news", "prices", "patents"):
        assert fetched(kind, offline=True, reference_tickers=["NVDA"]).loads == []
    assert not any(fake.requests for fake in (services.rss, services.hacker_news, services.yahoo, services.lens))


def test_an_unchanged_feed_is_not_sent_again(services, fetched):
    services.rss.stories, services.atom.stories = stories(3, "RSS"), stories(3, "Atom")
    fetched("news", **ONLY_FEEDS)
    assert fetched("news", **ONLY_FEEDS).loads == []
    assert services.rss.requests[1].headers["If-None-Match"].startswith('W/"')
    assert services.atom.requests[1].headers["If-Modified-Since"].endswith("GMT")
    services.rss.stories.append((NOW, "New"))
    assert_has_all(fetched("news", **ONLY_FEEDS).rows, services.rss, services.atom)


def test_a_watermark_moves_only_with_its_rows(services, fetched, monkeypatch):
    def full_disk(*arguments):
        raise OSError("No space left on device")

    services.rss.stories, services.hacker_news.stories = stories(3, "RSS"), stories(3)
    with monkeypatch.context() as patch, pytest.raises(StorageError, match="No space"):
        patch.setattr("techtrend.storage.loads.append", full_disk)
        fetched("news")
    assert_has_all(fetched("news").rows, services.rss, services.hacker_news)


def half(response):
    return Response(response.body[: len(response.body) * 2 // 3], headers=response.headers)


ENTITIES = b'<!DOCTYPE rss [<!ENTITY a "aaaa">]><rss><channel><item><title>&a;</title></item></channel></rss>'


@pytest.mark.parametrize(
    ("fault", "worth_retrying"),
    [
        (Response(ERROR_PAGE, 503), True),
        (Response(ERROR_PAGE), True),
        (cut_short, True),
        (half, True),
        (Response(ERROR_PAGE, 403), False),
        (Response(ENTITIES), False),
    ],
)
def test_a_failing_feed_is_stale_and_spares_the_rest(services, fetched, fault, worth_retrying):
    services.rss.stories, name = stories(2, "Old"), feed_name(services.rss.url)
    before = fetched("news", **ONLY_FEEDS)
    marks, fresh_at = before.watermarks, before.sources["fresh_at"][name]
    services.rss.stories += stories(9, "New")
    services.atom.stories = stories(4, "Atom")
    services.rss.fail(fault)
    done = fetched("news", **ONLY_FEEDS)
    assert (len(done.rows), bool(done.raised)) == (6, worth_retrying)
    [error] = done.errors
    assert name in error
    assert error.endswith("is stale.")
    assert done.sources.loc[name, ["state", "fresh_at"]].tolist() == ["stale", fresh_at]
    assert done.watermarks[f"feed {name}"] == marks[f"feed {name}"]
    services.rss.faults.clear()
    mended = fetched("news", **ONLY_FEEDS)
    assert (len(mended.rows), mended.errors, set(mended.sources["state"])) == (15, [], {"fresh"})


def test_a_long_wait_is_remembered_by_the_next_fetch(services, fetched):
    services.rss.fail(Response(status=429, headers={"Retry-After": 3600}))
    fetched("news", **ONLY_FEEDS)
    assert "asks to wait until" in fetched("news", **ONLY_FEEDS).errors[0]
    assert len(services.rss.requests) == 1


def test_fields_feeds_are_fetched_with_their_name_as_the_query(services, fetched, settings):
    services.rss.stories, services.atom.stories = stories(2, "Cell"), stories(3, "Chip")
    settings(
        f'[fields.cells]\nabout = "batteries"\nfeeds = ["{services.rss.url}"]\n'
        f'[fields.chips]\nabout = "chips"\nfeeds = ["{services.atom.url}"]'
    )
    assert_has_all(fetched("news", field="cells", feeds=[], **ONLY_FEEDS).rows, services.rss)
    done = fetched("news", feeds=[services.rss.url], **ONLY_FEEDS)
    assert done.table("loads")[["query", "rows_loaded"]].values.tolist() == [
        [feed_name(services.rss.url), 2],
        [feed_name(services.atom.url), 3],
    ]
    assert len(services.rss.requests) == 2


def test_hacker_news_gets_past_a_thousand_hits_without_splitting_a_second(services, fetched):
    services.hacker_news.stories = stories(2600, together=7)
    done = fetched("news", **ONLY_HACKER_NEWS)
    assert_has_all(done.rows, services.hacker_news)
    assert sum(load.rows_loaded for load in done.loads) == 2600


def test_the_backfill_starts_with_the_newest_and_later_runs_carry_it_on_to_two_years(services, fetched, monkeypatch):
    wanted = stories(2900, every=timedelta(hours=6))
    services.hacker_news.stories = [*wanted, (NOW - timedelta(days=740), "Too old")]
    end_the_time_at(services.hacker_news, monkeypatch, 1)
    first = fetched("news", **ONLY_HACKER_NEWS)
    assert set(first.rows["title"]) == {title for _, title in wanted[:999]}
    assert (first.errors, first.sources["state"].tolist()) == ([], ["catching up"])
    services.hacker_news.stories[-1] = (NOW - timedelta(minutes=20), "Indexed late")
    later = utc_now() + timedelta(hours=2)
    monkeypatch.setattr("techtrend.tasks.ingest.jobs.utc_now", lambda: later)
    second = fetched("news", **ONLY_HACKER_NEWS)
    assert_has_all(second.rows, services.hacker_news)
    assert sum(load.rows_loaded for load in second.loads) == 2900 - 999 + 2
    assert second.sources["state"].tolist() == ["fresh"]


@pytest.mark.parametrize("reply", [{"hits": [], "nbHits": 0, "message": "only 1000 hits"}, {"status": "moved"}])
def test_an_odd_reply_of_hacker_news_is_not_taken_for_the_end(services, fetched, reply):
    services.hacker_news.fail(Response(reply))
    done = fetched("news", **ONLY_HACKER_NEWS)
    assert (len(done.errors), done.watermarks) == (1, {})


def test_pages_per_fetch_are_limited(services, fetched, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PAGES_PER_FETCH", 2)
    services.wordpress.stories = stories(350)
    assert "more than 2 pages" in fetched("news", **ONLY_WORDPRESS).errors[0]
    assert len(services.wordpress.requests) == 3


@pytest.mark.parametrize("hours", [-11, 13])
def test_wordpress_resumes_in_any_zone_and_stores_utc(services, fetched, monkeypatch, hours):
    services.wordpress.zone, services.wordpress.stories = timedelta(hours=hours), stories(330, together=3)
    end_the_time_at(services.wordpress, monkeypatch, 2)
    assert 190 < len(fetched("news", **ONLY_WORDPRESS).rows) <= 200
    assert_has_all(fetched("news", **ONLY_WORDPRESS).rows, services.wordpress)


def test_a_post_that_is_deleted_meanwhile_shifts_no_other_out_of_sight(services, fetched):
    site = services.wordpress
    site.stories = stories(150)[::-1]
    expected = len(site.stories)
    site.fail(lambda response: site.stories.pop() and response, times=1)
    assert len(fetched("news", **ONLY_WORDPRESS).rows) == expected


def test_wordpress_pages_through_one_crowded_second_to_the_page_past_the_end(services, fetched):
    services.wordpress.tells_total, services.wordpress.stories = False, stories(200, together=200)
    done = fetched("news", **ONLY_WORDPRESS)
    assert (len(done.rows), done.errors, services.wordpress.requests[-1].query["page"]) == (200, [], "3")


@pytest.mark.parametrize("fault", [Response({"code": "rest_invalid_param"}, 400), Response(ERROR_PAGE, 403)])
def test_a_refusal_of_wordpress_is_not_taken_for_the_end(services, fetched, fault):
    services.wordpress.fail(fault)
    done = fetched("news", **ONLY_WORDPRESS)
    assert (len(done.errors), done.watermarks, done.raised) == (1, {}, None)


def test_a_replay_fetches_its_own_past_and_hides_nothing_from_live_runs(services, fetched):
    services.hacker_news.stories = stories(700, every=timedelta(days=1))
    services.rss.stories = stories(3, "RSS")
    as_of = (NOW - timedelta(days=300)).date()
    replay = fetched("news", as_of=as_of, news_days=100)
    stored = replay.table("observed.news")["published_at"]
    assert stored.max().date() == as_of
    assert stored.min() >= datetime.combine(as_of, datetime.min.time()) - timedelta(days=100)
    assert (services.rss.requests, len(replay.sources)) == ([], 0)
    live = fetched("news")
    assert_has_all(live.rows, services.hacker_news, services.rss)
    marks = live.watermarks
    assert fetched("news", as_of=as_of, news_days=100).watermarks == marks


def provisional(done):
    return [notice.level for notice in done.notices if "provisional" in notice.message]


def test_a_short_first_fetch_samples_both_years_and_says_so_until_they_are_filled(services, fetched, monkeypatch):
    monkeypatch.setattr("techtrend.sources.services.hacker_news._MOST_HITS", 20)
    services.hacker_news.stories = stories(2900, every=timedelta(hours=6))
    end_the_time_at(services.hacker_news, monkeypatch, 30)
    first = fetched("news", **ONLY_HACKER_NEWS)
    age = (NOW - first.rows["published_at"]).dt.days
    assert len(age) < 2900 / 3
    assert set(age // 122) == set(range(6))
    assert (age < 14).sum() == 14 * 4
    assert provisional(first) == provisional(fetched("news", offline=True, **ONLY_HACKER_NEWS)) == ["warning"]
    second = fetched("news", **ONLY_HACKER_NEWS)
    assert_has_all(second.rows, services.hacker_news)
    assert provisional(second) == []


def test_the_pages_of_a_round_that_came_are_kept_when_another_fails(services, fetched, monkeypatch):
    monkeypatch.setattr("techtrend.sources.services.hacker_news._MOST_HITS", 20)
    services.hacker_news.stories = stories(730, every=timedelta(days=1))
    services.hacker_news.fail(Response(ERROR_PAGE, 403), after=3, times=1)
    first = fetched("news", **ONLY_HACKER_NEWS)
    assert (len(first.errors), len(first.rows)) == (1, 19 * (len(services.hacker_news.requests) - 1))
    assert_has_all(fetched("news", **ONLY_HACKER_NEWS).rows, services.hacker_news)


def test_feeds_alone_are_too_short_a_history_and_a_dead_second_archive_is_not_waited_for(services, fetched):
    services.rss.stories, services.wordpress.stories = stories(3), stories(150, "Post")
    assert provisional(fetched("news", **ONLY_FEEDS)) == ["warning"]
    services.wordpress.fail(Response(ERROR_PAGE, 403), after=1)
    assert provisional(fetched("news")) == []
