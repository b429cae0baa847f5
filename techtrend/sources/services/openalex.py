"""OpenAlex's works, as a stratified random sample.

A field usually has more papers than a day's quota gives. The newest or the most relevant would show trends that are
not there, so each year is sampled at random, all at about one rate, and each row records how many it was drawn from.
"""

import json
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass, replace
from datetime import date, timedelta
from typing import Any

from techtrend.core.batch import Batch
from techtrend.core.errors import SourceError
from techtrend.core.run import utc_now
from techtrend.sources.files.documents import dig
from techtrend.sources.files.kinds.papers import paper_batch
from techtrend.sources.files.replies.papers import openalex_papers
from techtrend.sources.http import Http, Postponed, Reply, Unrecognised
from techtrend.sources.marks import Mark

NAME, KEY, LAYOUT = "OpenAlex", "OPENALEX_KEY", "openalex"
GAP_SECONDS = 0.1
LONG_SEARCH_GAP_SECONDS = 1.0
"""For a search with more than five operators."""
PAGE_SIZE = 100
_MOST_PAGES = 100
_CREDITS_PER_PAGE = 10
_LONGEST_SEARCH = 1200
"""Characters, so that the address stays within OpenAlex's 4,094 bytes."""
_NOTABLE_GROWTH = 1.1
_COLUMNS = "id,doi,title,publication_date,abstract_inverted_index,authorships,primary_location,cited_by_count"
_QUARTERS = (("01-01", "03-31"), ("04-01", "06-30"), ("07-01", "09-30"), ("10-01", "12-31"))
_MORE_QUOTA = f"The next fetch adds to the sample. A free key, as {KEY} in .env, gives ten times as much."


def judge(reply: Reply) -> None:
    """A spent quota comes as 429, like mere haste, and differs in its body."""
    if reply.status == 429 and dig(reply.json(), "creditsRemaining") is not None:
        raise _quota_spent()


def _quota_spent() -> Postponed:
    midnight = (utc_now() + timedelta(days=1)).replace(hour=0, minute=0, second=0, microsecond=0)
    return Postponed(f"{NAME}'s daily quota is spent until {midnight:%Y-%m-%d %H:%M} UTC. {_MORE_QUOTA}", midnight)


def all_of(terms: Sequence[str]) -> str:
    """Commas, bars and the like are OpenAlex's own syntax, and its index ignores them anyway."""
    plain = [" ".join(re.sub(r"[^\w-]+", " ", term).lower().split()) for term in terms]
    return joined("AND", [term if term.isalnum() else f'"{term}"' for term in plain if term])


def joined(operator: str, searches: Sequence[str]) -> str:
    parts = list(dict.fromkeys(filter(None, searches)))
    return f"({f' {operator} '.join(parts)})" if len(parts) > 1 else "".join(parts)


@dataclass
class _Draw:
    """How far one span of dates has been sampled."""

    pages: int = 0
    seed: int = 1
    found: int = 0
    """How many papers the span had when this seed was first used."""


