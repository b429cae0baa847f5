"""Checking the names given to `run --company`, since a misspelt one would give an empty ranking and no reason."""

from collections.abc import Collection
from difflib import get_close_matches

from techtrend.core.companies import find_company, known_companies
from techtrend.core.documents import DOCUMENT_KINDS
from techtrend.core.notice import Notice
from techtrend.core.settings import load_settings
from techtrend.storage.inputs import has_documents
from techtrend.tasks.documents.selection import Selection, select_documents
from techtrend.tasks.runtime.context import Context

_SIMILAR_ENOUGH = 0.8


def check_added_companies(context: Context) -> None:
    """Call it after the fetches, which may bring the documents of a company that was unknown until then."""
    with context.step("companies") as step:
        # Not the run's own settings, whose watchlist has the added names.
        known = known_companies(load_settings(context.home))
        unknown = [name for name in context.run.scope.added_companies if not find_company(known, name)]
        filers = _filers(context, unknown) if unknown else set()
        spellings = {filer.casefold(): filer for filer in sorted(filers)}
        spellings |= {name.casefold(): c.name for c in known for name in (*c.aliases, *c.applicants, c.name)}
        step.notices += [_matches_nothing(name, spellings) for name in unknown if name not in filers]


def _filers(context: Context, names: Collection[str]) -> set[str]:
    """Of every loaded document. One that bears one of the names is listed under that name."""
    kinds = (kind for kind in DOCUMENT_KINDS.values() if has_documents(context.warehouse, kind, context.run.as_of))
    found = (select_documents(context, Selection(tuple(names), kind=kind))["companies"] for kind in kinds)
    return {filer for column in found for filers in column for filer in filers}


def _matches_nothing(name: str, spellings: dict[str, str]) -> Notice:
    close = get_close_matches(name.casefold(), spellings, cutoff=_SIMILAR_ENOUGH)
    meant = " or ".join(dict.fromkeys(spellings[spelling] for spelling in close))
    advice = f"; did you mean {meant}?" if meant else ". Check the spelling, or load its patents."
    return Notice("error", name, f"'{name}' matches nothing{advice} It is no known company, and no loaded filer.")
