"""Ready-made searches, for users who have no key to a patent service."""

from collections.abc import Iterable, Sequence
from datetime import date
from urllib.parse import quote, urlencode

from techtrend.core.cpc import main_group, subgroup_range


def lens_search_link(
    *,
    applicants: Iterable[str] = (),
    phrases: Iterable[str] = (),
    groups: Sequence[Sequence[str]] = (),
    cpc: Iterable[str] = (),
    since: date | None = None,
) -> str:
    """A search on lens.org for any of the applicants, phrases or CPC classes, or for one phrase of every group."""
    clauses = [f"applicant.name:{_quoted(name)}" for name in applicants]
    clauses += [_in_text([phrase]) for phrase in phrases]
    clauses += map(cpc_clause, cpc)
    if groups:
        clauses.append(f"({' AND '.join(map(_in_text, groups))})")
    parameters = {"q": " OR ".join(clauses)}
    if since:
        parameters["publishedDate.from"] = since.isoformat()
    return f"https://www.lens.org/lens/search/patent/list?{urlencode(parameters, quote_via=quote)}"


def _in_text(phrases: Sequence[str]) -> str:
    any_of = " OR ".join(map(_quoted, phrases))
    return f"(title:({any_of}) OR abstract:({any_of}))"


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", " ").replace('"', " ").strip() + '"'


def cpc_clause(symbol: str) -> str:
    """Lens knows no tree, so a range of subgroups is searched as its main group. Matching narrows it later."""
    # A main group ends at its slash, or H02J7 would take in H02J70 too.
    if len(symbol) > len("H02J"):
        first, last = subgroup_range(symbol)
        symbol = f"{main_group(symbol)}\\/{first if first == last else ''}"
    return f"class_cpc.symbol:{symbol}*"
