"""Lens's patent records, from its API or a JSON Lines export, with the columns of `patents`."""

from collections.abc import Iterable
from typing import Any

from techtrend.sources.files.documents import dig


def lens_patents(records: Iterable[Any]) -> list[dict[str, Any]]:
    return [_patent(record) for record in records]


def _patent(record: Any) -> dict[str, Any]:
    biblio, lens_id = dig(record, "biblio"), dig(record, "lens_id")
    claims = _each(dig(biblio, "priority_claims", "claims"))
    claimed = [day for day in _each(claims, "date") if isinstance(day, str)]
    family = dig(record, "families", "simple_family")
    return {
        "patent_id": _number(record),
        "lens_id": lens_id,
        "family_members": _each(dig(family, "members"), "lens_id"),
        "family_size": dig(family, "size"),
        "family_countries": _each(dig(family, "members"), "document_id", "jurisdiction"),
        "cited_by": dig(biblio, "cited_by", "patent_count"),
        "legal_status": dig(record, "legal_status", "patent_status"),
        "inventors": _each(dig(biblio, "parties", "inventors"), "extracted_name", "value"),
        "priority_claims": [f"{dig(claim, 'jurisdiction') or ''} {dig(claim, 'date') or ''}" for claim in claims],
        "title": _english(dig(biblio, "invention_title")),
        "abstract": _english(dig(record, "abstract")),
        "priority_date": dig(biblio, "priority_claims", "earliest_claim", "date") or min(claimed, default=None),
        "filing_date": dig(biblio, "application_reference", "date"),
        "publication_date": dig(record, "date_published"),
        "applicants": _each(dig(biblio, "parties", "applicants"), "extracted_name", "value"),
        "owners": _each(dig(biblio, "parties", "owners_all"), "extracted_name", "value"),
        "cpc": _each(dig(biblio, "classifications_cpc", "classifications"), "symbol"),
        "priority_numbers": [_number(claim) for claim in claims],
        "document_type": dig(record, "publication_type"),
        "url": f"https://lens.org/{lens_id}" if lens_id else None,
    }


def _each(items: Any, *path: str) -> list[Any]:
    return [value for item in items if (value := dig(item, *path))] if isinstance(items, list) else []


def _number(document: Any) -> str | None:
    country, number, kind = (dig(document, key) for key in ("jurisdiction", "doc_number", "kind"))
    return f"{country} {number} {kind or ''}" if country and number else None


def _english(versions: Any) -> Any:
    """The English text where there is one, else the first."""
    english = [version for version in _each(versions) if str(dig(version, "lang")).lower() == "en"]
    return dig(_each(english, "text") or _each(versions, "text"), 0)
