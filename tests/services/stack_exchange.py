"""The Stack Exchange API."""

import gzip
import json

import pandas as pd

from tests.services.server import Fake, Response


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
        self.extra, self.quota = {}, 300

    def answer(self, request):
        query, self.quota = request.query, self.quota - 1
        if self.quota < 0:
            return error(502, "too many requests from this IP, more requests available in 80000 seconds")
        first, last = int(query["fromdate"]), int(query["todate"])
        found = [item for item in reversed(self.questions) if first <= item["creation_date"] <= last]
        found = [item for item in found if "tagged" not in query or query["tagged"] in item["tags"]]
        body = {"total": len(found)} if query.get("filter") == "total" else {"items": found[:100]}
        body |= {"has_more": len(found) > 100} | self.extra
        return Response(gzip.compress(json.dumps(body).encode()), headers={"Content-Encoding": "gzip"})
