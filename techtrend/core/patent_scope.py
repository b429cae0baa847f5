"""The name under which a trends run's results are kept. Each scope has its own lasting ids."""

from collections.abc import Sequence
from datetime import date

from techtrend.core.companies import find_company, shipped_companies
from techtrend.core.errors import InputError


def patent_scope(companies: Sequence[str], everyone: bool, since: date | None = None) -> str | None:
    """None for the default scope. The same companies give the same name, in any order and by any of their names."""
    if companies and everyone:
        raise InputError("--all takes in every company. Give either it or --company.")
    if not all(name.strip() for name in companies):
        raise InputError("--company needs a name.")
    names = {found.name if (found := find_company(shipped_companies(), name)) else name.strip() for name in companies}
    whose = "all" if everyone else ", ".join(sorted(names))
    return f"{whose} since {since}".strip() if since else whose or None
