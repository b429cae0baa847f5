"""OpenAlex's works and arXiv's records, fetched or saved, as records under our column names."""

from collections.abc import Iterable, Iterator
from typing import Any
from xml.etree.ElementTree import Element

from techtrend.sources.files.documents import dig

_RAW = "{http://arxiv.org/OAI/arXivRaw/}"


def openalex_papers(works: Iterable[Any]) -> Iterator[dict[str, Any]]:
    for work in works:
        bodies = [body for author in _list(work, "authorships") for body in _list(author, "institutions")]
        yield {
            "paper_id": dig(work, "id"),
            "title": dig(work, "title") or dig(work, "display_name"),
            "published": dig(work, "publication_date"),
            "year": dig(work, "publication_year"),
            "abstract": _abstract(dig(work, "abstract_inverted_index")),
            "venue": dig(work, "primary_location", "source", "display_name"),
            "affiliations": [dig(body, "display_name") for body in bodies],
            "company_affiliations": [dig(body, "display_name") for body in bodies if dig(body, "type") == "company"],
            "doi": dig(work, "doi"),
            "url": dig(work, "id"),
            "cited_by": dig(work, "cited_by_count"),
        }


def _abstract(index: Any) -> str | None:
    """OpenAlex gives each word with the places at which it stands."""
    if not isinstance(index, dict):
        return None
    placed = ((place, word) for word in index for place in _list(index, word) if isinstance(place, int))
    return " ".join(word for _, word in sorted(placed))


def arxiv_snapshot_papers(records: Iterable[Any]) -> Iterator[dict[str, Any]]:
    for record in records:
        fields = (dig(record, name) for name in ("id", "title", "abstract", "categories", "doi"))
        yield _arxiv_paper(*fields, submitted=dig(record, "versions", 0, "created"))


def arxiv_raw_papers(reply: Element) -> Iterator[dict[str, Any]]:
    """From a page of OAI-PMH in the format arXivRaw. A deleted record has no such element."""
    for record in reply.iter(f"{_RAW}arXivRaw"):
        fields = (record.findtext(_RAW + name) for name in ("id", "title", "abstract", "categories", "doi"))
        yield _arxiv_paper(*fields, submitted=record.findtext(f"{_RAW}version[@version='v1']/{_RAW}date"))


def _arxiv_paper(*fields: Any, submitted: Any) -> dict[str, Any]:
    """It is dated by its first version, which is when it became public."""
    number, title, abstract, categories, doi = fields
    return {
        "paper_id": number and f"arXiv:{number}",
        "title": title,
        "published": submitted,
        "date_precision": "day",
        "abstract": abstract,
        "venue": "arXiv",
        "categories": categories.split() if isinstance(categories, str) else categories,
        "doi": doi,
        "url": number and f"https://arxiv.org/abs/{number}",
    }


def _list(parent: Any, key: str) -> list[Any]:
    return found if isinstance(found := dig(parent, key), list) else []
