"""Feeds, Hacker News and WordPress. Each holds `stories`: pairs of a UTC time and a title."""

import hashlib
import math
import re
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from html import escape

from tests.services.server import Fake, Response


class Outlet(Fake):
    def __init__(self, stories=()):
        super().__init__()
        self.stories = list(stories)

    def newest_first(self):
        return sorted(((time, number, title) for number, (time, title) in enumerate(self.stories)), reverse=True)


class Feed(Outlet):
    """RSS validates by ETag, and Atom by Last-Modified."""

    def __init__(self, stories=(), atom=False, size=50):
        super().__init__(stories)
        self.atom, self.size = atom, size

    def answer(self, request):
        items = [
            (time.replace(tzinfo=UTC), f"{self.url}/story/{number}", escape(title))
            for time, number, title in self.newest_first()[: self.size]
        ]
        if self.atom:
            entries = "".join(
                f'<entry><title>{title}</title><link href="{link}"/><updated>{time.isoformat()}</updated></entry>'
                for time, link, title in items
            )
            body = f'<feed xmlns="http://www.w3.org/2005/Atom"><title>Synthetic</title>{entries}</feed>'
            given, asked = "Last-Modified", "If-Modified-Since"
            validator = format_datetime(items[0][0], usegmt=True) if items else "Thu, 01 Jan 1970 00:00:00 GMT"
        else:
            entries = "".join(
                f"<item><title>{title}</title><link>{link}</link><pubDate>{format_datetime(time)}</pubDate></item>"
                for time, link, title in items
            )
            body = f'<rss version="2.0"><channel><title>Synthetic</title>{entries}</channel></rss>'
            given, asked, validator = "ETag", "If-None-Match", f'W/"{hashlib.sha256(body.encode()).hexdigest()}"'
        if request.headers.get(asked) == validator:
            return Response(status=304)
        return Response(f'<?xml version="1.0" encoding="utf-8"?>{body}'.encode(), headers={given: validator})


class HackerNews(Outlet):
    def answer(self, request):
        window = re.fullmatch(r"created_at_i>=(\d+),created_at_i<(\d+)", request.query["numericFilters"])
        if request.path != "/search_by_date" or request.query["tags"] != "story" or not window:
            return Response({"code": 400, "message": "invalid numeric attribute"}, 400)
        start, end = (datetime.fromtimestamp(int(edge), UTC).replace(tzinfo=None) for edge in window.groups())
        found = [story for story in self.newest_first() if start <= story[0] < end]
        size, page = int(request.query.get("hitsPerPage", 20)), int(request.query.get("page", 0))
        if page * size >= 1000:
            return Response({"hits": [], "nbHits": 0, "message": "you can only fetch the 1000 hits for this query"})
        hits = [
            {
                "objectID": str(number),
                "created_at": f"{time:%FT%T}Z",
                "created_at_i": int(time.replace(tzinfo=UTC).timestamp()),
                "title": title,
                "url": f"https://example.org/synthetic-link/{number}" if number % 5 else None,
            }
            for time, number, title in found[:1000][page * size :][:size]
        ]
        return Response({"hits": hits, "nbHits": len(found), "page": page, "hitsPerPage": size})


class WordPress(Outlet):
    zone = timedelta(hours=-8)
    tells_total = True

    def answer(self, request):
        size, page = int(request.query.get("per_page", 10)), int(request.query.get("page", 1))
        if request.path != "/wp-json/wp/v2/posts" or size > 100:
            return Response({"code": "rest_invalid_param", "message": "Invalid parameter(s)"}, 400)
        query = {"after": "0001-01-01", "before": "9999-01-01"} | request.query
        after, before = (datetime.fromisoformat(query[name]) for name in ("after", "before"))
        found = [story for story in self.newest_first() if after < story[0] + self.zone < before]
        if found and page > math.ceil(len(found) / size):
            return Response({"code": "rest_post_invalid_page_number", "message": "Too large."}, 400)
        posts = [
            {
                "id": number,
                "date": f"{time + self.zone:%FT%T}",
                "date_gmt": f"{time:%FT%T}",
                "link": f"{self.url}/story/{number}",
                "title": {"rendered": escape(title)},
                "excerpt": {"rendered": "<p>It&#8217;s synthetic.</p>\n"},
            }
            for time, number, title in found[(page - 1) * size :][:size]
        ]
        return Response(posts, headers={"X-WP-Total": len(found)} if self.tells_total else {})
