"""What was public on a day, and the groups of its documents that are to be forecast."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from techtrend.analysis.findings.periods import weights_of
from techtrend.analysis.trends.growth import WINDOW_YEARS
from techtrend.analysis.trends.space import Labels, one_hot, unit
from techtrend.core.interfaces import Vectors

YEARS = 3 * WINDOW_YEARS
"""Older documents play no part in a forecast."""
RECENT, EARLIER = slice(0, WINDOW_YEARS), slice(WINDOW_YEARS, 2 * WINDOW_YEARS)


def years_back(dates: pd.Series, day: pd.Timestamp, years: int) -> NDArray[np.intp]:
    """0 for the twelve months up to `day`, 1 for those before, and so on, to at most `years`.

    By the calendar, so that documents dated only by their year stay together.
    """
    edges = pd.DatetimeIndex([day - pd.DateOffset(years=back) for back in range(years, 0, -1)])
    return years - edges.searchsorted(dates)


@dataclass(frozen=True)
class Known:
    """The documents and their vectors, row for row. The last window ends on `day`.

    `documents` has publication_date, company and cluster_id. It may have `stratum` (of like coverage, from 0),
    `counted` (false where a document is no evidence for its own subject) and `weight` (how many documents a sampled one
    stands for).
    """

    documents: pd.DataFrame
    vectors: Vectors
    day: pd.Timestamp
    fits: dict[str, NDArray] = field(default_factory=dict, compare=False)
    """What features have fitted to all the documents, so that each set of groups need not fit it again."""

    def _column(self, name: str, default: float) -> NDArray:
        return self.documents[name].to_numpy() if name in self.documents else np.full(len(self), default)

    def __len__(self) -> int:
        return len(self.documents)

    @cached_property
    def year(self) -> NDArray[np.intp]:
        return years_back(self.documents["publication_date"], self.day, YEARS)

    @cached_property
    def age(self) -> NDArray:
        return np.maximum((self.day - self.documents["publication_date"]).dt.days.to_numpy(), 0) / 365.25

    @cached_property
    def strata(self) -> Labels:
        return self._column("stratum", 0).astype(np.intp)

    @cached_property
    def counted(self) -> NDArray[np.bool_]:
        return self._column("counted", True).astype(bool)

    @cached_property
    def weights(self) -> NDArray:
        """With a mean of 1 in each stratum and year: a sample is as much evidence as it has documents."""
        weights = pd.Series(weights_of(self.documents))
        return (weights / weights.groupby([self.strata, self.year]).transform("mean")).to_numpy()

    @cached_property
    def cells(self) -> csr_array:
        """Documents by (stratum, year), with each document's weight in its one cell."""
        cell = np.where(self.year < YEARS, self.strata * YEARS + self.year, -1)
        return csr_array((one_hot(cell, (self.strata.max() + 1) * YEARS) * self.weights).T)

    @cached_property
    def totals(self) -> NDArray:
        """Documents by stratum and year."""
        return self.cells.sum(axis=0).reshape(-1, YEARS)

    def subjects(self, rows: NDArray[np.intp]) -> Vectors:
        """Unit vectors of what sets each of these documents apart from its stratum."""
        return unit(self.vectors[rows] - self._usual_vectors[self.strata[rows]])

    @cached_property
    def _usual_vectors(self) -> Vectors:
        strata = one_hot(np.where((self.year < YEARS) & self.counted, self.strata, -1), self.strata.max() + 1)
        return strata @ self.vectors / np.maximum(strata.sum(axis=1), 1)[:, None]

    def rows_of(self, years: int) -> NDArray[np.intp]:
        """The counted documents of the last so many years."""
        return np.flatnonzero((self.year < years) & self.counted)

    def within_strata(self, values: NDArray, rows: NDArray[np.intp]) -> NDArray:
        """The `values` of these `rows` less their stratum's mean, so that no export's subject or dates tell."""
        strata = one_hot(self.strata[rows], self.strata.max() + 1)
        means = (strata @ values).T / np.maximum(strata.sum(axis=1), 1)
        return values - means.T[self.strata[rows]].astype(values.dtype)


@dataclass(frozen=True)
class Groups:
    """`members` is groups by documents. Groups may overlap, and need not cover the documents."""

    known: Known
    members: csr_array

    @cached_property
    def counted(self) -> csr_array:
        return csr_array(self.members * self.known.counted.astype(float))

    @cached_property
    def counts(self) -> NDArray:
        """Counted documents by group, stratum and year."""
        return (self.counted @ self.known.cells).toarray().reshape(self.members.shape[0], *self.known.totals.shape)

    @cached_property
    def recent(self) -> csr_array:
        """The counted members of the last window."""
        return csr_array(self.counted * (self.known.year < WINDOW_YEARS).astype(float))

    @cached_property
    def size(self) -> NDArray:
        return self.recent.sum(axis=1)

    def lean(self, values: NDArray, prior: float) -> NDArray:
        """By how much each group's recent documents exceed their strata's in `values`, one for each document.

        It is shrunk toward zero as if the group had `prior` more documents that were average.
        """
        rows = self.known.rows_of(WINDOW_YEARS)
        return self.recent[:, rows] @ self.known.within_strata(values[rows], rows) / (self.size + prior)

    def change(self, later: slice, earlier: slice, prior: float = 2.0) -> NDArray:
        """The log ratio of each group's share in two spans of years, with `prior` documents added to each count.

        Each count is set against what a steady share would give in each stratum, so a stratum that covers only one of
        the spans says nothing.
        """
        after, before = (self.counts[:, :, span].sum(axis=2) for span in (later, earlier))
        all_after, all_before = (self.known.totals[:, span].sum(axis=1) for span in (later, earlier))
        both = all_after + all_before
        shared = (all_after > 0) & (all_before > 0)
        after, before, part = after[:, shared], before[:, shared], all_after[shared] / both[shared]
        gain = (after.sum(axis=1) + prior) / ((after + before) @ part + prior)
        loss = (before.sum(axis=1) + prior) / ((after + before) @ (1 - part) + prior)
        return np.log(gain / loss)
