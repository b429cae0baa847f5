from datetime import datetime

import pytest

from techtrend.core.errors import TransientSourceError
from techtrend.tasks.chain import notices_of
from techtrend.tasks.ingest.fetch import fetch
from techtrend.tasks.runtime.context import open_run
from tests.services.server import ERROR_PAGE, Fake, Response, Server


class X(Fake):
    """It never runs out of posts."""

    billed = 0

    def answer(self, request):
        assert request.headers["Authorization"] == "Bearer x-secret"
        count = int(request.query["max_results"])
        assert 10 <= count <= 100
        posts = [
            {"id": str(n), "text": f"post {self.billed + n}", "created_at": request.query["end_time"]}
            for n in range(count)
        ]
        self.billed += count
        return Response({"data": posts, "meta": {"result_count": count, "next_token": "more"}})


class Fred(Fake):
    def answer(self, request):
        if request.path == "/graph/fredgraph.csv":
            known = request.query["id"] == "PERMIT"
            return Response(b"observation_date,PERMIT\n2020-01-01,1500\n2020-02-01,\n" if known else ERROR_PAGE)
        if request.query["api_key"] != "fred-secret":
            return Response(
                {"error_code": 400, "error_message": "The value for variable api_key is not registered."}, 400
            )
        releases = [("2020-02-19", "1551"), ("2020-03-18", "1550")]
        if request.query["series_id"] == "DAILY":
            if "realtime_start" in request.query:
                return Response({"error_code": 400, "error_message": "There are 5000 vintage dates"}, 400)
            releases = [("2026-01-01", "3")]
        rows = [{"date": "2020-01-01", "realtime_start": day, "value": value} for day, value in releases]
        return Response({"count": len(rows), "observations": rows[int(request.query["offset"]) :][:1]})


class Sec(Fake):
    def answer(self, request):
        if "@" not in request.headers["User-Agent"]:
            return Response(ERROR_PAGE, 403)
        if request.path == "/files/company_tickers.json":
            return Response({"0": {"cik_str": 42, "ticker": "ACME", "title": "Acme"}})
        if request.path != "/api/xbrl/companyconcept/CIK0000000042/us-gaap/EarningsPerShareBasic.json":
            return Response(ERROR_PAGE, 404)
        facts = [
            ("2019-01-01", "2019-03-31", "2019-05-01", 2),
            ("2019-01-01", "2019-09-30", "2019-11-01", 6),
            # A two-for-one split comes before the annual report, which restates the first quarter.
            ("2019-01-01", "2019-03-31", "2020-02-20", 1),
            ("2019-01-01", "2019-12-31", "2020-02-20", 4.5),
        ]
        listed = [dict(zip(("start", "end", "filed", "val"), fact, strict=True)) for fact in facts]
        return Response({"cik": 42, "entityName": "Acme", "units": {"USD/shares": listed}})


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
