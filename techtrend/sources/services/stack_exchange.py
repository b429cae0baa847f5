"""The Stack Exchange API: monthly counts per tag, and questions."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

import pandas as pd

from techtrend.core.batch import Batch
from techtrend.core.errors import SourceError
from techtrend.core.run import utc_now
from techtrend.core.tables.posts import ALL_POSTS
from techtrend.sources.files.documents import dig
from techtrend.sources.files.kinds.posts import count_batch, question_batch
from techtrend.sources.files.replies.stack_exchange import EPOCH
from techtrend.sources.http import Http, Postponed, Refused, Reply, Retry
from techtrend.sources.marks import Covered, Span

NAME = "Stack Exchange"
KEY = "STACKEXCHANGE_KEY"
GAP_SECONDS = 0.1
"""More than 30 requests a second bring a ban."""
_SECOND, _DAY = timedelta(seconds=1), timedelta(days=1)
_PAGE_SIZE = 100
_THROTTLED, _PASSING, _BAD_KEY = 502, (500, 503), (401, 402, 403, 405, 406)
_BACK_OFF_SECONDS = 15.0
"""A reply that holds only a total cannot say how long to back off. The service usually asks for ten seconds."""
_MORE_QUOTA = f"The next fetch after that carries on. A free {KEY} in .env allows 10,000 requests a day."


def judge(reply: Reply) -> None:
    """Every error comes as HTTP 400, and says in its body what it is."""
    body = reply.json() if reply.status >= 400 else None
    error, message = dig(body, "error_id"), str(dig(body, "error_message"))[:200]
    if error == _THROTTLED and "backoff" in message.lower():
        raise Retry("it wants fewer requests", _BACK_OFF_SECONDS)
    if error == _THROTTLED:
        wait = re.search(r"(\d{1,6}) seconds", message)
        until = utc_now() + min(int(wait[1]) * _SECOND if wait else timedelta(hours=1), _DAY)
        raise Postponed(f"{NAME} takes no more requests until {until:%Y-%m-%d %H:%M} UTC. {_MORE_QUOTA}", until)
    if error in _PASSING:
        raise Retry(message)
    if error is not None:
        remedy = f"{KEY} in .env" if error in _BAD_KEY or "key" in message else "demand.site and demand.tags"
        raise Refused(f"{NAME} refused: {message}. Check {remedy}.")


@dataclass(frozen=True)
class StackExchange:
    http: Http
    url: str
    site: str
    key: str | None

    def monthly_counts(self, covered: Mapping[str, Covered], wanted: Span) -> Iterator[Batch]:
        """Whole months, newest first. `covered` has each tag and the total; a month's counts are stored together."""
        gaps = {tag: spans.gaps(*wanted) for tag, spans in covered.items()}
        edges = pd.date_range(*wanted, freq="MS").to_pydatetime()
        for start, end in zip(edges[-2::-1], edges[:0:-1], strict=True):
            due = [tag for tag in covered if any(first < end and start < last for first, last in gaps[tag])]
            month = {"date": start, "last_date": end - _DAY, "site": self.site}
            counts = [month | {"technology": tag, "posts": self.total(tag, start, end)} for tag in due]
            if counts:
                marks = {name: value for tag in due for name, value in covered[tag].add(start, end).items()}
                yield replace(count_batch(counts, NAME), watermarks=marks)

    def questions(self, covered: Covered, wanted: Span) -> Iterator[Batch]:
        """Without a key page 26 is refused, so each request is a first page that ends where the one before did."""
        for start, end in covered.gaps(*wanted, late=timedelta(hours=1)):
            while start < end:
                reply = self._ask(start, end, sort="creation", order="desc", pagesize=_PAGE_SIZE)
                if not isinstance(items := dig(reply, "items"), list):
                    raise self._unexpected("list of questions", reply)
                reached = start
                if reply.get("has_more"):
                    times = [time for item in items if isinstance(time := dig(item, "creation_date"), int)]
                    if not times or not _seconds(start) <= min(times) < _seconds(end):
                        raise self._unexpected("questions of the dates that were asked for", reply)
                    # The page may have cut its oldest second in two, so that second is asked for again.
                    reached = min(EPOCH + (min(times) + 1) * _SECOND, end - _SECOND)
                yield replace(question_batch(items, NAME, self.site), watermarks=covered.add(reached, end))
                end = reached

    def total(self, tag: str, start: datetime, end: datetime) -> int:
        reply = self._ask(start, end, filter="total", tagged=None if tag == ALL_POSTS else tag)
        if not isinstance(total := dig(reply, "total"), int):
            raise self._unexpected("total", reply)
        return total

    def _ask(self, start: datetime, end: datetime, **query: Any) -> Any:
        if self.http.quota_left == 0:
            until = utc_now() + _DAY
            raise Postponed(f"{NAME}'s quota is spent until {until:%Y-%m-%d %H:%M} UTC. {_MORE_QUOTA}", until)
        # Both dates are inclusive.
        query |= {"site": self.site, "key": self.key, "fromdate": _seconds(start), "todate": _seconds(end) - 1}
        reply = self.http.get_json(f"{self.url}/questions", params=query)
        if isinstance(quota := dig(reply, "quota_remaining"), int):
            self.http.quota_left = quota
        if isinstance(seconds := dig(reply, "backoff"), int | float):
            self.http.pause(seconds)
        return reply

    @staticmethod
    def _unexpected(wanted: str, reply: Any) -> SourceError:
        return SourceError(f"{NAME} sent no {wanted}: {str(reply)[:200]}. Check demand.api_url.")


def _seconds(moment: datetime) -> int:
    return (moment - EPOCH) // _SECOND
