"""What a run covers. Each scope has results, and lasting trend ids, of its own."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from datetime import date

from techtrend.core.documents import DOCUMENT_KINDS
from techtrend.core.errors import InputError


@dataclass(frozen=True)
class Scope:
    """With nothing set, it is the default scope: the companies that the news selected, and the watchlist.

    Each attribute is stored in the column of `runs` that has its name.
    """

    field: str | None = None
    companies: tuple[str, ...] = ()
    """Only these companies' documents or, in a backtest of prices, these shares."""
    everyone: bool = False
    since: date | None = None
    """Only documents published from this day on."""
    added_companies: tuple[str, ...] = ()
    """Followed in this run alone, besides the watchlist."""
    data_set: str | None = None
    """Only this set of posts."""
    document_kind: str | None = None
    """The kind of document that was asked for. None leaves the choice to the run."""

    @property
    def standing(self) -> Scope:
        """The scope that the schedules keep fresh: the same field, or the default, with nothing else set."""
        return Scope(self.field)

    @property
    def is_standing(self) -> bool:
        return self == self.standing

    @property
    def label(self) -> str:
        """For people, file names and the views' `scope` column. Two scopes can share one, so nothing parses it."""
        parts = [
            self.field,
            "all" if self.everyone else ", ".join(self.companies),
            self.since and f"since {self.since}",
            self.added_companies and f"plus {', '.join(self.added_companies)}",
            self.data_set,
            self.document_kind,
        ]
        return " ".join(str(part) for part in parts if part) or "default"


SCOPE_COLUMNS = tuple(attribute.name for attribute in fields(Scope))


def document_scope(
    companies: Sequence[str] | str, everyone: bool, since: date | None = None, documents: str | None = None
) -> Scope:
    """The same companies give the same scope, in any order and by any of their names."""
    # Imported here, since `status` needs this module and must start quickly.
    from techtrend.core.companies import find_company, shipped_companies

    companies = [companies] if isinstance(companies, str) else companies
    if companies and everyone:
        raise InputError("--all takes in every company. Give either it or --company.")
    if not all(name.strip() for name in companies):
        raise InputError("--company needs a name.")
    if documents not in (None, *DOCUMENT_KINDS):
        raise InputError(f"There are no documents of the kind '{documents}'. Choose {' or '.join(DOCUMENT_KINDS)}.")
    names = {found.name if (found := find_company(shipped_companies(), name)) else name.strip() for name in companies}
    return Scope(companies=tuple(sorted(names)), everyone=everyone, since=since, document_kind=documents)
