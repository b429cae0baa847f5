"""The recent search of the X API, which charges for every post read."""

import calendar
import re
import time
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from techtrend.core.batch import Batch
from techtrend.core.errors import SourceError
from techtrend.sources.files.documents import dig
from techtrend.sources.files.kinds.tweets import tweet_batch
from techtrend.sources.http import Http, Refused, Reply, Retry, Unavailable
from techtrend.sources.marks import Mark

NAME = "X"
FEWEST_POSTS = 10
"""That one request may ask for."""

_MOST_POSTS = 100
_FIELDS_PARAMETERS = ("tweet.fields", "post.fields")
"""X's guides use the first name, and its specification the second."""
_ID_EPOCH = datetime(2010, 11, 4, 1, 42, 54, 657_000)
_REACH = timedelta(days=7) - timedelta(hours=1)
# X refuses an end time in the last ten seconds.
_SETTLING = timedelta(minutes=1)


def is_cashtag(ticker: str) -> bool:
    return bool(re.fullmatch(r"[A-Z]{1,6}", ticker))


def judge(reply: Reply) -> None:
    if reply.status == 402 or (reply.status == 429 and b"usage" in reply.content[:4000].lower()):
        raise Refused(f"X says that the account's credit or usage cap is spent: {reply.summary}. Top it up, or wait.")
    if reply.status == 429 and (reset := reply.number("x-rate-limit-reset")):
        raise Retry("its rate limit is reached", reset - time.time())


class Allowance:
    """The posts that may still be read. A month's are released day by day, so that one night cannot take them all."""

    def __init__(self, monthly_posts: int, now: datetime, read: Mark) -> None:
        """`read` counts the posts paid for in this month."""
        self._name, self._read, self._monthly = read.name, int(read.value or 0), monthly_posts
        self._released = monthly_posts * now.day // calendar.monthrange(now.year, now.month)[1]

    @property
    def left_today(self) -> int:
        return max(0, self._released - self._read)

    @property
    def left_this_month(self) -> int:
        return max(0, self._monthly - self._read)

    def charge(self, posts: int) -> dict[str, str]:
        """The watermarks that record it."""
        self._read += posts
        return {self._name: str(self._read)}


def search(
    http: Http, url: str, ticker: str, mark: Mark, now: datetime, allowance: Allowance, sharing: int
) -> Iterator[Batch]:
    """The newest posts since the last fetch, up to an equal part of the allowance among `sharing` tickers."""
    query, end = f"${ticker} lang:en -is:retweet", now - _SETTLING
    start = max(now - _REACH, datetime.fromisoformat(mark.value) if mark.value else datetime.min)
    left = min(allowance.left_today, max(FEWEST_POSTS, allowance.left_today // sharing))
    asked = {"query": query, "start_time": _stamp(start), "end_time": _stamp(end)}
    nothing, token = tweet_batch([], NAME, query), None
    while left >= FEWEST_POSTS and _stamp(start) < _stamp(end):
        page = min(left, _MOST_POSTS)
        # Charged before it is asked for: a reply that is lost, or a process that is killed, may still be billed.
        yield replace(nothing, watermarks=allowance.charge(page))
        try:
            reply = _ask(http, url, asked | {"max_results": page, "next_token": token})
        except Refused as refusal:
            if refusal.until or not isinstance(refusal, Unavailable):
                yield replace(nothing, watermarks=allowance.charge(-page))
            raise
        posts = _posts(reply)
        rows = [{"ticker": ticker, "created_at": _posted(post), "text": dig(post, "text")} for post in posts]
        moved = allowance.charge(len(posts) - page) | {mark.name: end.isoformat()}
        http.quota_left = allowance.left_this_month
        yield replace(tweet_batch(rows, NAME, query), watermarks=moved)
        left, token = left - len(posts), dig(reply, "meta", "next_token")
        if not (posts and token):
            return


def count_posts(http: Http, url: str) -> int:
    """The cheapest question that needs the token: it is charged as one post."""
    reply = http.get_json(f"{url}/2/tweets/counts/recent", params={"query": "$AAPL", "granularity": "day"})
    if not isinstance(counts := dig(reply, "data"), list):
        raise SourceError(f"X sent no counts: {str(reply)[:200]}. Check sentiment.x_url.")
    return len(counts)


def _ask(http: Http, url: str, query: dict[str, Any]) -> Any:
    for parameter in _FIELDS_PARAMETERS:
        options: dict[str, Any] = {"params": query | {parameter: "created_at"}, "accept": [400]}
        reply, document = http.request(
            "GET", f"{url}/2/tweets/search/recent", parse=lambda reply: (reply, Http.parse_json(reply)), **options
        )
        if reply.status != 400:
            return document
        if parameter.encode() not in reply.content:
            break
    raise Refused(f"X does not accept the search: {reply.summary}. Check sentiment.x_url, or update techtrend.")


def _posted(post: Any) -> Any:
    """Where X leaves the time out, it is in the id, whose upper bits count milliseconds."""
    number = str(dig(post, "id"))
    if dig(post, "created_at") or not re.fullmatch(r"[0-9]{16,19}", number):
        return dig(post, "created_at")
    return _stamp(_ID_EPOCH + timedelta(milliseconds=int(number) >> 22))


def _posts(reply: Any) -> list[Any]:
    if isinstance(posts := dig(reply, "data"), list):
        return posts
    if dig(reply, "meta", "result_count") != 0:
        raise SourceError(f"X sent no posts: {str(dig(reply, 'errors', 0, 'detail') or reply)[:200]}. Try again later.")
    return []


def _stamp(moment: datetime) -> str:
    return f"{moment:%Y-%m-%dT%H:%M:%S}Z"
