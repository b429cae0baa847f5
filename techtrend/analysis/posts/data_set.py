"""One data set's counts, period by period, and the technologies that are worth following in it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from techtrend.core.notice import Notice

LEAST_PERIODS = 8
LEAST_POSTS = 12
"""In the last year, for a technology to be forecast."""
_LEAST_TOTAL = 50
_EMERGING = 10
_CLEAR_RISE = 4.0
"""Standard errors: high, since thousands of tags are searched."""
_OVERDISPERSION = 1.5


class Rhythm(NamedTuple):
    frequency: str
    per_year: int
    season: float
    history: int
    """The most periods that a model looks back."""


RHYTHMS = {
    "day": Rhythm("D", 365, 7, 730),
    "week": Rhythm("W", 52, 365.25 / 7, 260),
    "month": Rhythm("M", 12, 12, 180),
}


@dataclass(frozen=True)
class Panel:
    name: str
    share_of: str
    period: str
    counts: pd.DataFrame
    """A row for every period, a column for each technology. NaN where nothing that is loaded covers it."""
    totals: pd.Series
    complete: pd.Series
    pieces: frozenset[str] = frozenset()
    """The loads behind it, by which it is known again at another date."""
    preselected: bool = False
    """Somebody chose these technologies, so all of them are of interest."""
    notices: tuple[Notice, ...] = ()

    @property
    def rhythm(self) -> Rhythm:
        return RHYTHMS[self.period]

    @property
    def shares(self) -> pd.DataFrame:
        return self.counts.div(self.totals.where(self.totals > 0), axis=0)

    def finished(self) -> "Panel":
        """From the first complete period to the last, with any others between them unknown."""
        usable = self.complete & (self.totals > 0)
        within = usable.cummax() & usable[::-1].cummax()[::-1]
        counts, totals = self.counts.where(self.complete, axis=0), self.totals.where(self.complete)
        return replace(self, counts=counts[within], totals=totals[within], complete=self.complete[within])

    def only(self, technologies: Sequence[str]) -> "Panel":
        return replace(self, counts=self.counts[list(technologies)])


def days_in(periods: pd.PeriodIndex) -> np.ndarray:
    return ((periods + 1).start_time - periods.start_time).days.to_numpy()


def recent_change(panel: Panel) -> pd.DataFrame:
    """Each technology's last year, most used first, and the log change of its share on the year before.

    With under two years of periods, the later half is set against the earlier.
    """
    year = panel.rhythm.per_year
    span = min(year, len(panel.counts) // 2)
    totals = panel.counts.notna().mul(panel.totals, axis=0)

    def window(end: int) -> tuple[pd.Series, pd.Series]:
        rows = slice(end - span, end)
        posts, base = panel.counts.iloc[rows].sum() + 0.5, totals.iloc[rows].sum()
        return posts / base.where(base > 0), posts

    (now, posts_now), (before, posts_before) = window(len(totals)), window(len(totals) - span)
    posts = panel.counts.tail(year).sum()
    change = pd.DataFrame(
        {
            "posts": posts,
            "share": posts / totals.tail(year).sum(),
            "change": np.log(now / before) if 2 * span >= LEAST_PERIODS else np.nan,
            "error": np.sqrt(_OVERDISPERSION * (1 / posts_now + 1 / posts_before)),
        }
    )
    return change.sort_index().sort_values("posts", ascending=False, kind="stable")


def leaders(panel: Panel, most: int) -> list[str]:
    change = recent_change(panel)
    return list(change.index[change["posts"] > 0][:most])


def emerging(panel: Panel) -> list[str]:
    """The clearest risers, however small they still are."""
    change = recent_change(panel)
    clarity = (change["change"] / change["error"])[change["posts"] >= LEAST_POSTS]
    return list(clarity[clarity > _CLEAR_RISE].nlargest(_EMERGING).index)


def forecastable(panel: Panel) -> list[str]:
    """Those that have enough periods, enough recent posts, and are still being counted."""
    counts = panel.counts
    if len(counts) < LEAST_PERIODS or panel.totals.tail(panel.rhythm.per_year).sum() < _LEAST_TOTAL:
        return []
    enough = (counts.tail(panel.rhythm.history).count() >= LEAST_PERIODS) & counts.iloc[-1].notna()
    return list(counts.columns[enough & (counts.tail(panel.rhythm.per_year).sum() >= LEAST_POSTS)])
