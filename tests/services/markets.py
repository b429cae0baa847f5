"""X, FRED and the SEC."""

from tests.services.server import ERROR_PAGE, Fake, Response


class X(Fake):
    """It never runs out of posts."""

    billed = 0
    fields_parameter = "tweet.fields"
    """None takes either name and ignores it."""

    def answer(self, request):
        assert request.headers["Authorization"] == "Bearer x-secret"
        if request.path == "/2/tweets/counts/recent":
            return Response({"data": [{"tweet_count": 7}], "meta": {"total_tweet_count": 7}})
        [parameter] = (name for name in request.query if name.endswith(".fields"))
        if self.fields_parameter not in (parameter, None):
            message = f"The query parameter [{parameter}] is not one of [query,{self.fields_parameter}]"
            return Response({"title": "Invalid Request", "errors": [{"message": message}]}, 400)
        count = int(request.query["max_results"])
        assert 10 <= count <= 100
        posts = [
            {"id": str(n), "text": f"post {self.billed + n}", "created_at": request.query["end_time"]}
            for n in range(count)
        ]
        if self.fields_parameter is None:
            # X's own example of an id, from 2018-10-10 20:19:24 UTC.
            posts = [{"id": "1050118621198921728", "text": post["text"]} for post in posts]
        self.billed += count
        return Response({"data": posts, "meta": {"result_count": count, "next_token": "more"}})


class Fred(Fake):
    def answer(self, request):
        if request.path == "/graph/fredgraph.csv":
            if not request.headers["User-Agent"].startswith("python-requests/"):
                # The real one keeps silent until the client gives up.
                return Response(status=504)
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
        if request.path.startswith("/api/xbrl/companyconcept/CIK0000000042/"):
            return Response({"cik": 42, "entityName": "Acme", "units": {"USD/shares": {}}})
        if request.path != "/api/xbrl/companyfacts/CIK0000000042.json":
            return Response(ERROR_PAGE, 404)
        facts = [
            ("2019-01-01", "2019-03-31", "2019-05-01", 2),
            ("2019-01-01", "2019-09-30", "2019-11-01", 6),
            # A two-for-one split comes before the annual report, which restates the first quarter.
            ("2019-01-01", "2019-03-31", "2020-02-20", 1),
            ("2019-01-01", "2019-12-31", "2020-02-20", 4.5),
        ]
        listed = [dict(zip(("start", "end", "filed", "val"), fact, strict=True)) for fact in facts]
        concepts = {"EarningsPerShareBasic": {"units": {"USD/shares": listed}}}
        return Response({"cik": 42, "entityName": "Acme", "facts": {"us-gaap": concepts}})
