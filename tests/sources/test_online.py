"""`doctor --online`, against loopback."""

import json
from datetime import timedelta

import pytest

from techtrend.core.privacy import feed_name
from techtrend.core.run import utc_now
from techtrend.tasks.health.doctor import check_home
from techtrend.tasks.health.online import probe_sources
from techtrend.tasks.runtime.context import reading
from tests.services.markets import Fred, Sec, X
from tests.services.patents import Patent
from tests.services.server import ERROR_PAGE, Response, Server
from tests.services.stack_exchange import StackExchange
from tests.services.yahoo import Share


@pytest.fixture
def fakes(services, settings, monkeypatch):
    """Every source, turned on and working."""
    now, more = utc_now().replace(microsecond=0), {"x": X(), "fred": Fred(), "sec": Sec(), "posts": StackExchange()}
    for outlet in (services.rss, services.atom, services.hacker_news, services.wordpress):
        outlet.stories = [(now - timedelta(hours=1), "A story")]
    services.yahoo.shares = {"MSFT": Share.synthetic("MSFT", now.date(), 30)}
    services.lens.patents = services.epo.patents = [Patent(1, now.date() - timedelta(days=40), "NVIDIA CORP")]
    monkeypatch.setenv("X_BEARER_TOKEN", "x-secret")
    monkeypatch.delenv("FRED_API_KEY", raising=False)
    monkeypatch.setattr("techtrend.tasks.health.doctor._check_tools", lambda settings: ())
    with Server(**more):
        x, fred, sec, posts = (json.dumps(fake.url) for fake in more.values())
        settings(
            f'[demand]\ntags = ["go"]\napi_url = {posts}\n[sentiment]\nx_monthly_dollars = 1\nx_url = {x}\n'
            f'[next_day]\nfred_series = ["PERMIT"]\nfred_url = {fred}\nfred_keyless_url = {fred}\n'
            f'sec_contact = "Test test@example.org"\nsec_url = {sec}\nsec_tickers_url = {sec}'
        )
        names = ("rss", "atom", "hacker_news", "wordpress", "yahoo", "lens")
        yield [*more.values(), *(getattr(services, name) for name in names)]


def verdicts(home):
    return {source: verdict for source, verdict, _ in probe_sources(reading(even_if_empty=True, home=home.root))}


def test_each_source_gets_a_small_question_and_nothing_is_stored(fakes, home):
    found = list(check_home(home, online=True))
    assert [check.result for check in found[-len(fakes) :]] == ["working"] * len(fakes), found
    assert all(1 <= len(fake.requests) <= 2 for fake in fakes if not hasattr(fake, "shares"))
    assert (fakes[0].billed, home.warehouse.exists()) == (0, False)


def test_without_the_option_or_offline_nobody_is_contacted(fakes, home, fetched, services, monkeypatch):
    services.rss.fail(Response(ERROR_PAGE, 403))
    fetched("news")
    asked = [len(fake.requests) for fake in fakes]
    assert [check.name for check in check_home(home) if check.failed] == [feed_name(services.rss.url)]
    monkeypatch.setenv("TECHTREND_SOURCES__FEEDS", "[]")
    monkeypatch.setenv("TECHTREND_OFFLINE", "1")
    assert [check.name for check in check_home(home, online=True) if check.failed] == []
    assert [len(fake.requests) for fake in fakes] == asked


@pytest.mark.parametrize(
    ("reply", "verdict"),
    [(Response(ERROR_PAGE, 403), "refused"), (Response(ERROR_PAGE), "changed"), (Response({"moved": 1}), "changed")],
)
def test_a_refusal_and_a_changed_reply_are_told_apart(fakes, home, reply, verdict):
    for fake in fakes:
        fake.fail(reply)
    found = verdicts(home)
    # yfinance does not tell a refusal's web page from any other.
    yahoo = "refused" if reply.body == ERROR_PAGE else verdict
    assert found == dict.fromkeys(found, verdict) | {"Yahoo Finance": yahoo}
    assert len(found) == len(fakes)


def test_a_reply_whose_fields_were_renamed_has_changed(fakes, services, home):
    services.wordpress.fail(Response([{"id": 1, "headline": "A story", "when": "today"}]))
    assert sorted(verdicts(home).values())[:2] == ["changed", "working"]


def test_missing_keys_are_named_and_ops_is_asked_when_it_has_its_own(fakes, services, home, monkeypatch):
    for name in ("LENS_TOKEN", "X_BEARER_TOKEN"):
        monkeypatch.delenv(name)
    assert {name for name, verdict in verdicts(home).items() if verdict == "needs a key"} == {"Lens or EPO OPS", "X"}
    home.secrets_file.write_text(f"EPO_OPS_KEY={services.epo.key}\nEPO_OPS_SECRET={services.epo.secret}\n")
    assert verdicts(home)["EPO OPS"] == "working"
