"""A Kalman filter for a level, a damped slope and a season, on the logarithms of counts or shares.

How fast each of those drifts is unknown, so a grid of filters runs side by side, and each series weighs them by how
well they have predicted it and its neighbours. What it says at one period depends on no later period.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.special import softmax

# Standard deviations on the log scale, per month.
_LEVEL_DRIFTS = (0.007, 0.02, 0.05, 0.15)
_SLOPE_DRIFTS = (0.0005, 0.002, 0.007)
_SEASON_SIZES = (0.008, 0.025, 0.09)
_EXTRA_NOISES = (0.01, 0.04, 0.16)
_FIRST_SLOPE = 0.05
_SEASON_DRIFT = 0.1
"""As a share of the season's size."""
_DAMPING = 0.98
_MEMORY = 0.97
"""The monthly discount on a filter's past log-likelihood."""
_BREAK = 4.0
"""An error of more standard deviations than this, as at a launch, is a level shift and leaves the slope alone."""
_MOST_HARMONICS = 6


@dataclass(frozen=True)
class Smoothed:
    """Arrays of (series, periods, ...): the filtered state at the end of each period."""

    states: np.ndarray
    """Level, slope, then the season's coefficients."""
    variances: np.ndarray
    """Of the level, between level and slope, of the slope, of their two drifts, and of the extra noise."""
    season: float
    damping: float

    @property
    def level(self) -> np.ndarray:
        return self.states[..., 0]

    def seasonal(self, origin: int, periods: np.ndarray) -> np.ndarray:
        return self.states[:, origin, 2:] @ _harmonics(periods, self.season).T

    def median(self, origin: int, steps: np.ndarray) -> np.ndarray:
        level, slope = self.states[:, origin, :2].T[..., None]
        return level + slope * self._damped_steps(steps) + self.seasonal(origin, origin + steps)

    def variance(self, origin: int, steps: np.ndarray) -> np.ndarray:
        """Of the median's error, without the noise of counting."""
        damped, bends = self._damped_steps(steps), np.cumsum(self._damped_steps(np.arange(steps.max())) ** 2)[steps - 1]
        return self.variances[:, origin] @ np.array([steps**0, 2 * damped, damped**2, steps, bends, steps**0])

    def _damped_steps(self, steps: np.ndarray) -> np.ndarray:
        return (1 - self.damping**steps) / (1 - self.damping)


def _harmonics(periods: np.ndarray, season: float) -> np.ndarray:
    angles = 2 * np.pi * np.outer(periods, np.arange(1, min(season // 2, _MOST_HARMONICS) + 1)) / season
    return np.hstack([np.cos(angles), np.sin(angles)])


def smooth(values: np.ndarray, counts: np.ndarray, season: float, months: float) -> Smoothed:
    """`values` are logarithms, NaN where unknown, of something measured by `counts`. A period lasts `months`."""
    level_drift, slope_drift, size, extra = np.array(
        list(product(_LEVEL_DRIFTS, _SLOPE_DRIFTS, _SEASON_SIZES, _EXTRA_NOISES))
    ).T
    harmonics = _harmonics(np.arange(values.shape[1]), season)
    # The season is a Fourier series, whose k-th harmonic has a prior variance in proportion to 1 / k.
    harmonic_variances = np.outer(size**2, np.tile(1 / np.arange(1, harmonics.shape[1] // 2 + 1), 2))
    drift = months * np.column_stack(
        [level_drift**2, (slope_drift * months) ** 2, _SEASON_DRIFT**2 * harmonic_variances]
    )
    first = np.column_stack([np.full((len(size), 2), [1.0, (_FIRST_SLOPE * months) ** 2]), harmonic_variances])
    damping, diagonal = _DAMPING**months, np.arange(first.shape[1])
    state = np.zeros((len(values), *first.shape))
    covariance = np.zeros((*state.shape, len(diagonal)))
    log_likelihood, started = np.zeros(state.shape[:2]), np.zeros(len(values), bool)
    states, variances = np.full((*values.shape, len(diagonal)), np.nan), np.full((*values.shape, 6), np.nan)
    for period, (value, count) in enumerate(zip(values.T, counts.T, strict=True)):
        for moved in (state, covariance, covariance.swapaxes(2, 3)):
            moved[:, :, 0] += moved[:, :, 1]
            moved[:, :, 1] *= damping
        covariance[..., diagonal, diagonal] += drift
        known = np.isfinite(value)
        new = known & ~started
        state[new, :, 0], covariance[new] = value[new, None], first[..., None] * np.eye(len(diagonal))
        started |= known
        design = np.concatenate([[1, 0], harmonics[period]])
        innovation = np.nan_to_num(value[:, None] - state @ design)
        # Poisson variance of a log count, 1 / n. n is the mean of the seen and the expected count: by the seen
        # count alone, low counts would weigh too little.
        counting = 2 / ((np.nan_to_num(count)[:, None] + 0.5) * (1 + np.exp(-innovation)))
        shared = covariance @ design
        spread = shared @ design + extra**2 + counting
        # Student's t with 7 degrees of freedom, so that one outlier does not decide between the filters.
        fit = -np.log(spread) / 2 - 4 * np.log1p(innovation**2 / spread / 7)
        log_likelihood = _MEMORY**months * log_likelihood + fit * known[:, None]
        jump = np.maximum(innovation**2 - _BREAK**2 * spread, 0)
        covariance[..., 0, 0] += jump
        shared[..., 0] += jump
        gain = shared / (spread + jump)[..., None] * known[:, None, None]
        state += gain * innovation[..., None]
        covariance -= gain[..., None] * shared[..., None, :]
        if started.any():
            usual = softmax(log_likelihood[started], axis=1).mean(axis=0) + 0.1 / len(size)
            weights = softmax(log_likelihood + np.log(usual), axis=1)[:, None]
            parts = (covariance[..., 0, 0], covariance[..., 0, 1], covariance[..., 1, 1], *drift.T[:2], extra**2)
            states[started, period] = (weights @ state)[started, 0]
            variances[started, period] = (weights @ np.stack(np.broadcast_arrays(*parts), axis=-1))[started, 0]
    return Smoothed(states, variances, season, damping)
