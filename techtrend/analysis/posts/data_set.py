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


class Periodicity(NamedTuple):
    frequency: str
    """As pandas names it."""
    per_year: int
    season: float
    """The length of the seasonal cycle, in periods."""
    history: int
    """The most periods that a model looks back."""


PERIODICITIES = {
    "day": Periodicity("D", 365, 7, 730),
    "week": Periodicity("W", 52, 365.25 / 7, 260),
    "month": Periodicity("M", 12, 12, 180),
}


@dataclass(frozen=True)
class DataSet:
    name: str
    share_of: str
    period: str
    counts: pd.DataFrame
    """A row for every period, a column for each technology. NaN where nothing that is loaded covers it."""
    totals: pd.Series
    complete: pd.Series
    pieces: frozenset[str] = frozenset()
    """Its pieces (one site's rows in one load), by which a backtest finds the same set at another date."""
    preselected: bool = False
    """Somebody chose these technologies, so all of them are of interest."""
    notices: tuple[Notice, ...] = ()

    @property
    def periodicity(self) -> Periodicity:
        return PERIODICITIES[self.period]

    @property
    def shares(self) -> pd.DataFrame:
        return self.counts.div(self.totals.where(self.totals > 0), axis=0)

    def finished(self) -> DataSet:
        """From the first complete period to the last, with any others between them unknown."""
        usable = self.complete & (self.totals > 0)
        within = usable.cummax() & usable[::-1].cummax()[::-1]
        counts, totals = self.counts.where(self.complete, axis=0), self.totals.where(self.complete)
        return replace(self, counts=counts[within], totals=totals[within], complete=self.complete[within])

    def only(self, technologies: Sequence[str]) -> DataSet:
        return replace(self, counts=self.counts[list(technologies)])


def days_in(periods: pd.PeriodIndex) -> np.ndarray:
    return ((periods + 1).start_time - periods.start_time).days.to_numpy()


def recent_change(data_set: DataSet) -> pd.DataFrame:
    """Each technology's last year, most used first, and the log change of its share on the year before.

    With under two years of periods, the later half is set against the earlier.
    """
    year = data_set.periodicity.per_year
    span = min(year, len(data_set.counts) // 2)
    totals = data_set.counts.notna().mul(data_set.totals, axis=0)

    def window(end: int) -> tuple[pd.Series, pd.Series]:
        rows = slice(end - span, end)
        posts, base = data_set.counts.iloc[rows].sum() + 0.5, totals.iloc[rows].sum()
        return posts / base.where(base > 0), posts

    (now, posts_now), (before, posts_before) = window(len(totals)), window(len(totals) - span)
    posts = data_set.counts.tail(year).sum()
    change = pd.DataFrame(
        {
            "posts": posts,
            "share": posts / totals.tail(year).sum(),
            "change": np.log(now / before) if 2 * span >= LEAST_PERIODS else np.nan,
            "error": np.sqrt(_OVERDISPERSION * (1 / posts_now + 1 / posts_before)),
        }
    )
    return change.sort_index().sort_values("posts", ascending=False, kind="stable")


def leaders(data_set: DataSet, most: int) -> list[str]:
    change = recent_change(data_set)
    return list(change.index[change["posts"] > 0][:most])


def emerging(data_set: DataSet) -> list[str]:
    """The clearest risers, however small they still are."""
    change = recent_change(data_set)
    z_scores = (change["change"] / change["error"])[change["posts"] >= LEAST_POSTS]
    return list(z_scores[z_scores > _CLEAR_RISE].nlargest(_EMERGING).index)


def forecastable(data_set: DataSet) -> list[str]:
    """Those that have enough periods, enough recent posts, and are still being counted."""
    counts = data_set.counts
    if len(counts) < LEAST_PERIODS or data_set.totals.tail(data_set.periodicity.per_year).sum() < _LEAST_TOTAL:
        return []
    enough = (counts.tail(data_set.periodicity.history).count() >= LEAST_PERIODS) & counts.iloc[-1].notna()
    return list(counts.columns[enough & (counts.tail(data_set.periodicity.per_year).sum() >= LEAST_POSTS)])
