"""The MACD detector of Tattershall, Nenadic and Stevens (Scientometrics 122), for all terms at once."""

import numpy as np
from scipy.special import xlogy

from techtrend.analysis.news.kleinberg import Spans
from techtrend.analysis.news.timeline import Cells
from techtrend.analysis.news.tokens import Floats, run_starts

_TERMS_AT_A_TIME = 10_000
_ROUNDING = 1e-12


def burstiness(shares: Floats) -> Floats:
    """Takes periods by terms."""
    macd = _moving_average(shares, 6) - _moving_average(shares, 12)
    return (macd - _moving_average(macd, 3)) / np.sqrt(_moving_average(shares, 3).max(axis=0).clip(min=_ROUNDING))


def _moving_average(values: Floats, span: int) -> Floats:
    average = values.copy()
    for period in range(1, len(values)):
        average[period] = average[period - 1] + 2 / (span + 1) * (values[period] - average[period - 1])
    return average


def macd(cells: Cells, periods: int) -> tuple[Spans, Floats]:
    """Runs of positive burstiness that hold more stories than the term's usual share explains. Chance alone makes such
    runs all the time, so each comes with the log-likelihood ratio of its stories."""
    starts = run_starts(cells.term)
    column = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(cells.term)))
    run, weight = np.zeros(len(column), dtype=np.int64), np.zeros(len(column))
    for start in range(0, len(starts), _TERMS_AT_A_TIME):
        rows = slice(*np.searchsorted(column, [start, start + _TERMS_AT_A_TIME]))
        where = cells.period[rows], column[rows] - start
        shares = np.zeros((periods, where[1][-1] + 1))
        shares[where] = cells.count[rows] / (cells.through[rows] - cells.before[rows])
        rise = burstiness(shares)
        # The first period has no burstiness, so a run never reaches from one term into the next.
        runs = np.cumsum((rise <= _ROUNDING).T).reshape(-1, periods).T
        run[rows] = runs[where]
        weight[rows] = np.bincount(runs.ravel(), rise.clip(min=0).ravel())[run[rows]] * (rise[where] > _ROUNDING)

    rising = np.flatnonzero(weight)
    groups = run_starts(column[rising], run[rising])
    first, last = rising[groups], np.maximum.reduceat(rising, groups)
    stories = np.add.reduceat(cells.count[rising], groups)
    expected = (cells.through[last] - cells.before[first]) * cells.share[first]
    evidence, raised = xlogy(stories, stories / expected) - stories + expected, stories > expected
    return Spans(first[raised], last[raised], weight[first[raised]]), evidence[raised]