class OpenAlex:
    def __init__(self, http: Http, url: str) -> None:
        self._http, self._url = http, url

    def few(self, search: str, since: date, count: int) -> Batch:
        """At random, to see what a search finds."""
        works = self._list("results", search, f"from_publication_date:{since}", sample=count, seed=1, per_page=count)
        return paper_batch(openalex_papers(works), NAME, LAYOUT, search)

    def sample(self, search: str, mark: Mark, years: range, *, most_now: int, most_ever: int) -> Iterator[Batch | None]:
        """Page by page, always for the span that is sampled most thinly, so that stopping early does no harm."""
        draws = {span: _Draw(*state) for span, state in json.loads(mark.value or "{}").items()}
        counts = self._counts(search, _spans(years, set(draws)))
        for span, count in counts.items():
            draw = draws.setdefault(span, _Draw(found=count))
            # Papers are indexed for years after their date. The old order has no pages left in which to find them.
            if draw.pages * PAGE_SIZE >= draw.found and count > _NOTABLE_GROWTH * draw.found:
                draws[span] = _Draw(0, draw.seed + 1, count)
        rate = min(most_ever / max(sum(counts.values()), 1), 1)
        wanted = {span: min(math.ceil(rate * count / PAGE_SIZE), _MOST_PAGES) for span, count in counts.items()}
        for _ in range(most_now // PAGE_SIZE):
            if not (due := [span for span in reversed(counts) if draws[span].pages < wanted[span]]):
                return
            span = min(due, key=lambda span: draws[span].pages / counts[span])
            draws[span].pages += 1
            page = {"page": draws[span].pages, "per_page": PAGE_SIZE, "seed": draws[span].seed}
            works = self._list("results", search, _between(span), sample=_MOST_PAGES * PAGE_SIZE, **page)
            drawn = {"sample": f"{mark.name} {span}", "sampled_from": counts[span]}
            batch = paper_batch((paper | drawn for paper in openalex_papers(works)), NAME, LAYOUT, search)
            yield replace(batch, watermarks={mark.name: json.dumps({s: astuple(draw) for s, draw in draws.items()})})
            yield None

    def _counts(self, search: str, spans: Sequence[str]) -> dict[str, int]:
        """Of the spans that have papers, oldest first. A sample's own count is only the size that was asked for."""
        whole = [span for span in spans if span[5:10] == "01-01" and span.endswith("12-31")]
        by_year = self._by_year(search, f"{whole[0][:10]}/{whole[-1][-10:]}") if whole else {}
        counts = {span: (by_year if span in whole else self._by_year(search, span)).get(span[:4], 0) for span in spans}
        return {span: count for span, count in counts.items() if count}

    def _by_year(self, search: str, span: str) -> dict[str, int]:
        groups = self._list("group_by", search, _between(span), group_by="publication_year")
        return {str(dig(group, "key")): count for group in groups if isinstance(count := dig(group, "count"), int)}

    def _list(self, part: str, search: str, dates: str, **query: Any) -> list[Any]:
        if len(search) > _LONGEST_SEARCH:
            raise SourceError(f"The search is too long for {NAME}. Give the field fewer subjects and keywords.")
        if self._http.quota_left == 0:
            raise _quota_spent()
        query["filter"] = f"title_and_abstract.search:{search},{dates},is_retracted:false,type:!dataset"
        query |= {"select": _COLUMNS} if part == "results" else {}
        reply, body = self._http.request(
            "GET", f"{self._url}/works", params=query, parse=lambda reply: (reply, Http.parse_json(reply))
        )
        if len(re.findall(" (?:AND|OR) ", search)) > 5:
            self._http.pause(LONG_SEARCH_GAP_SECONDS)
        if (credits := reply.number("X-RateLimit-Remaining")) is not None:
            self._http.quota_left = credits // _CREDITS_PER_PAGE
        if not isinstance(found := dig(body, part), list):
            raise Unrecognised(f"{NAME} sent no list of works: {reply.summary}. Check sources.openalex_url.")
        return found


def _spans(years: range, begun: set[str]) -> list[str]:
    """Each as FIRST/LAST. A running year is sampled by its closed quarters, and stays so: a sample of the year so far
    would later lack the months that followed."""
    today, spans = f"{utc_now():%Y-%m-%d}", []
    for year in years:
        quarters = [f"{year}-{first}/{year}-{last}" for first, last in _QUARTERS]
        by_quarter = str(year) == today[:4] or not begun.isdisjoint(quarters)
        spans += quarters if by_quarter else [f"{year}-01-01/{year}-12-31"]
    return [span for span in spans if span[-10:] < today]


def _between(span: str) -> str:
    first, last = span.split("/")
    return f"from_publication_date:{first},to_publication_date:{last}"
