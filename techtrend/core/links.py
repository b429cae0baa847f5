"""Ready-made searches, for users who have no key to a patent service."""

from collections.abc import Iterable
from datetime import date
from urllib.parse import quote, urlencode


def lens_search_link(
    *, applicants: Iterable[str] = (), phrases: Iterable[str] = (), cpc: Iterable[str] = (), since: date | None = None
) -> str:
    """A search on lens.org for patents that match any of the applicants, phrases or CPC classes."""
    clauses = [f"applicant.name:{_quoted(name)}" for name in applicants]
    clauses += [f"{part}:{_quoted(phrase)}" for phrase in phrases for part in ("title", "abstract")]
    clauses += [f"class_cpc.symbol:{_cpc_pattern(symbol)}" for symbol in cpc]
    parameters = {"q": " OR ".join(clauses)}
    if since:
        parameters["publishedDate.from"] = since.isoformat()
    return f"https://www.lens.org/lens/search/patent/list?{urlencode(parameters, quote_via=quote)}"


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", " ").replace('"', " ").strip() + '"'


def _cpc_pattern(symbol: str) -> str:
    """A main group ends at its slash, or H02J7 would take in H02J70 too."""
    if "/" not in symbol and len(symbol) > len("H02J"):
        symbol += "/"
    return symbol.replace("/", "\\/") + "*"
