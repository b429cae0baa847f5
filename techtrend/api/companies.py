"""Listing, adding and reviewing companies."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, Unpack

import pandas as pd

from techtrend.core.companies import find_company, known_companies
from techtrend.core.errors import InputError
from techtrend.core.home import Home
from techtrend.core.settings import Settings, load_settings
from techtrend.core.settings.file import checked, editing_settings, follow_company
from techtrend.sources.files.watchlist import read_watchlist
from techtrend.tasks.lookup.companies import Match, Review, match_companies, review_names
from techtrend.tasks.runtime.context import RunOptions, reading


def companies(*, home: str | Path | None = None) -> pd.DataFrame:
    """Every company that is known: the watchlist first (`always`), then the shipped, model-compiled list."""
    known = pd.DataFrame(map(asdict, known_companies(load_settings(Home.locate(home)))))
    return known.sort_values("always", ascending=False, kind="stable", ignore_index=True)


def add_company(
    name: str,
    *,
    ticker: str | None = None,
    aliases: Sequence[str] = (),
    applicants: Sequence[str] = (),
    ours: bool | None = None,
    dry_run: bool = False,
    home: str | Path | None = None,
) -> Match:
    """Put a company on the watchlist, or add to its entry, and show what it matches in the loaded data."""
    entry = {"name": name, "ticker": ticker, "aliases": aliases, "applicants": applicants, "ours": ours}
    return _add([entry], Home.locate(home), dry_run)[0]


def import_companies(path: str | Path, *, dry_run: bool = False, home: str | Path | None = None) -> list[Match]:
    """As `add_company`, for each row of a table with a column name and perhaps ticker, aliases, applicants and ours."""
    return _add(read_watchlist(Path(path).expanduser()), Home.locate(home), dry_run)


def review_companies(**options: Unpack[RunOptions]) -> Review:
    """Frequent applicants and bursting names that match no known company."""
    return review_names(reading(**options))


def _add(entries: Sequence[Mapping[str, Any]], home: Home, dry_run: bool) -> list[Match]:
    names = []
    with editing_settings(home, save=not dry_run) as document:
        for entry in entries:
            names.append(follow_company(document, _completed(entry, checked(document))))
    settings = checked(document)
    added = {company.name: company for company in known_companies(settings)}
    context = replace(reading(home=home.root, even_if_empty=True), settings=settings)
    return match_companies(context, [added[name] for name in dict.fromkeys(names)])


def _completed(entry: Mapping[str, Any], settings: Settings) -> dict[str, Any]:
    """A watchlist key replaces the known one, so new names are added to those that are known already."""
    name = " ".join(entry["name"].split())
    if not name:
        raise InputError("A company's name is empty. Give a name or a ticker, such as Nvidia or NVDA.")
    companies = known_companies(settings)
    known = find_company(companies, name) or find_company(companies, entry.get("ticker") or name)
    keys = {key: entry[key] for key in ("ticker", "ours") if entry.get(key) is not None}
    for key in ("aliases", "applicants"):
        if len(entry.get(key, ())):
            keys[key] = list(dict.fromkeys([*getattr(known, key, ()), *map(str, entry[key])]))
    return {"name": known.name if known else name} | keys
