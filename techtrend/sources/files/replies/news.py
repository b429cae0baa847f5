"""Feeds and Hacker News searches, as records with the columns of `news`."""

import io
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from techtrend.core.errors import InputError
from techtrend.sources.files.documents import check_xml, dig


def feed_stories(content: bytes) -> list[dict[str, Any]]:
    """RSS or Atom."""
    import feedparser

    check_xml(content)
    # As a stream: given bytes, feedparser would first try them as the name of a file. Markup is removed later.
    feed = feedparser.parse(io.BytesIO(content.lstrip()), sanitize_html=False, resolve_relative_uris=False)
    if not feed.entries and (feed.bozo or not feed.get("version")):
        raise InputError("It is not an RSS or Atom feed, or it was cut short. Download it again.")
    return [
        {
            "published_at": _published(entry),
            "title": entry.get("title"),
            "url": entry.get("feedburner_origlink") or entry.get("link"),
            "summary": entry.get("summary"),
            "source": feed.feed.get("title"),
        }
        for entry in feed.entries
    ]


def _published(entry: dict[str, Any]) -> datetime | str | None:
    field = "published" if "published" in entry else "updated"
    parsed = dict.get(entry, f"{field}_parsed")
    return datetime(*parsed[:6]) if parsed else dict.get(entry, field)


def hacker_news_stories(hits: Iterable[Any]) -> list[dict[str, Any]]:
    """The `hits` of an Algolia reply."""
    return [
        {
            "published_at": dig(hit, "created_at") or dig(hit, "created_at_i"),
            "title": dig(hit, "title"),
            "url": dig(hit, "url") or f"https://news.ycombinator.com/item?id={dig(hit, 'objectID')}",
            "source": "Hacker News",
        }
        for hit in hits
    ]
