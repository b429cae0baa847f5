"""How fast each trend's share is growing, measured only among documents of like coverage."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from techtrend.analysis.trends.space import Labels

WINDOW_YEARS = 3
_WINDOW = 4 * WINDOW_YEARS
_QUARTERS = 2 * _WINDOW
_QUARTER_DAYS = 365.25 / 4
_RATES = np.linspace(-2, 2, 401).round(2)
# Student's t, which holds back a rate seen in few documents and hardly one seen in many.
_PRIOR = (1 + (_RATES / 0.3) ** 2 / 3) ** -2
# The next window's share is expected to gain this many years of the present rate. Rates do not last.
_CARRY_YEARS = 0.75
_YEARS = -np.arange(_QUARTERS) / 4
# The last window's time, stretched so that its newest quarters tell most.
_RECENT_YEARS = np.expm1(_YEARS[:_WINDOW] / 2) * _YEARS[:_WINDOW].std() / np.exp(_YEARS[:_WINDOW] / 2).std()
# Stricter than the interval, which some of forty trends would clear by chance.
_SURE, _SURE_OVER_BOTH_WINDOWS = 0.99, 0.995


def count_by_quarter(
    labels: Labels, strata: Labels, dates: pd.Series, end: pd.Timestamp, weights: NDArray | int = 1
) -> NDArray:
    """Documents by trend, stratum and quarter, the newest quarter first."""
    quarter = (np.maximum((end - dates).dt.days.to_numpy(), 0) // _QUARTER_DAYS).astype(int)
    counts, inside = np.zeros((labels.max() + 1, strata.max() + 1, _QUARTERS)), quarter < _QUARTERS
    np.add.at(counts, (labels[inside], strata[inside], quarter[inside]), (inside * weights)[inside])
    return counts


def expected_growth(counts: NDArray, counted: NDArray) -> pd.DataFrame:
    """Each trend's growth, growth_low, growth_high, and whether its direction is `sure`, from `count_by_quarter`.

    `counted` leaves out the documents that are no evidence for their own trend; they stay in the totals.

    A trend's share is taken to change exponentially over a window, at one rate in every stratum but from a level of
    its own in each. So only *when* a stratum's documents fall on the trend counts, never how many documents the stratum
    has, or when it starts and stops. The window before can make a direction sure, but adds nothing to the estimate,
    since old rates foretell nothing.
    """
    dispersion, totals = _dispersion(counts), counts.sum(axis=0)
    fits = (_log_likelihood(counted, totals, times) for times in (_RECENT_YEARS, _YEARS))
    posterior, both = (_PRIOR * np.exp((fit - fit.max(axis=1, keepdims=True)) / dispersion) for fit in fits)
    posterior /= posterior.sum(axis=1, keepdims=True)

    low, high = (_RATES[(posterior.cumsum(axis=1) < level).sum(axis=1)] for level in (0.05, 0.95))
    rates = pd.DataFrame({"growth": posterior @ _RATES, "growth_low": low, "growth_high": high})
    same_way = np.heaviside(np.outer(rates["growth"], _RATES).round(12), 0.5)
    chance, chance_over_both = (np.average(same_way, axis=1, weights=odds) for odds in (posterior, both))
    sure = (chance > _SURE) | (chance_over_both > _SURE_OVER_BOTH_WINDOWS)
    return np.expm1(_CARRY_YEARS * rates.round(9)).assign(sure=sure & (low * high > 0))


def _log_likelihood(counts: NDArray, totals: NDArray, times: NDArray) -> NDArray:
    """Of each rate for each trend, over the newest quarters' `times`, given its documents in each stratum."""
    counts = counts[:, :, : len(times)]
    exposure = totals[:, : len(times)] @ np.exp(np.outer(times, _RATES))
    return np.outer(counts.sum(axis=1) @ times, _RATES) - counts.sum(axis=2) @ np.log(np.maximum(exposure, 1e-300))


def share_ratio(later: NDArray, earlier: NDArray) -> NDArray:
    """Mantel and Haenszel's ratio of each trend's share in two periods, from counts by trend and stratum."""
    later_total, earlier_total = later.sum(axis=0), earlier.sum(axis=0)
    both = np.maximum(later_total + earlier_total, 1)
    above, below = later @ (earlier_total / both), earlier @ (later_total / both)
    return np.divide(above, below, out=np.full(len(later), np.nan), where=below > 0)


def level_shares(counts: NDArray) -> NDArray:
    """Each trend's share in each period, with the mix of strata held fixed. With one stratum it is the plain share."""
    totals, observed, by_stratum = counts.sum(axis=0), counts.sum(axis=1), counts.sum(axis=2)
    course = np.ones_like(observed)
    for _ in range(20):
        level = by_stratum / np.maximum(course @ totals.T, 1e-9)
        course = observed / np.maximum(level @ totals, 1e-9)
    shares = course * (level @ totals.sum(axis=1))[:, None]
    return np.divide(shares, shares.sum(axis=0), out=np.full_like(shares, np.nan), where=observed.sum(axis=0) > 0)


def _dispersion(counts: NDArray) -> float:
    """Documents come in batches, so neighbouring quarters differ by more than independent counts would."""
    first, second = counts[:, :, 0::2], counts[:, :, 1::2]
    part = first.sum(axis=0) / np.maximum((first + second).sum(axis=0), 1)
    variance = (first + second) * part * (1 - part)
    surprise = (first - (first + second) * part) ** 2
    informative = variance > 0.5
    return max(1.0, float(np.mean(surprise[informative] / variance[informative]))) if informative.sum() >= 10 else 1.0
