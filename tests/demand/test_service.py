"""The Stack Exchange client, against a loopback server that keeps the API's rules."""

import time

import pytest

from techtrend.sources import http
from techtrend.sources.services import stack_exchange
from techtrend.storage.warehouse import Warehouse
from techtrend.tasks.ingest.fetch import fetch
from techtrend.tasks.ingest.fetchers import posts as fetcher
from techtrend.tasks.runtime.context import open_run
from tests.services.server import Server
from tests.services.stack_exchange import StackExchange, error

AS_OF = "2021-03-10"


@pytest.fixture
def service(monkeypatch):
    monkeypatch.setattr(http, "BACK_OFF_SECONDS", (0, 0))
    monkeypatch.setattr(fetcher, "GAP_SECONDS", 0)
    fake = StackExchange()
    with Server(api=fake):
        yield fake


@pytest.fixture
def fetched(home, service):
    def run(**settings):
        changes = {"demand": {"api_url": service.url, "years": 1} | settings}
        with open_run("test", changes, home=home.root, as_of=AS_OF) as context:
            fetch(context, "posts")
            query = f"SELECT message FROM computed.notices WHERE run_id = {context.run.run_id}"
            return " ".join(context.warehouse.frame(query)["message"])

    return run


def test_whole_months_are_counted_once_with_their_total(service, fetched, data_sets):
    service.fail(error(503, "temporarily unavailable"), times=1)
    assert not fetched(tags=["C++", "c#"])
    [data_set] = data_sets(AS_OF)
    assert [str(data_set.counts.index[end]) for end in (0, -1)] == ["2020-03", "2021-02"]
    assert list(data_set.totals) == list(18 * data_set.totals.index.days_in_month)
    assert data_set.shares.mean().to_dict() == pytest.approx({"c#": 2 / 3, "c++": 1 / 3})
    service.requests.clear()
    fetched(tags=["c++", "c#", ".net"])
    assert [request.query["tagged"] for request in service.requests] == [".net"] * 12


def test_questions_come_whole_without_paging(service, fetched, view):
    fetched(question_days=20)
    assert len(view("posts")) == 20 * 18
    assert not any("page" in request.query for request in service.requests)


def test_throttling_keeps_whole_months_and_pauses_the_source(service, fetched, view):
    service.fail(error(502, "too many requests from this IP, more requests available in 5000 seconds"), after=5)
    assert stack_exchange.KEY in fetched(tags=["c++"])
    assert len(view("post_counts")) == 4
    fetched(tags=["c++"])
    assert len(service.requests) == 6


def test_a_spent_quota_ends_the_fetch(service, fetched, view):
    service.extra = {"quota_remaining": 0}
    assert "quota is spent" in fetched(question_days=20)
    assert (len(service.requests), len(view("posts"))) == (1, 100)


def test_backoff_is_waited_for(service, fetched):
    service.extra, started = {"backoff": 1}, time.monotonic()
    fetched(question_days=6)
    assert len(service.requests) == 2
    assert time.monotonic() - started >= 1


def test_a_bad_key_is_named_but_not_shown(service, fetched, monkeypatch):
    monkeypatch.setenv(stack_exchange.KEY, "made-up-key-123")
    service.fail(error(400, "key made-up-key-123 is not known"))
    message = fetched(tags=["c++"])
    assert service.requests[0].query["key"] == "made-up-key-123"
    assert stack_exchange.KEY in message
    assert "made-up-key-123" not in message


def test_nothing_is_asked_until_tags_are_set(service, fetched):
    assert "demand.tags" in fetched()
    assert not service.requests


def test_a_back_off_violation_is_waited_out_in_the_same_fetch(service, fetched, view, monkeypatch):
    monkeypatch.setattr(stack_exchange, "_BACK_OFF_SECONDS", 0.01)
    service.fail(error(502, "Violation of backoff parameter"), after=3, times=1)
    assert not fetched(tags=["c++"])
    assert len(view("post_counts")) == 24


def test_a_backfill_past_the_free_quota_is_catching_up_and_no_error(service, fetched, home):
    service.quota = 12
    for _ in range(2):
        assert "carries on" in fetched(tags=["c++", "c#", ".net", "go"])
    warehouse = Warehouse(home)
    assert warehouse.frame("FROM computed.notices")["level"].tolist() == ["warning"] * 2
    assert (warehouse.frame("FROM sources")["state"].tolist(), len(service.requests)) == (["catching up"], 13)
