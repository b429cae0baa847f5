"""The forecasts that need no training, and bands from their own past errors. Each is a function of an origin."""

from collections.abc import Callable

import numpy as np

from techtrend.analysis.posts.arima import auto_arima
from techtrend.analysis.posts.history import History

Rule = Callable[[History, int, np.ndarray], np.ndarray]
"""From what was known at an origin, each series' median at each number of steps ahead."""

Z_90 = 1.2816
SIDES = np.array([-1.0, 0.0, 1.0])
_LINE_YEARS = 2
_PAST_ORIGINS = 48
_PRIOR_YEARS = 3
"""The stretch is shrunk towards the normal band, which weighs as much as this many years of one series' errors."""
_MARGIN = 1.05
"""Bands are widened by this, since past errors tend to understate future ones."""
_ARIMA_PERIODS = 120


def last_value(history: History, origin: int, steps: np.ndarray) -> np.ndarray:
    return np.repeat(history.filled[:, [origin]], len(steps), axis=1)


def seasonal(history: History, origin: int, steps: np.ndarray) -> np.ndarray:
    """The same month or week of the last year, or the same day of the last week; failing that, the last value."""
    season = round(history.periodicity.season)
    sources = origin - (-steps % season)
    values = np.where(sources >= 0, history.filled[:, np.maximum(sources, 0)], np.nan)
    return np.where(np.isnan(values), last_value(history, origin, steps), values)


def linear(history: History, origin: int, steps: np.ndarray) -> np.ndarray:
    """The least-squares line through the last two years, kept above zero."""
    values = np.ma.masked_invalid(
        np.exp(history.filled[:, : origin + 1][:, -_LINE_YEARS * history.periodicity.per_year :])
    )
    times = np.arange(1 - values.shape[1], 1) + 0 * values
    middle = times.mean(axis=1, keepdims=True)
    slope = ((times - middle) * values).sum(axis=1) / ((times - middle) ** 2).sum(axis=1)
    line = values.mean(axis=1, keepdims=True) + slope.filled(0)[:, None] * (steps - middle)
    return np.log(np.ma.maximum(line, values.min(axis=1, keepdims=True) / 4).filled(np.nan))


def smoothing(history: History, origin: int, steps: np.ndarray) -> np.ndarray:
    return history.smoothed.median(origin, steps)


def banded(rule: Rule, history: History, steps: np.ndarray) -> np.ndarray:
    """The rule's 10-50-90 band: the smoother's standard error, stretched to hold 80% of the rule's past errors."""
    stride = max(1, len(steps) // 12)
    origins = range(history.last - 1, 2, -stride)[:_PAST_ORIGINS]
    misses = [abs(history.outcomes(t, steps) - rule(history, t, steps)) / history.error(t, steps) for t in origins]
    stretch = np.full(len(steps), Z_90)
    for part in np.array_split(np.arange(len(steps)), min(3, len(steps))):
        known = np.array(misses).reshape(len(misses), -1, len(steps))[..., part] if misses else np.array([])
        if len(known := known[np.isfinite(known)]):
            years = len(known) / len(part) * stride / history.periodicity.per_year
            stretch[part] += (np.quantile(known, 0.8) - Z_90) * years / (years + _PRIOR_YEARS)
    reach = _MARGIN * stretch * history.error(history.last, steps)
    return rule(history, history.last, steps)[..., None] + reach[..., None] * SIDES


def arima(history: History, steps: np.ndarray) -> np.ndarray:
    """A band for each series, from an ARIMA of what is left when the smoother's season is taken out."""
    past = np.arange(history.last + 1)[-_ARIMA_PERIODS:]
    adjusted = history.filled[:, past] - history.smoothed.seasonal(history.last, past)
    median, error = np.stack([auto_arima(row[np.isfinite(row)], len(steps)) for row in adjusted], axis=1)
    median += history.smoothed.seasonal(history.last, history.last + steps)
    return median[..., None] + Z_90 * error[..., None] * SIDES
