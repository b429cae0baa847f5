"""RSS and Atom feeds."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any
from urllib.parse import urlsplit

from techtrend.core.batch import Batch
from techtrend.sources.files.kinds.news import news_batch
from techtrend.sources.files.replies.news import feed_stories
from techtrend.sources.http import Http, Reply, Retry
from techtrend.sources.marks import Mark

_VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
_UNCHANGED = 304
_FEED_WORDS = re.compile(r"^(www|feeds?|rss)\.(?=.*\.)|/(feeds?|rss|atom|index|headlines)\b(?!-)|\.(xml|rss|atom)$")


def outlet(url: str) -> str:
    """A name that never changes, and that a site's feed shares with its archive but not with a section's feed."""
    parts = urlsplit(url)
    host, path = (_FEED_WORDS.sub("", part) for part in (parts.netloc.lower(), parts.path.rstrip("/")))
    return host + path + (f"?{parts.query}" if parts.query else "")


def stories(http: Http, url: str, mark: Mark) -> Iterator[Batch]:
    reply, found = http.request("GET", url, headers=json.loads(mark.value or "{}"), accept=[_UNCHANGED], parse=_read)
    if reply.status != _UNCHANGED:
        validators = {sent: reply.headers[given] for given, sent in _VALIDATORS.items() if given in reply.headers}
        site = "://".join(urlsplit(url)[:2])
        for story in found:
            story["source"] = outlet(url)
            if re.match("/[^/]", story["url"] or ""):
                story["url"] = site + story["url"]
        yield replace(news_batch(found, outlet(url), "feed", url), watermarks={mark.name: json.dumps(validators)})


def _read(reply: Reply) -> tuple[Reply, list[dict[str, Any]]]:
    if reply.status == _UNCHANGED:
        return reply, []
    # The parser would take the first half of a feed for the whole. Dropping zeros makes UTF-16 searchable.
    content = reply.content.replace(b"\0", b"")
    if not re.search(rb"</(\w+:)?(rss|feed|RDF)\s*>", content):
        raise Retry(f"it sent no complete feed: {reply.summary}")
    return reply, feed_stories(reply.content)
