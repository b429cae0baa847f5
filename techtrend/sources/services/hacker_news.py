"""The stories of Hacker News, through Algolia's search.

A request gives about a day of stories, and two years take longer than one fetch has. So the backfill is a sample of
whole days, spread over the span, that later fetches make denser. Every story of a sampled day is taken, which keeps
each term's share unbiased, and the burst detector compares shares.
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from techtrend.core.batch import Batch
from techtrend.core.errors import SourceError
from techtrend.sources.files.documents import dig
from techtrend.sources.files.kinds.news import news_batch
from techtrend.sources.files.replies.news import hacker_news_stories
from techtrend.sources.http import Http
from techtrend.sources.marks import Covered, Span

NAME = "Hacker News"
CONNECTIONS = 6
GAP_SECONDS = 0.3
"""On each connection. Algolia allows 10,000 requests an hour, and the site's whole history takes fewer."""
_MOST_HITS = 1000
_INDEXING_DELAY = timedelta(hours=1)
_EPOCH, _SECOND = datetime(1970, 1, 1), timedelta(seconds=1)
_NEWEST = timedelta(days=14)
"""Fetched whole before any sampling: these days decide which bursts are under way."""
_AGE_SCALE = timedelta(days=20)
"""The sample thins out as 1 / (age + this), since the ranking weighs recent stories most. Chosen on 2016 to 2020."""
_PAGES_IN_A_SHORT_GAP = 4


class _Page(NamedTuple):
    hits: list[Any]
    span: Span
    """All of whose stories are among the hits."""
    full: bool


def stories(clients: Sequence[Http], url: str, covered: Covered, wanted: Span) -> Iterator[Batch]:
    """Each client asks for one page at a time, and each round of pages is one batch."""
    gaps, page_length = covered.gaps(*wanted, late=_INDEXING_DELAY), None
    with ThreadPoolExecutor(len(clients)) as pool:
        while gaps:
            windows = next_windows(gaps, wanted[1], page_length, len(clients)) if page_length else gaps[:1]
            asked = [pool.submit(_page, http, url, window) for http, window in zip(clients, windows, strict=False)]
            pages = [answer.result() for answer in asked if not answer.exception()]
            if pages:
                batch = news_batch(hacker_news_stories(hit for page in pages for hit in page.hits), NAME, "hacker-news")
                yield replace(batch, watermarks=[covered.add(*page.span) for page in pages][-1])
            # What failed is raised only now, when the rest of its round is stored.
            for answer in asked:
                answer.result()
            page_length = max((page.span[1] - page.span[0] for page in pages if page.full), default=page_length)
            gaps = covered.gaps(*wanted)


def next_windows(gaps: Sequence[Span], now: datetime, page_length: timedelta, count: int) -> list[Span]:
    """Up to `count` spans that do not overlap. A request gets the last `page_length` or so of its span.

    After the newest days comes the gap that is longest for its age. A long one is sampled in its middle.
    """

    def urgency(gap: Span) -> tuple[bool, float]:
        start, end = gap
        return end > now - _NEWEST, (end - start) / (now - end + (end - start) / 2 + _AGE_SCALE)

    left = list(gaps)
    windows: list[Span] = []
    while left and len(windows) < count:
        start, end = gap = max(left, key=urgency)
        left.remove(gap)
        if end <= now - _NEWEST and end - start > _PAGES_IN_A_SHORT_GAP * page_length:
            middle = (start + (end - start + page_length) / 2).replace(microsecond=0)
            left.append((middle, end))
            end = middle
        windows.append((start, end))
    return windows


def last_day(http: Http, url: str, now: datetime) -> Batch:
    """A few stories, to see that the service works."""
    page = _page(http, url, (now - timedelta(days=1), now), most_hits=5)
    return news_batch(hacker_news_stories(page.hits), NAME, "hacker-news")


def _page(http: Http, url: str, window: Span, most_hits: int | None = None) -> _Page:
    """The window's newest stories. A query gives 1,000 hits however it is paged, so only first pages are asked for."""
    start, end = ((edge - _EPOCH) // _SECOND for edge in window)
    most_hits = most_hits or _MOST_HITS
    query = {"tags": "story", "numericFilters": f"created_at_i>={start},created_at_i<{end}", "hitsPerPage": most_hits}
    reply = http.get_json(f"{url}/search_by_date", params=query)
    hits, total = dig(reply, "hits"), dig(reply, "nbHits")
    if not isinstance(hits, list) or not isinstance(total, int) or (not hits and dig(reply, "message")):
        raise SourceError(f"{NAME} sent no list of stories: {str(reply)[:200]}. Check sources.hacker_news_url.")
    if not hits or (len(hits) < most_hits and total <= len(hits)):
        return _Page(hits, window, full=False)
    times = [time for hit in hits if isinstance(time := dig(hit, "created_at_i"), int)]
    if not times or not start <= min(times) < end:
        raise SourceError(f"{NAME} ignored the dates that were asked for. Check sources.hacker_news_url.")
    # The page may have cut its oldest second in two, so that second is left to another.
    reached = min(min(times) + 1, end - 1)
    hits = [hit for hit in hits if dig(hit, "created_at_i") != reached - 1]
    return _Page(hits, (_EPOCH + reached * _SECOND, window[1]), full=True)
