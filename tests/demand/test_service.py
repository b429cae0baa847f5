"""The Stack Exchange client, against a loopback server that keeps the API's rules."""

import gzip
import json
import time

import pandas as pd
import pytest

from techtrend.sources import http
from techtrend.sources.services import stack_exchange
from techtrend.tasks.ingest.fetch import fetch
from techtrend.tasks.ingest.fetchers import posts as fetcher
from techtrend.tasks.runtime.context import open_run
from tests.services.server import Fake, Response, Server

AS_OF = "2021-03-10"


def error(number, message):
    return Response({"error_id": number, "error_name": "error", "error_message": message}, 400)


class StackExchange(Fake):
    def __init__(self):
        super().__init__()
        # Three questions share each moment, so that pages end inside a second.
        moments = pd.date_range("2020-01-01", "2021-04-01", freq="4h").as_unit("s").astype("int64").repeat(3)
        tags = (["c++"], ["c#", ".net"], ["c#"])
        self.questions = [
            {"question_id": number, "creation_date": moment, "title": f"Q{number}", "tags": tags[number % 3]}
            for number, moment in enumerate(moments, 1)
        ]
        self.extra = {}

    def answer(self, request):
        query = request.query
        first, last = int(query["fromdate"]), int(query["todate"])
        found = [item for item in reversed(self.questions) if first <= item["creation_date"] <= last]
        found = [item for item in found if "tagged" not in query or query["tagged"] in item["tags"]]
        body = {"total": len(found)} if query.get("filter") == "total" else {"items": found[:100]}
        body |= {"has_more": len(found) > 100} | self.extra
        return Response(gzip.compress(json.dumps(body).encode()), headers={"Content-Encoding": "gzip"})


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
