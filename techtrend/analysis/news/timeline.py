"""Stories binned into periods, and each term's counts in them."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from techtrend.analysis.news.terms import Occurrences
from techtrend.analysis.news.tokens import Floats, Ints, Mask, run_starts

PERIOD_DAYS = (1, 7, 28)
MONDAY = 4
"""Days are numbered from 1970-01-01, a Thursday."""


def period_for(day: Ints, fewest_stories: int) -> int:
    """The shortest period that typically holds this many stories."""
    for days in PERIOD_DAYS:
        sizes = np.bincount((day - day[0]) // days)
        if np.median(sizes[sizes > 0]) >= fewest_stories:
            break
    return days


@dataclass(frozen=True)
class Timeline:
    """Only periods that have stories: an outage is missing, not zero."""

    days: int
    first_day: Ints
    period: Ints
    """Per story."""
    by_feed: sparse.csr_array
    """Stories, by feed and period."""
    feed: Ints
    """Per story."""

    @classmethod
    def of(cls, day: Ints, feed: Ints, counted: Mask, days: int) -> Timeline:
        first_days = day - (day - MONDAY) % days
        first_day = np.unique(first_days[counted])
        period = np.searchsorted(first_day, first_days).astype(np.int32)
        by_feed = sparse.csr_array((np.ones(counted.sum()), (feed[counted], period[counted])))
        return cls(days, first_day, period, by_feed, feed)


@dataclass(frozen=True)
class Cells:
    """The periods in which each term occurs, sorted by term and period. Nearly all others would be zeros."""

    term: Ints
    period: Ints
    count: Ints
    before: Floats
    """All stories in earlier periods."""
    through: Floats
    """All stories up to the end of this one."""
    share: Floats
    """The term's share of all stories."""
    first_row: Ints
    """In the occurrences."""


def count_cells(occurrences: Occurrences, timeline: Timeline, *, by_feed: bool = False) -> Cells:
    """With `by_feed`, a story counts for as much as its feed tends to use the term.

    A term is then expected at each feed's own rate, so a change in the mix of feeds is no surprise.
    """
    periods = timeline.period[occurrences.story]
    first = run_starts(occurrences.term, periods)
    term, period = occurrences.term[first], periods[first]
    totals = np.bincount(occurrences.term)
    share = totals / timeline.by_feed.sum()
    if by_feed:
        usage = sparse.csr_array(
            (np.ones(len(periods)), (occurrences.term, timeline.feed[occurrences.story])),
            shape=(len(totals), timeline.by_feed.shape[0]),
        )
        timing = timeline.by_feed.toarray().cumsum(axis=1)
        timing = np.pad(timing / timing[:, -1:].clip(min=1), ((0, 0), (1, 0)))
        before, through = np.empty((2, len(term)))
        for start in range(0, len(totals), 1000):
            rows = slice(*np.searchsorted(term, [start, start + 1000]))
            expected = usage[start : start + 1000] @ timing
            before[rows], through[rows] = (expected[term[rows] - start, period[rows] + step] for step in (0, 1))
        before, through = before / share[term], through / share[term]
    else:
        elapsed = np.pad(timeline.by_feed.sum(axis=0).cumsum(), (1, 0))
        before, through = elapsed[period], elapsed[period + 1]
    return Cells(term, period, np.diff(first, append=len(periods)), before, through, share[term], first)
