"""RSS and Atom feeds."""

import hashlib
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any
from urllib.parse import urlsplit

import pandas as pd

from techtrend.core.batch import Batch
from techtrend.core.privacy import feed_name, outlet, tokens_in
from techtrend.sources.files.kinds.news import news_batch
from techtrend.sources.files.replies.news import feed_stories
from techtrend.sources.http import Http, Reply, WrongShape
from techtrend.sources.marks import Mark

SHORTEST_INTERVAL, LONGEST_INTERVAL = timedelta(minutes=5), timedelta(hours=1)
_FIRST_INTERVAL = timedelta(minutes=15)
_VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
_UNCHANGED = 304


@dataclass(frozen=True)
class Contents:
    """What a feed held when it last changed. It is kept as a watermark."""

    read_at: datetime = datetime.min
    interval: timedelta = _FIRST_INTERVAL
    """How long it may go unread."""
    items: frozenset[str] = frozenset()
    """A hash of each, so that a feed that is read all day stores each story once."""

    @classmethod
    def of(cls, mark: Mark) -> Contents:
        if not mark.value:
            return cls()
        read_at, seconds, items = json.loads(mark.value)
        return cls(datetime.fromisoformat(read_at), timedelta(seconds=seconds), frozenset(items))

    def as_text(self) -> str:
        return json.dumps([self.read_at.isoformat(), self.interval.total_seconds(), sorted(self.items)])


def stories(http: Http, url: str, validators: Mark, contents: Mark, now: datetime) -> Iterator[Batch]:
    headers = json.loads(validators.value or "{}")
    reply, found = http.request("GET", url, headers=headers, accept=[_UNCHANGED], parse=_read)
    if reply.status == _UNCHANGED:
        return
    found = [_public(story, url) for story in found]
    hashes = [hashlib.sha256(repr(story).encode()).hexdigest()[:12] for story in found]
    before, whole = Contents.of(contents), _batch(found, url)
    interval = reading_interval(whole.rows["published_at"])
    if before.items:
        # It slows down by steps, so that one lull does not leave it unready for the next rush.
        interval = min(interval, 2 * before.interval)
    watermarks = {
        validators.name: json.dumps(
            {sent: reply.headers[got] for got, sent in _VALIDATORS.items() if got in reply.headers}
        ),
        contents.name: Contents(now, interval, frozenset(hashes)).as_text(),
    }
    new = [story for story, item in zip(found, hashes, strict=True) if item not in before.items]
    yield replace(whole if len(new) == len(found) else _batch(new, url), watermarks=watermarks)


def reading_interval(published: pd.Series) -> timedelta:
    """Half of the shortest time in which the feed replaced half of its items.

    So it may turn over four times as fast as that before a story is lost, and an old pinned item misleads nothing.
    """
    if len(published) < 2:
        return LONGEST_INTERVAL
    shortest: timedelta = published.sort_values().diff(len(published) // 2).min().to_pytimedelta()
    return min(max(shortest / 2, SHORTEST_INTERVAL), LONGEST_INTERVAL)


def _batch(found: list[dict[str, Any]], url: str) -> Batch:
    return news_batch(found, outlet(url), "feed", feed_name(url))


def _public(story: dict[str, Any], feed_url: str) -> dict[str, Any]:
    """Without the feed's password. A link that needs it in its path, or under another name, is dropped."""
    story = story | {"source": outlet(feed_url), "url": _link(story["url"], feed_url)}
    for token in tokens_in(feed_url):
        if token in (story["url"] or ""):
            story["url"] = None
        story |= {name: story[name].replace(token, "…") for name in ("title", "summary") if story[name]}
    return story


def _link(link: str | None, feed_url: str) -> str | None:
    """Made absolute, and without the parts of the feed's own query, which may hold its password."""
    feed = urlsplit(feed_url)
    if link and re.match("/[^/]", link):
        link = f"{feed.scheme}://{feed.netloc}{link}"
    if link and feed.query and (parts := re.fullmatch(r"([^?#]*)\?([^#]*)(.*)", link)):
        own = "&".join(pair for pair in parts[2].split("&") if pair not in feed.query.split("&"))
        link = parts[1] + (own and f"?{own}") + parts[3]
    return link


def _read(reply: Reply) -> tuple[Reply, list[dict[str, Any]]]:
    if reply.status == _UNCHANGED:
        return reply, []
    # The parser would take the first half of a feed for the whole. Dropping zeros makes UTF-16 searchable.
    content = reply.content.replace(b"\0", b"")
    if not re.search(rb"</(\w+:)?(rss|feed|RDF)\s*>", content):
        raise WrongShape(f"it sent no complete feed: {reply.summary}")
    return reply, feed_stories(reply.content)
