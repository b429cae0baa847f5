"""Feeds and Hacker News searches, as records with the columns of `news`."""

import io
import re
from collections.abc import Iterable
from typing import Any

from techtrend.core.errors import InputError
from techtrend.sources.files.documents import check_xml, decode, dig

# XML knows five entities. Those of HTML, such as &nbsp;, are escaped here and read with the rest of the text.
_CDATA_OR_BARE = re.compile(
    rb"(?s)<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?!(?:amp|lt|gt|quot|apos|#\d{1,7}|#x[0-9A-Fa-f]{1,6});)|<(?=[\s\d=$-])"
)
# An element of plain text or HTML, unless it has a CDATA section or a comment.
_TEXT_ELEMENT = re.compile(rb"<(title|description|summary)>((?:[^<]++|<(?!!|/?\1\b))*+)</\1>")


def feed_stories(content: bytes) -> list[dict[str, Any]]:
    """RSS or Atom. Dates and text are left as the feed has them, to be read as a table's cells are."""
    import feedparser

    content = _well_formed(content)
    check_xml(content)
    # As a stream: given bytes, feedparser would first try them as the name of a file. Markup is removed later.
    feed = feedparser.parse(io.BytesIO(content), sanitize_html=False, resolve_relative_uris=False)
    if not feed.entries and (feed.bozo or not feed.get("version")):
        raise InputError("It is not an RSS or Atom feed, or it was cut short. Download it again.")
    return [
        {
            "published_at": dict.get(entry, "published") or dict.get(entry, "updated") or dict.get(entry, "created"),
            "title": entry.get("title"),
            "url": entry.get("feedburner_origlink") or entry.get("link"),
            "summary": entry.get("summary"),
            "source": feed.feed.get("title"),
        }
        for entry in feed.entries
    ]


def _well_formed(content: bytes) -> bytes:
    """Escapes what a sloppy feed left bare. On meeting that, feedparser would turn R&D into R&D; and drop text."""
    if b"\0" in content[:8]:
        # UTF-16 or -32, which cannot be changed byte by byte.
        content = re.sub(r"^\s*<\?xml[^>]*>", "", decode(content)).encode()
    escapes = {b"&": b"&amp;", b"<": b"&lt;"}
    content = _CDATA_OR_BARE.sub(lambda found: escapes.get(found[0], found[0]), content.lstrip())
    # Whether Vec<T> or <b and c> is a tag is decided later, by the rule for a table's cells.
    return _TEXT_ELEMENT.sub(lambda found: b"<%b>%b</%b>" % (found[1], _escaped(found[2]), found[1]), content)


def _escaped(text: bytes) -> bytes:
    return text.replace(b"<", b"&lt;")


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
