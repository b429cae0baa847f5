from datetime import datetime

import pytest

from techtrend.core.errors import TransientSourceError
from techtrend.tasks.chain import notices_of
from techtrend.tasks.ingest.fetch import fetch
from techtrend.tasks.runtime.context import open_run
from tests.services.markets import Fred, Sec, X
from tests.services.server import ERROR_PAGE, Response, Server


@pytest.fixture
def services(monkeypatch):
    fakes = {"x": X(), "fred": Fred(), "sec": Sec()}
    monkeypatch.setattr("techtrend.sources.http.BACK_OFF_SECONDS", (0, 0))
    monkeypatch.setattr("techtrend.sources.services.fred.GAP_SECONDS", 0)
    monkeypatch.setenv("X_BEARER_TOKEN", "x-secret")
    monkeypatch.delenv("FRED_API_KEY", raising=False)
    with Server(**fakes):
        yield fakes


@pytest.fixture
def fetched(home, services, monkeypatch):
    """Fetches one kind at a given time, and gives what was noticed."""

    def notices(kind, now="2031-06-15", dollars=0, **next_day):
        monkeypatch.setattr("techtrend.tasks.ingest.jobs.utc_now", lambda: datetime.fromisoformat(now))
        fred, sec = services["fred"].url, services["sec"].url
        urls = {"fred_url": fred, "fred_keyless_url": fred, "sec_url": sec, "sec_tickers_url": sec}
        changes = {
            "sentiment": {"x_url": services["x"].url, "x_monthly_dollars": dollars},
            "next_day": {"tickers": ["ACME", "BOLT"], **urls, **next_day},
        }
        with open_run("ingest", changes, home=home.root) as context:
            fetch(context, kind)
            return " ".join(notice.message for notice in notices_of(context))

    return notices


def test_nothing_is_asked_until_it_is_turned_on(fetched, services):
    assert "x_monthly_dollars" in fetched("tweets")
    assert "fred_series" in fetched("macro")
    assert "sec_contact" in fetched("earnings")
    assert not any(fake.requests for fake in services.values())


def test_x_keeps_to_its_monthly_cap_across_runs(fetched, services, view):
    x = services["x"]
    fetched("tweets", "2031-06-15", dollars=3)
    assert view("tweets")["ticker"].value_counts().to_dict() == {"ACME": 150, "BOLT": 150}
    assert "is spent" in fetched("tweets", "2031-06-15 12:00", dollars=3)
    fetched("tweets", "2031-06-20", dollars=3)
    assert x.requests[-1].query["start_time"] == "2031-06-14T23:59:00Z"
    fetched("tweets", "2031-06-30", dollars=3)
    assert x.billed == 600
    fetched("tweets", "2031-07-02", dollars=3)
    assert 600 < x.billed <= 640


def test_a_lost_reply_stays_charged_and_a_refusal_does_not(fetched, services):
    x = services["x"]
    x.fail(Response({"title": "Unauthorized"}, 401), times=1)
    assert "Check its key" in fetched("tweets", dollars=1, tickers=["ACME"])
    x.fail(Response(ERROR_PAGE, 503), times=3)
    with pytest.raises(TransientSourceError):
        fetched("tweets", dollars=1, tickers=["ACME"])
    assert "is spent" in fetched("tweets", dollars=1, tickers=["ACME"])


def test_x_with_no_hits_costs_nothing_and_its_usage_cap_stops_it(fetched, services):
    x = services["x"]
    x.fail(Response({"meta": {"result_count": 0}}), times=2)
    assert fetched("tweets", dollars=1) == ""
    x.fail(Response({"title": "UsageCapExceeded"}, 429))
    assert "usage cap is spent" in fetched("tweets", "2031-06-15 12:00", dollars=1)
    assert len(x.requests) == 3


def test_fred_without_a_key(fetched, view):
    assert "no series NOPE" in fetched("macro", fred_series=["NOPE", "permit"])
    assert view("macro")[["series", "value", "release_basis"]].to_numpy().tolist() == [["PERMIT", 1500, "assumed"]]


def test_fred_with_a_key_gives_every_release_and_hides_the_key(fetched, view, monkeypatch):
    monkeypatch.setenv("FRED_API_KEY", "wrong-secret")
    refusal = fetched("macro", fred_series=["PERMIT"])
    assert "does not accept the key" in refusal
    assert "wrong-secret" not in refusal
    monkeypatch.setenv("FRED_API_KEY", "fred-secret")
    fetched("macro", fred_series=["PERMIT", "DAILY"])
    assert view("macro", "2020-03-01")["value"].tolist() == [1551]
    assert view("macro")["value"].tolist() == [3, 1551, 1550]


def test_the_sec_gives_quarters_on_one_basis_with_the_fourth_derived(fetched, view, services):
    assert "no company as BOLT" in fetched("earnings", sec_contact="Test test@example.org")
    assert view("earnings")["eps"].tolist() == [1, 1.5]
    assert view("earnings", "2020-02-19")["eps"].tolist() == [1]
    services["sec"].fail(Response(ERROR_PAGE, 403))
    assert "The SEC refused" in fetched("earnings", sec_contact="Test test@example.org")


def test_x_is_understood_whichever_name_its_fields_parameter_has(fetched, services, view):
    services["x"].fields_parameter = "post.fields"
    assert fetched("tweets", dollars=1, tickers=["ACME"]) == ""
    assert len(view("tweets")) == services["x"].billed == 100


def test_a_post_without_its_time_is_dated_by_its_id(fetched, services, view):
    services["x"].fields_parameter = None
    fetched("tweets", dollars=1, tickers=["ACME"])
    assert set(view("tweets")["created_at"]) == {datetime(2018, 10, 10, 20, 19, 24)}
