"""FRED: with a key, every release of a series; without one, its values as revised today."""

from collections.abc import Iterator

from requests.utils import default_user_agent

from techtrend.core.batch import Batch
from techtrend.core.errors import SourceError
from techtrend.sources.files.documents import dig
from techtrend.sources.files.kinds.macro import fred_batch
from techtrend.sources.http import Http, Refused, Reply

NAME = "FRED"
GAP_SECONDS = 0.5
"""It allows 120 requests a minute."""

_EVERY_RELEASE = {"realtime_start": "1776-07-04", "realtime_end": "9999-12-31"}
_PAGE = 100_000
_MOST_ROWS = 1_000_000


def judge(reply: Reply) -> None:
    if reply.status == 400 and "api_key" in str(dig(reply.json(), "error_message")):
        raise Refused("FRED does not accept the key. Correct FRED_API_KEY in .env, or remove it to fetch without one.")


def releases(http: Http, url: str, series: str, key: str) -> Iterator[Batch]:
    """The whole series each time, since any part of it may have been revised. An unchanged one is not stored again."""
    asked = {"series_id": series, "api_key": key, "file_type": "json", "limit": _PAGE, **_EVERY_RELEASE}
    rows: list[dict[str, str]] = []
    while True:
        reply = http.get(f"{url}/fred/series/observations", params=asked | {"offset": len(rows)}, accept=(400,))
        document = reply.json()
        # A daily series has more releases than one request may span, and is seldom revised.
        if reply.status == 400 and "realtime_start" in asked and b"vintage" in reply.content:
            asked = {name: value for name, value in asked.items() if name not in _EVERY_RELEASE}
            continue
        if not isinstance(page := dig(document, "observations"), list):
            raise _unknown(series, reply)
        rows += page
        if not page or not isinstance(count := document.get("count"), int) or len(rows) >= count:
            break
        if len(rows) >= _MOST_ROWS:
            raise SourceError(f"FRED has more than {_MOST_ROWS:,} values of {series}. Load it as a file instead.")
    yield fred_batch(rows, series, NAME)


def revised(http: Http, url: str, series: str) -> Iterator[Batch]:
    # This address never answers a User-Agent that it does not know.
    headers = {"User-Agent": default_user_agent()}
    reply = http.get(f"{url}/graph/fredgraph.csv", params={"id": series}, headers=headers, accept=(404,))
    heading, *lines = reply.content.decode("utf-8-sig", errors="replace").splitlines() or [""]
    if heading.upper() not in (f"DATE,{series}", f"OBSERVATION_DATE,{series}"):
        raise _unknown(series, reply)
    yield fred_batch([dict(zip(("date", "value"), line.split(","), strict=False)) for line in lines], series, NAME)


def _unknown(series: str, reply: Reply) -> SourceError:
    return SourceError(f"FRED sent no series {series}: {reply.summary}. Check the id in next_day.fred_series.")
