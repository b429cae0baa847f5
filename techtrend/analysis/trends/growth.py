"""Shares and their change, measured only among documents of like coverage."""

import numpy as np
from numpy.typing import NDArray

WINDOW_YEARS = 3
_ROUNDS = 50


def share_ratio(later: NDArray, earlier: NDArray) -> NDArray:
    """Mantel and Haenszel's ratio of each trend's share in two periods, from counts by trend and stratum."""
    later_total, earlier_total = later.sum(axis=0), earlier.sum(axis=0)
    both = np.maximum(later_total + earlier_total, 1)
    above, below = later @ (earlier_total / both), earlier @ (later_total / both)
    return np.divide(above, below, out=np.full(len(later), np.nan), where=below > 0)


def level_shares(counts: NDArray, totals: NDArray | None = None) -> NDArray:
    """Each group's share in each period, with the mix of strata held fixed. With one stratum it is the plain share.

    `counts` is by group, stratum and period. Groups that overlap or leave documents out need the `totals` of all.
    """
    everything = counts.sum(axis=0) if totals is None else totals
    observed, by_stratum = counts.sum(axis=1), counts.sum(axis=2)
    course = np.ones_like(observed)
    for _ in range(_ROUNDS):
        level = by_stratum / np.maximum(course @ everything.T, 1e-9)
        course = observed / np.maximum(level @ everything, 1e-9)
    shares = course * (level @ everything.sum(axis=1))[:, None]
    whole = shares.sum(axis=0) if totals is None else totals.sum()
    return np.divide(shares, whole, out=np.full_like(shares, np.nan), where=everything.sum(axis=0) > 0)
