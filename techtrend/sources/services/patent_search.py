"""Going through a patent search by publication date, newest first, at either service."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from typing import Any, NamedTuple, Protocol

import pandas as pd

from techtrend.core.batch import Batch
from techtrend.core.tables.inputs import PATENTS
from techtrend.sources.files.kinds.patents import patent_batch
from techtrend.sources.marks import Covered, Mark, Span

# Records reach the services up to some weeks after their publication.
LATE = timedelta(days=21)
_AIM, _MOST = 600, 1000
"""Records in one slice of dates, which is all that an interruption can cost. A single day may have more."""
_DAY = timedelta(days=1)
_LONGEST_SLICE_DAYS = 40_000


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

    @property
    def refetch_ages(self) -> Sequence[timedelta]:
        """A day that was fetched when younger than one of these is fetched again on reaching it."""

    def queries(self, search: Search) -> list[str]:
        """The search in the service's language, without dates. It takes several where one would be too long."""

    def pages(self, query: str, first: date, last: date) -> Iterator[Page]:
        """All that was published on these days and between them."""


class Progress:
    """How far one search has come: the days that are stored, at what age they were fetched, and the size of a slice."""

    def __init__(self, name: str, mark: Callable[[str], Mark], ages: Sequence[timedelta], now: datetime) -> None:
        self._today, self._slice_name = datetime.combine(now, time()), f"{name} slice"
        self.covered = Covered(mark(name))
        self._last_end = max((end for _, end in self.covered.spans), default=None)
        self.slice_days = int(mark(self._slice_name).value or _LONGEST_SLICE_DAYS)
        self._settled: dict[timedelta, Covered] = {}
        for age in sorted(ages, reverse=True):
            stored = mark(f"{name} at {age.days} days")
            self._settled[age] = Covered(stored)
            # Where the ages were not recorded, the last fetch stands for all of them.
            if self._last_end and not stored.value:
                for start, end in self.covered.spans:
                    self._settled[age].add(start, min(end, self._last_end - age))
        self._fetched = Covered(Mark(name, None))

    def next_span(self, wanted: Span, *, refetch_first: bool) -> Span | None:
        """The newest days that are missing or due again. Last of all, the weeks in which records still come."""
        start, end = wanted
        missing = self.covered.gaps(start, end)
        due = [
            gap
            for age, settled in self._settled.items()
            for first, last in self.covered.spans[::-1]
            if (since := max(first, start)) < (until := min(last, end, self._today - age))
            for gap in settled.gaps(since, until)
        ]
        recent = []
        if self._last_end and start < self._last_end < end:
            recent = self._fetched.gaps(max(start, self._last_end - LATE), self._last_end)
        return next(iter([*due, *missing, *recent] if refetch_first else [*missing, *due, *recent]), None)

    def resize(self, days: int, total: int) -> None:
        """After a slice of so many days had so many records. It grows by steps, since some weeks are empty."""
        fitting, longest = days * _AIM // max(total, 1), max(8 * days, self.slice_days)
        self.slice_days = max(1, min(fitting, longest, _LONGEST_SLICE_DAYS))

    def add(self, start: datetime, end: datetime) -> dict[str, str]:
        """The watermarks for the batch that completes these days."""
        self._fetched.add(start, end)
        watermarks = self.covered.add(start, end) | {self._slice_name: str(self.slice_days)}
        for age, settled in self._settled.items():
            watermarks |= settled.add(start, min(end, self._today - age))
        return watermarks


def patents(
    service: PatentService,
    query: str,
    progress: Progress,
    wanted: Span,
    *,
    belongs: Callable[[list[str]], bool] | None,
    cut_short: Callable[[date], None],
) -> Iterator[Batch | None]:
    """None follows each slice, so that a large filer does not keep the others waiting.

    Of three slices, the first two go to missing days, so the history grows however much there is to fetch again.
    `belongs` judges a record's applicants and owners, since the services match words and not whole names.
    `cut_short` is told of each day that has more records than the service gives.
    """
    done = 0
    while span := progress.next_span(wanted, refetch_first=done % 3 == 2):
        start, end = span
        first = max(start, end - progress.slice_days * _DAY)
        days, total = (end - first).days, 0
        for total, found in service.pages(query, first.date(), (end - _DAY).date()):
            if total > _MOST and days > 1:
                progress.resize(days, total)
                break
            yield _without_namesakes(found, service, query, belongs)
        else:
            if total > service.most_records:
                cut_short(first.date())
            progress.resize(days, total)
            yield Batch(PATENTS, pd.DataFrame(), service.name, service.layout, watermarks=progress.add(first, end))
            yield None
            done += 1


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
