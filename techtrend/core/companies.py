"""The companies that techtrend knows: the shipped list, which is model-compiled, and the user's watchlist."""

import csv
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files

from techtrend.core.settings import Settings


@dataclass(frozen=True)
class Company:
    name: str
    ticker: str | None = None
    country: str | None = None
    aliases: tuple[str, ...] = ()
    """Other names in headlines: native and former names, products and subsidiaries."""
    ambiguous: tuple[str, ...] = ()
    """Those of its names that are also ordinary words, and count only where the wording shows a company."""
    unless: tuple[str, ...] = ()
    """Phrases in which one of its names means something else."""
    applicants: tuple[str, ...] = ()
    """Names under which it and its subsidiaries file patents, besides its own, without legal forms."""
    ours: bool = False
    always: bool = False
    """On the watchlist, and so selected whether it bursts or not."""


def known_companies(settings: Settings) -> tuple[Company, ...]:
    """A watchlist entry overrides the company that has its name, or else its ticker."""
    companies = {company.name: company for company in shipped_companies()}
    for entry in settings.watchlist:
        same_ticker = (company for company in companies.values() if entry.ticker and company.ticker == entry.ticker)
        named = (company for company in companies.values() if company.name.casefold() == entry.name.casefold())
        known = next(named, None) or next(same_ticker, None) or Company(entry.name)
        companies.pop(known.name, None)
        if entry.ignore:
            continue
        given = entry.model_dump(include={"ticker", "aliases", "unless", "applicants", "ours"}, exclude_defaults=True)
        company = replace(known, **given, always=entry.always)
        if known.name.casefold() != entry.name.casefold():
            former = (known.name,)
            company = replace(
                company, name=entry.name, aliases=company.aliases + former, applicants=company.applicants + former
            )
        companies[company.name] = replace(company, ticker=company.ticker or None)
    return tuple(companies.values())


def find_company(companies: Iterable[Company], text: str) -> Company | None:
    """The company that a user means by a name, ticker, alias or applicant name, tried in that order, in any case."""
    companies, wanted = tuple(companies), text.strip().casefold()
    for names in zip(*(((c.name,), (c.ticker or c.name,), c.aliases, c.applicants) for c in companies), strict=True):
        for company, spellings in zip(companies, names, strict=True):
            if wanted in map(str.casefold, spellings):
                return company
    return None


@cache
def shipped_companies() -> tuple[Company, ...]:
    lines = files(__package__).joinpath("companies.csv").read_text(encoding="utf-8").splitlines()
    return tuple(
        Company(
            row["name"].removesuffix("?"),
            row["ticker"] or None,
            row["country"],
            aliases=_listed(row["aliases"].replace("?", "")),
            ambiguous=tuple(name[:-1] for name in (row["name"], *_listed(row["aliases"])) if name.endswith("?")),
            unless=_listed(row["unless"]),
            applicants=_listed(row["applicants"]),
        )
        for row in csv.DictReader((line for line in lines if not line.startswith("#")), restval="")
    )


def _listed(cell: str) -> tuple[str, ...]:
    return tuple(filter(None, cell.split("|")))
