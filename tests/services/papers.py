"""OpenAlex's works and arXiv's OAI-PMH."""

import re
from collections import Counter
from dataclasses import dataclass
from datetime import date
from email.utils import format_datetime
from functools import cached_property
from random import Random
from xml.sax.saxutils import escape

import pandas as pd

from tests.services.server import Fake, Response


def stems(text):
    words = [re.sub(r"(ies|y|s)$", "", word) for word in re.findall(r"[^\W_]+", text.lower())]
    return f" {' '.join(words)} "


@dataclass
class Paper:
    number: int
    day: date
    """1 January if only the year is known."""
    title: str
    abstract: str = ""
    affiliations: tuple = ()
    changed: date | None = None

    @cached_property
    def words(self):
        return stems(f"{self.title} {self.abstract}")

    def as_work(self):
        index = {}
        for place, word in enumerate(self.abstract.split()):
            index.setdefault(word, []).append(place)
        # OpenAlex ends a company's name with its country.
        bodies = [{"display_name": n, "type": "company" if n.endswith(")") else "education"} for n in self.affiliations]
        return {
            "id": f"https://openalex.org/W{self.number}",
            "doi": f"https://doi.org/10.5555/{self.number}",
            "title": self.title,
            "publication_date": str(self.day),
            "abstract_inverted_index": index or None,
            "authorships": [{"author": {"display_name": "Ann Lee"}, "institutions": [body]} for body in bodies],
            "primary_location": {"source": None},
            "cited_by_count": 3,
        }


def matches(search, words):
    """AND, OR and brackets, over stemmed words and quoted phrases."""
    stack = [[]]
    for token in re.findall(r'"[^"]*"|[()]|[^\s()]+', f"({search})"):
        if token == "(":
            stack.append([])
        elif token == ")":
            parts = stack.pop()
            assert len(set(parts[1::2])) < 2, "operators are mixed without brackets"
            stack[-1].append((all if "AND" in parts[1::2] else any)(parts[::2]))
        else:
            stack[-1].append(token if token in ("AND", "OR") else stems(token) in words)
    return stack[0][0]


class OpenAlex(Fake):
    """With the quota and prices for a caller who has no key."""

    key = "openalex-key-0123456789"

    def __init__(self):
        super().__init__()
        self.papers, self.credits = [], 1000
        self.all_match = False
        """For a journal's or a conference's history, which stands for all that a search finds."""

    def answer(self, request):
        query = request.query
        if request.headers.get("Authorization", f"Bearer {self.key}") != f"Bearer {self.key}":
            return Response({"error": "Invalid or missing API key", "message": "API key not found"}, 401)
        cost = 1 if "group_by" in query else 10
        if cost > self.credits:
            body = {"error": "Rate limit exceeded", "creditsRemaining": self.credits}
            return Response(body, 429, {"Retry-After": 40_000})
        self.credits -= cost
        filters = dict(part.split(":", 1) for part in query["filter"].split(","))
        first, last = filters["from_publication_date"], filters.get("to_publication_date", "9999")
        found = [paper for paper in self.papers if first <= str(paper.day) <= last]
        found = [p for p in found if self.all_match or matches(filters["title_and_abstract.search"], p.words)]
        body = {"meta": {"count": len(found)}, "results": [], "group_by": []}
        if "group_by" in query:
            years = Counter(str(paper.day.year) for paper in found).most_common()
            body["group_by"] = [{"key": year, "key_display_name": year, "count": count} for year, count in years]
        else:
            size, page = int(query["per_page"]), int(query.get("page", 1))
            if size > 100 or size * page > 10_000 or int(query["sample"]) > 10_000:
                return Response({"error": "Pagination error.", "message": "Maximum results size exceeded."}, 400)
            found = sorted(found, key=lambda paper: Random(f"{query['seed']} {paper.number}").random())
            body["meta"]["count"] = len(found := found[: int(query["sample"])])
            body["results"] = [paper.as_work() for paper in found[size * (page - 1) : size * page]]
        return Response(body, headers={"X-RateLimit-Remaining": self.credits})


class Arxiv(Fake):
    """Of the category cs.LG."""

    page_size = 3

    def __init__(self):
        super().__init__()
        self.papers = []

    def answer(self, request):
        query = request.query
        if "resumptionToken" in query:
            assert set(query) == {"verb", "resumptionToken"}
            first, last, start = query["resumptionToken"].split()
        elif (query["set"], query["metadataPrefix"]) == ("cs:cs:LG", "arXivRaw"):
            first, last, start = query["from"], query["until"], 0
        else:
            return self._reply('<error code="badArgument">Set does not exist</error>')
        found = [paper for paper in self.papers if first <= str(paper.changed or paper.day) <= last]
        if not found:
            return self._reply('<error code="noRecordsMatch"/>')
        end = int(start) + self.page_size
        token = f"{first} {last} {end}" if end < len(found) else ""
        records = "".join(map(self._record, found[int(start) : end]))
        return self._reply(f"<ListRecords>{records}<resumptionToken>{token}</resumptionToken></ListRecords>")

    @staticmethod
    def _record(paper):
        days = (format_datetime(pd.Timestamp(day, tz="UTC")) for day in (paper.day, paper.changed) if day)
        versions = "".join(f'<version version="v{n}"><date>{day}</date></version>' for n, day in enumerate(days, 1))
        return (
            f'<record><metadata><arXivRaw xmlns="http://arxiv.org/OAI/arXivRaw/"><id>2000.{paper.number:05}</id>'
            f"{versions}<title>{escape(paper.title)}</title><authors>Ann Lee</authors>"
            f"<categories>cs.LG stat.ML</categories><abstract>{escape(paper.abstract)}</abstract>"
            "</arXivRaw></metadata></record>"
        )

    @staticmethod
    def _reply(content):
        return Response(f'<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/">{content}</OAI-PMH>'.encode())
