"""A panel as the models see it: logarithms, with the smoother's reading of every period."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from techtrend.analysis.posts.panel import Panel, Rhythm, days_in
from techtrend.analysis.posts.smoothing import Smoothed, smooth

HALF_POST = 0.5
"""Added to every count, so that none has no logarithm."""


@dataclass(frozen=True)
class History:
    """Arrays of (series, periods)."""

    values: np.ndarray
    """The log of counts over their `bases`; NaN where unknown, and before a technology's first post."""
    bases: np.ndarray
    rhythm: Rhythm

    @property
    def last(self) -> int:
        return self.values.shape[1] - 1

    @cached_property
    def smoothed(self) -> Smoothed:
        counts = np.exp(self.values) * self.bases - HALF_POST
        return smooth(self.values, counts, self.rhythm.season, 12 / self.rhythm.per_year)

    @cached_property
    def filled(self) -> np.ndarray:
        """Each unknown value replaced by the one before it."""
        return pd.DataFrame(self.values).ffill(axis=1).to_numpy()

    def error(self, origin: int, steps: np.ndarray) -> np.ndarray:
        """The standard error that the smoother expects of its own forecast, the noise of counting included."""
        past = self.bases[: origin + 1]
        base = past[np.isfinite(past)][-self.rhythm.per_year // 4 :].mean() if np.isfinite(past).any() else np.nan
        expected = np.exp(self.smoothed.median(origin, steps)) * base
        return np.sqrt(self.smoothed.variance(origin, steps) + 1 / np.maximum(expected, 1))

    def outcomes(self, origin: int, steps: np.ndarray) -> np.ndarray:
        """What followed; NaN where that is not known yet."""
        targets = origin + steps
        return np.where(targets <= self.last, self.values[:, np.minimum(targets, self.last)], np.nan)


def histories(panel: Panel) -> tuple[History, History]:
    """The shares, and the total per day."""
    counts, totals = panel.counts.tail(panel.rhythm.history), panel.totals.tail(panel.rhythm.history)
    begun = counts.where(counts.fillna(0).cumsum() > 0).to_numpy().T
    bases, days = totals.where(totals > 0).to_numpy(), days_in(totals.index)
    shares = History(np.log((begun + HALF_POST) / bases), bases, panel.rhythm)
    return shares, History(np.log((totals.to_numpy()[None] + HALF_POST) / days), days, panel.rhythm)
