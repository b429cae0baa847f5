"""The Lens patent API."""

import json
import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from typing import Any

from techtrend.core.errors import SourceError, TransientSourceError
from techtrend.core.links import cpc_clause
from techtrend.core.run import utc_now
from techtrend.sources.files.documents import dig
from techtrend.sources.files.replies.lens import lens_patents
from techtrend.sources.http import Http, Refused, Reply, Retry, Unrecognised
from techtrend.sources.services.patent_search import LATE, Page, Search

# Paths in the reply, which are not the names that a query uses.
_INCLUDE = (
    *("lens_id", "jurisdiction", "doc_number", "kind", "date_published", "publication_type", "abstract"),
    *("biblio.invention_title", "biblio.priority_claims", "biblio.application_reference", "biblio.parties"),
    *("biblio.classifications_cpc", "families.simple_family", "biblio.cited_by", "legal_status"),
)
_SCROLL = {"scroll": "1m", "include": _INCLUDE}
_PAGE_SIZE = 100
_MOST_SCROLLS = 3


class Lens:
    name, layout, most_records = "Lens", "lens", math.inf
    refetch_ages = (LATE,)

    def __init__(self, client: Callable[..., Http], url: str, token: str) -> None:
        headers = {"Authorization": f"Bearer {token}"}
        self._http, self._url = client(self.name, secrets=[token], headers=headers, judge=self._judge), url
        self._per_minute, self._address_checked = 1, False

    def queries(self, search: Search) -> list[str]:
        any_of = _phrases(search.names, "applicant.name", "owner_all.name")
        any_of += _phrases(search.phrases, "title", "abstract")
        any_of += [{"query_string": {"query": cpc_clause(symbol)}} for symbol in search.cpc]
        if search.groups:
            groups = [{"bool": {"should": _phrases(group, "title", "abstract")}} for group in search.groups]
            any_of.append({"bool": {"must": groups}})
        return [json.dumps({"bool": {"should": any_of}}, ensure_ascii=False)]

    def pages(self, query: str, first: date, last: date) -> Iterator[Page]:
        """A scroll lives a minute, and moves on even if its reply is lost. Either way the slice is started again."""
        published = {"range": {"date_published": {"gte": f"{first}", "lte": f"{last}"}}}
        # The search stays nested: beside a `must`, a `should` would be optional.
        clauses = {"must": [json.loads(query), published], "must_not": [{"term": {"publication_type": "DESIGN_RIGHT"}}]}
        seen: set[str] = set()
        for _ in range(_MOST_SCROLLS):
            before = len(seen)
            status, body = self._post({"query": {"bool": clauses}, "size": _PAGE_SIZE, **_SCROLL}, accept=[404])
            if status == 404:
                self._check_address()
                return
            total = body.get("total", 0)
            while status == 200 and body.get("data"):
                new = [record for record in body["data"] if str(dig(record, "lens_id")) not in seen]
                seen.update(str(dig(record, "lens_id")) for record in new)
                if new:
                    yield Page(total, lens_patents(new))
                if len(seen) >= total:
                    return
                status, body = self._post({"scroll_id": body.get("scroll_id"), **_SCROLL}, accept=[400, 404])
            if status < 400 and len(seen) == before:
                return
        raise TransientSourceError(
            f"Lens lost its place in the patents of {first} to {last} repeatedly. Try again later."
        )

    def _post(self, request: dict[str, Any], accept: list[int]) -> tuple[int, dict[str, Any]]:
        answer: tuple[int, dict[str, Any]] = self._http.request(
            "POST", f"{self._url}/patent/search", json=request, accept=accept, parse=_read
        )
        return answer

    def _check_address(self) -> None:
        """404 means no results, but also a wrong address, which must not pass for a company with no patents."""
        if not self._address_checked:
            if self._http.get(f"{self._url}/subscriptions/patent_api/usage", accept=[404]).status == 404:
                raise Unrecognised(f"There is no Lens API at {self._url}. Check sources.lens_url.")
            self._address_checked = True

    def _judge(self, reply: Reply) -> None:
        left = {
            name: reply.number(f"x-rate-limit-remaining-{name}")
            for name in ("request-per-minute", "request-per-month", "record-per-month")
        }
        if left["request-per-month"] is not None:
            self._http.quota_left = left["request-per-month"]
        if left["request-per-minute"] is not None:
            # Spread evenly: using up the minute and then waiting it out would let the scroll expire.
            self._per_minute = max(self._per_minute, left["request-per-minute"] + 1)
            self._http.pause(60 / self._per_minute if self._per_minute > 1 else 6)
        if reply.status == 429:
            if left["request-per-month"] == 0 or left["record-per-month"] == 0:
                raise _quota_spent(reply)
            seconds = reply.number("x-rate-limit-retry-after-seconds")
            millis = reply.number("x-rate-limit-retry-after-millis")
            if millis is not None or seconds is not None:
                raise Retry("too many requests", seconds if millis is None else millis / 1000)


def _phrases(phrases: Any, *fields: str) -> list[dict[str, Any]]:
    """`match` would take any one of the words, and the exact fields need every spelling."""
    return [{"match_phrase": {field: phrase}} for phrase in phrases for field in fields]


def _read(reply: Reply) -> tuple[int, dict[str, Any]]:
    if reply.status != 200:
        return reply.status, {}
    body = Http.parse_json(reply)
    total, records = dig(body, "total"), dig(body, "data")
    if not isinstance(total, int) or not (isinstance(records, list) or total == 0):
        raise SourceError(f"Lens sent no list of patents: {reply.summary}. Check sources.lens_url.")
    return reply.status, body


def _quota_spent(reply: Reply) -> Refused:
    # It is asked again after a day at most, in case the plan or the token has changed.
    until, when = utc_now() + timedelta(days=1), "when it is renewed"
    with suppress(KeyError, ValueError):
        reset = datetime.fromisoformat(reply.headers["x-rate-limit-reset-date"]).astimezone(UTC).replace(tzinfo=None)
        until, when = min(until, reset), f"after {reset:%Y-%m-%d}"
    return Refused(f"Lens's quota for the month is spent. A fetch {when} carries on where this one stopped.", until)
