"""Error measures, with block-bootstrap intervals.

Each measure is a function of the means of some per-case terms, so a thousand resamples cost one matrix product.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from techtrend.core.tables.runs import SCORES

BAND = (0.1, 0.5, 0.9)
_RESAMPLES = 1000


@dataclass(frozen=True)
class Measure:
    terms: np.ndarray
    """One row per term, one column per case. A case with a NaN term is left out."""
    combine: Callable[..., np.ndarray]
    """Takes each term's mean."""

    @property
    def cases(self) -> int:
        return int(self._scored.sum())

    @property
    def value(self) -> float:
        return float(self._from_sums(self.terms[:, self._scored].sum(axis=1), self.cases))

    def interval(self, blocks: ArrayLike, seed: int = 0) -> tuple[float, float]:
        """The 90% interval. `blocks` labels each case; cases that move together, such as one year's, share a label."""
        codes, labels = pd.factorize(np.asarray(blocks)[self._scored], sort=True)
        if len(labels) < 2:
            return np.nan, np.nan
        sums = np.array([np.bincount(codes, term) for term in self.terms[:, self._scored]])
        draws = np.random.default_rng(seed).multinomial(len(labels), [1 / len(labels)] * len(labels), _RESAMPLES).T
        low, high = np.quantile(self._from_sums(sums @ draws, np.bincount(codes) @ draws), [0.05, 0.95])
        return float(low), float(high)

    def over(self, baseline: Measure) -> Measure:
        """The ratio to another measure of the same cases. Its interval resamples both together."""
        own = len(self.terms)
        terms = np.vstack([self.terms, baseline.terms])
        return Measure(terms, lambda *means: self.combine(*means[:own]) / baseline.combine(*means[own:]))

    @property
    def _scored(self) -> np.ndarray:
        return np.isfinite(self.terms).all(axis=0)

    def _from_sums(self, sums: np.ndarray, cases: np.ndarray | int) -> np.ndarray:
        with np.errstate(divide="ignore", invalid="ignore"):
            values = self.combine(*(sums / cases))
        return np.where(np.isfinite(values), values, np.nan)


def _measure(combine: Callable[..., np.ndarray], *terms: ArrayLike) -> Measure:
    return Measure(np.array(np.broadcast_arrays(*terms), dtype=float), combine)


def _errors(actual: ArrayLike, predicted: ArrayLike) -> np.ndarray:
    return np.asarray(actual, dtype=float) - np.asarray(predicted, dtype=float)


def mean(values: ArrayLike) -> Measure:
    return _measure(lambda average: average, values)


def mae(actual: ArrayLike, predicted: ArrayLike) -> Measure:
    return mean(np.abs(_errors(actual, predicted)))


def mse(actual: ArrayLike, predicted: ArrayLike) -> Measure:
    return mean(_errors(actual, predicted) ** 2)


def rmse(actual: ArrayLike, predicted: ArrayLike) -> Measure:
    return _measure(np.sqrt, _errors(actual, predicted) ** 2)


def r2(actual: ArrayLike, predicted: ArrayLike) -> Measure:
    level = np.asarray(actual, dtype=float)
    squared = _errors(actual, predicted) ** 2
    return _measure(lambda error, first, second: 1 - error / (second - first**2), squared, level, level**2)


def mpe(actual: ArrayLike, predicted: ArrayLike) -> Measure:
    """Mean percentage error: positive when forecasts are too low. Cases whose actual value is zero are left out."""
    return mean(100 * _errors(actual, predicted) / np.where(np.asarray(actual) == 0, np.nan, actual))


def mase(actual: ArrayLike, predicted: ArrayLike, scale: ArrayLike) -> Measure:
    """`scale` is each case's mean absolute one-step change over its own training period."""
    return mean(np.abs(_errors(actual, predicted)) / np.where(np.asarray(scale) == 0, np.nan, scale))


def pinball_losses(actual: ArrayLike, band: ArrayLike, levels: ArrayLike = BAND) -> np.ndarray:
    """Each case's loss, averaged over the quantiles on the last axis of `band`."""
    misses, levels = _errors(np.asarray(actual)[..., None], band), np.array(levels)
    return np.maximum(levels * misses, (levels - 1) * misses).mean(axis=-1)


def pinball(actual: ArrayLike, band: ArrayLike) -> Measure:
    return mean(pinball_losses(actual, band))


def coverage(actual: ArrayLike, low: ArrayLike, high: ArrayLike) -> Measure:
    above, below = _errors(actual, low), _errors(high, actual)
    return mean(np.where(np.isnan(above + below), np.nan, (above >= 0) & (below >= 0)))


def brier(happened: ArrayLike, chance: ArrayLike) -> Measure:
    return mse(happened, chance)


def accuracy(actual: ArrayLike, predicted: ArrayLike) -> Measure:
    return mean(np.asarray(actual) == np.asarray(predicted))


def mcc(happened: ArrayLike, called: ArrayLike) -> Measure:
    """Matthews correlation of two yes-or-no series; 0 where either never varies."""

    def correlation(first: np.ndarray, second: np.ndarray, both: np.ndarray) -> np.ndarray:
        spread = np.sqrt(first * (1 - first) * second * (1 - second))
        return np.where(spread == 0, 0.0, (both - first * second) / spread)

    return _measure(correlation, happened, called, np.asarray(happened) * np.asarray(called))


def score_rows(
    task: str, subject: str, measures: Mapping[str, Mapping[str, Measure]], blocks: ArrayLike | None = None
) -> pd.DataFrame:
    """Rows of `scores` from {model: {metric: measure}}, with intervals if `blocks` is given."""
    rows = [
        (task, subject, model, metric, measure.value, measure.cases)
        + ((np.nan, np.nan) if blocks is None else measure.interval(blocks))
        for model, by_metric in measures.items()
        for metric, measure in by_metric.items()
        if measure.cases
    ]
    return pd.DataFrame(rows, columns=SCORES.column_names)
