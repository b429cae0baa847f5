"""The one test behind the words "skill shown"."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit

RISK = 0.05
"""The accepted chance of claiming skill where there is none."""


def beats_baseline(gains: ArrayLike, periods: ArrayLike, risk: float = RISK) -> bool:
    """Whether the mean gain is above zero by more than chance explains: a one-sided t-test clustered by period.

    `gains` is, for each case, the baseline's loss less the model's. `periods` labels each case with a number that
    rises with time. Shares move together, so a period counts as one observation. Forecasts reach into the next
    period, so the covariance of neighbouring periods is added to the variance where it is positive.
    """
    gains = np.asarray(gains, dtype=float)
    sums = np.bincount(np.unique(periods, return_inverse=True)[1], gains - gains.mean())
    if len(sums) < 2:
        return False
    variance = (sums @ sums + 2 * np.maximum(0, sums[1:] @ sums[:-1])) * len(sums) / (len(sums) - 1)
    return bool(gains.sum() > stdtrit(len(sums) - 1, 1 - risk) * np.sqrt(variance))
