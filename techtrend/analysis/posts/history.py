"""A data set as the models see it: logarithms, with the Kalman filter's state at every period."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from techtrend.analysis.posts.data_set import DataSet, Periodicity, days_in
from techtrend.analysis.posts.smoothing import Smoothed, smooth

HALF_POST = 0.5
"""Added to every count, so that a count of zero has a logarithm."""


@dataclass(frozen=True)
class History:
    """Arrays of (series, periods)."""

    values: np.ndarray
    """The log of counts over their `bases`; NaN where unknown, and before a technology's first post."""
    bases: np.ndarray
    periodicity: Periodicity

    @property
    def last(self) -> int:
        return self.values.shape[1] - 1

    @cached_property
    def smoothed(self) -> Smoothed:
        counts = np.exp(self.values) * self.bases - HALF_POST
        return smooth(self.values, counts, self.periodicity.season, 12 / self.periodicity.per_year)

    @cached_property
    def filled(self) -> np.ndarray:
        """Each unknown value replaced by the one before it."""
        return pd.DataFrame(self.values).ffill(axis=1).to_numpy()

    def error(self, origin: int, steps: np.ndarray) -> np.ndarray:
        """The standard error that the smoother expects of its own forecast, the noise of counting included."""
        past = self.bases[: origin + 1]
        base = past[np.isfinite(past)][-self.periodicity.per_year // 4 :].mean() if np.isfinite(past).any() else np.nan
        expected = np.exp(self.smoothed.median(origin, steps)) * base
        return np.sqrt(self.smoothed.variance(origin, steps) + 1 / np.maximum(expected, 1))

    def outcomes(self, origin: int, steps: np.ndarray) -> np.ndarray:
        """What followed; NaN where that is not known yet."""
        targets = origin + steps
        return np.where(targets <= self.last, self.values[:, np.minimum(targets, self.last)], np.nan)


def histories(data_set: DataSet) -> tuple[History, History]:
    """The shares, and the total per day."""
    counts, totals = (
        data_set.counts.tail(data_set.periodicity.history),
        data_set.totals.tail(data_set.periodicity.history),
    )
    begun = counts.where(counts.fillna(0).cumsum() > 0).to_numpy().T
    bases, days = totals.where(totals > 0).to_numpy(), days_in(totals.index)
    shares = History(np.log((begun + HALF_POST) / bases), bases, data_set.periodicity)
    return shares, History(np.log((totals.to_numpy()[None] + HALF_POST) / days), days, data_set.periodicity)
