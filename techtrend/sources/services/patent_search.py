"""Going through a patent search by publication date, newest first, at either service."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Any, NamedTuple, Protocol

import pandas as pd

from techtrend.core.batch import Batch
from techtrend.core.tables.inputs import PATENTS
from techtrend.sources.files.kinds.patents import patent_batch
from techtrend.sources.marks import Covered, Span

# Records reach the services up to some weeks after their publication.
LATE = timedelta(days=21)
_AIM, _MOST = 600, 1000
"""Records in one slice of dates, which is all that an interruption can cost. A single day may have more."""
_DAY = timedelta(days=1)


@dataclass(frozen=True)
class Search:
    """Any of the names, phrases or classes, or one phrase of every group."""

    names: Sequence[str] = ()
    phrases: Sequence[str] = ()
    cpc: Sequence[str] = ()
    groups: Sequence[Sequence[str]] = ()


class Page(NamedTuple):
    total: int
    """In the whole slice."""
    patents: list[dict[str, Any]]


class PatentService(Protocol):
    name: str
    layout: str
    most_records: float
    """For one query."""

    def queries(self, search: Search) -> list[str]:
        """The search in the service's language, without dates. It takes several where one would be too long."""

    def pages(self, query: str, first: date, last: date) -> Iterator[Page]:
        """All that was published on these days and between them."""


def patents(
    service: PatentService,
    query: str,
    covered: Covered,
    wanted: Span,
    *,
    belongs: Callable[[list[str]], bool] | None,
    cut_short: Callable[[date], None],
) -> Iterator[Batch | None]:
    """None follows each slice, so that a large filer does not keep the others waiting.

    `belongs` judges a record's applicants and owners, since the services match words and not whole names.
    `cut_short` is told of each day that has more records than the service gives.
    """
    for start, end in covered.gaps(*wanted, late=LATE):
        days = (end - start).days
        while start < end:
            first = max(start, end - days * _DAY)
            days, total = (end - first).days, 0
            for total, found in service.pages(query, first.date(), (end - _DAY).date()):
                if total > _MOST and days > 1:
                    break
                yield _without_namesakes(found, service, query, belongs)
            else:
                if total > service.most_records:
                    cut_short(first.date())
                yield Batch(PATENTS, pd.DataFrame(), service.name, service.layout, watermarks=covered.add(first, end))
                yield None
                end = first
            days = max(1, min(days * _AIM // max(total, 1), 8 * days))


def _without_namesakes(
    found: list[dict[str, Any]], service: PatentService, query: str, belongs: Callable[[list[str]], bool] | None
) -> Batch:
    kept, namesakes = [], []
    for line, patent in enumerate(found, start=1):
        filers = [str(name) for name in (*patent["applicants"], *patent["owners"])]
        if belongs is None or not filers or belongs(filers):
            kept.append(patent | {"line": line})
        else:
            namesakes.append((line, "filed by a company of a like name", f"{patent['patent_id']}: {'; '.join(filers)}"))
    batch = patent_batch(kept, service.name, service.layout, query)
    rejected = [*batch.rejected.itertuples(index=False), *namesakes]
    return replace(batch, rejected=pd.DataFrame(rejected, columns=batch.rejected.columns))
