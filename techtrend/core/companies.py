"""The companies that techtrend knows: the shipped list, which is model-compiled, and the user's watchlist."""

import csv
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from itertools import chain

from techtrend.core.settings import Settings
from techtrend.core.settings.watchlist import WatchlistEntry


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
    """A watchlist entry overrides the company that has its name, else its ticker, else its name as a former one."""
    companies = {company.name: company for company in shipped_companies()}
    for entry in settings.watchlist:
        known = _meant_by(entry, companies.values())
        companies.pop(known.name, None)
        if entry.ignore:
            continue
        given = entry.model_dump(include={"ticker", "aliases", "unless", "applicants", "ours"}, exclude_defaults=True)
        company = replace(known, **given, always=entry.always)
        if entry.name.casefold() not in map(str.casefold, (known.name, *known.aliases)):
            former = (known.name,)
            company = replace(
                company, name=entry.name, aliases=company.aliases + former, applicants=company.applicants + former
            )
        companies[company.name] = replace(company, ticker=company.ticker or None)
    return tuple(companies.values())


def _meant_by(entry: WatchlistEntry, companies: Collection[Company]) -> Company:
    name = entry.name.casefold()
    named = (company for company in companies if company.name.casefold() == name)
    listed = (company for company in companies if entry.ticker and company.ticker == entry.ticker)
    # A former name or a subsidiary is both an alias and an applicant; a product is not.
    parent = (c for c in companies if name in set(map(str.casefold, c.aliases)) & set(map(str.casefold, c.applicants)))
    return next(chain(named, listed, () if entry.ticker or entry.ignore else parent), Company(entry.name))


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
