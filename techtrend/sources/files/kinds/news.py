"""Stories: plain tables, saved feeds, and saved searches of Hacker News."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from techtrend.core.batch import Batch
from techtrend.core.tables.inputs import NEWS
from techtrend.sources.files.documents import dig
from techtrend.sources.files.layout import Layout
from techtrend.sources.files.replies.news import feed_stories, hacker_news_stories
from techtrend.sources.files.rows import check_rows
from techtrend.sources.files.sheet import Hints, Kind
from techtrend.sources.files.source import Source

PLAIN = Layout(
    "table",
    NEWS,
    {
        "published_at": (
            *("published", "publication date", "published date", "publish date", "date published", "pubDate"),
            *("webPublicationDate", "time published", "published time", "published on", "created at", "seendate"),
            *("datetime", "timestamp", "date", "posted", "time"),
        ),
        "title": ("headline", "headlines", "headline text", "article title", "story title", "news title", "webTitle"),
        "url": ("link", "web url", "article url", "story url"),
        "summary": ("description", "short description", "snippet", "abstract", "excerpt"),
        "source": ("outlet", "publisher", "source name", "publication", "domain", "site"),
    },
)
# These have titles and dates too.
_PATENT_EXPORTS = [
    Layout("table", NEWS, needs=(), marks=(mark,), refusal="It holds patents or papers, not news. Check the kind.")
    for mark in ("Lens ID", "patent_id", "result link", "Earliest priority")
]


def news_batch(
    stories: pd.DataFrame | Sequence[Mapping[str, Any]], origin: str, layout: str, query: str | None = None
) -> Batch:
    return check_rows(KIND, Layout(layout, NEWS), stories, origin, query=query)


def _feed(source: Source, hints: Hints) -> list[Batch] | None:
    opening = source.opening
    if opening.startswith("<") and any(root in opening for root in ("<rss", "<feed", "<rdf:RDF")):
        return [check_rows(KIND, Layout("feed", NEWS), feed_stories(source.read()), source.origin, hints=hints)]
    return None


def _hacker_news(source: Source, hints: Hints) -> list[Batch] | None:
    if isinstance(hits := dig(source.json, "hits"), list):
        return [news_batch(hacker_news_stories(hits), source.origin, "hacker-news", source.json.get("query") or None)]
    return None


KIND = Kind([*_PATENT_EXPORTS, PLAIN], formats=[_feed, _hacker_news])
