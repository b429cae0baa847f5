"""The stories of Hacker News, through Algolia's search."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta

from techtrend.core.batch import Batch
from techtrend.core.errors import SourceError
from techtrend.sources.files.documents import dig
from techtrend.sources.files.kinds.news import news_batch
from techtrend.sources.files.replies.news import hacker_news_stories
from techtrend.sources.http import Http
from techtrend.sources.marks import Covered, Span

NAME = "Hacker News"
GAP_SECONDS = 0.3
"""With the time of the request itself, this keeps under Algolia's 10,000 requests an hour."""
_MOST_HITS = 1000
_INDEXING_DELAY = timedelta(hours=1)
_EPOCH, _SECOND = datetime(1970, 1, 1), timedelta(seconds=1)


def stories(http: Http, url: str, covered: Covered, wanted: Span) -> Iterator[Batch]:
    """A query gives 1,000 hits however it is paged, so each one ends where the one before had its oldest hit."""
    for gap in covered.gaps(*wanted, late=_INDEXING_DELAY):
        start, end = ((edge - _EPOCH) // _SECOND for edge in gap)
        while start < end:
            window = f"created_at_i>={start},created_at_i<{end}"
            query = {"tags": "story", "numericFilters": window, "hitsPerPage": _MOST_HITS}
            reply = http.get_json(f"{url}/search_by_date", params=query)
            hits, total = dig(reply, "hits"), dig(reply, "nbHits")
            if not isinstance(hits, list) or not isinstance(total, int) or (not hits and dig(reply, "message")):
                raise SourceError(f"{NAME} sent no list of stories: {str(reply)[:200]}. Check sources.hacker_news_url.")
            reached = start
            if hits and (len(hits) >= _MOST_HITS or total > len(hits)):
                times = [time for hit in hits if isinstance(time := dig(hit, "created_at_i"), int)]
                if not times or not start <= min(times) < end:
                    raise SourceError(f"{NAME} ignored the dates that were asked for. Check sources.hacker_news_url.")
                # The page may have cut its oldest second in two, so that second is left to the next one.
                reached = min(min(times) + 1, end - 1)
                hits = [hit for hit in hits if dig(hit, "created_at_i") != reached - 1]
            batch = news_batch(hacker_news_stories(hits), NAME, "hacker-news")
            yield replace(batch, watermarks=covered.add(_EPOCH + reached * _SECOND, _EPOCH + end * _SECOND))
            end = reached
