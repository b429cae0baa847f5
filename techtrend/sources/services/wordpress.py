"""The archive of an outlet that runs on WordPress."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import count
from typing import Any

from techtrend.core.batch import Batch
from techtrend.core.errors import SourceError
from techtrend.core.privacy import feed_name, outlet
from techtrend.sources.files.documents import dig
from techtrend.sources.files.kinds.news import news_batch
from techtrend.sources.http import Http, Reply
from techtrend.sources.marks import Covered, Span

GAP_SECONDS = 0.5
_PAGE = {"per_page": 100, "orderby": "date", "order": "desc", "_fields": "id,date,date_gmt,link,title,excerpt"}
_LATE = timedelta(hours=12)
# `after` and `before` are in the site's own time, whose zone it does not tell.
_ANY_ZONE = timedelta(hours=15)
_SECOND = timedelta(seconds=1)


def stories(http: Http, site: str, covered: Covered, wanted: Span) -> Iterator[Batch]:
    for start, end in covered.gaps(*wanted, late=_LATE):
        for posts, reached in _pages(http, site, start - _ANY_ZONE, end + _ANY_ZONE):
            found = [_story(post, outlet(site)) for post in posts if _is_near(post, start, end)]
            batch = news_batch(found, outlet(site), "wordpress", feed_name(site))
            yield replace(batch, watermarks=covered.add(max(reached, start), end))


def newest(http: Http, site: str) -> Batch:
    """One post, to see that the archive works."""
    query = _PAGE | {"per_page": 1}
    posts, _ = http.request("GET", f"{site}/wp-json/wp/v2/posts", params=query, accept=[400], parse=_read)
    return news_batch([_story(post, outlet(site)) for post in posts], outlet(site), "wordpress")


def _pages(http: Http, site: str, after: datetime, before: datetime) -> Iterator[tuple[list[Any], datetime]]:
    """Each page's new posts, and the UTC time back to which all have come.

    It moves `before` instead of counting pages, so that a new or deleted post shifts nothing and no page is deep.
    """
    seen: set[str] = set()
    pages = count(1)
    while True:
        query = _PAGE | {"after": f"{after:%FT%T}", "before": f"{before:%FT%T}", "page": next(pages)}
        posts, more = http.request("GET", f"{site}/wp-json/wp/v2/posts", params=query, accept=[400], parse=_read)
        new = [post for post in posts if str(dig(post, "id")) not in seen]
        seen.update(str(dig(post, "id")) for post in new)
        if not more:
            yield new, datetime.min
            return
        local, utc = _time(posts[-1], "date"), _time(posts[-1], "date_gmt")
        if local is None or utc is None or local > before:
            raise SourceError(f"{http.source} ignored the dates it was given. Remove it from sources.wordpress.")
        yield new, utc + _SECOND
        # Pages are counted only within one second, which an import can fill with hundreds of posts.
        if local + _SECOND < before:
            before, pages = local + _SECOND, count(1)


def _read(reply: Reply) -> tuple[list[Any], bool]:
    """The posts, and whether more may follow."""
    posts = Http.parse_json(reply)
    if dig(posts, "code") == "rest_post_invalid_page_number":
        return [], False
    if not isinstance(posts, list):
        raise SourceError(f"The site sent no list of posts: {reply.summary}. Check sources.wordpress.")
    total = reply.number("X-WP-Total")
    return posts, bool(posts) and (len(posts) == _PAGE["per_page"] if total is None else total > len(posts))


def _time(post: Any, field: str) -> datetime | None:
    with suppress(TypeError, ValueError):
        return datetime.fromisoformat(dig(post, field)).replace(tzinfo=None)
    return None


def _is_near(post: Any, start: datetime, end: datetime) -> bool:
    """An hour is added since, when clocks go back, the site's order is not that of UTC."""
    published = _time(post, "date_gmt")
    return published is None or start <= published < end + timedelta(hours=1)


def _story(post: Any, source: str) -> dict[str, Any]:
    return {
        "published_at": dig(post, "date_gmt"),
        "title": dig(post, "title", "rendered"),
        "url": dig(post, "link"),
        "summary": dig(post, "excerpt", "rendered"),
        "source": source,
    }
