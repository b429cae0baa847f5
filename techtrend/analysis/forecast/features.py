"""What the forecast knows about a group of documents.

A feature is one function, listed in `FEATURES`. `python -m benchmarks.forecast --write` then trains on it, and
`backtest trends` grades its top five. It must give zero, or what is usual, where its input is missing.
"""

from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from techtrend.analysis.forecast.known import EARLIER, RECENT, Groups, Known
from techtrend.analysis.trends.growth import WINDOW_YEARS
from techtrend.analysis.trends.space import in_parts, one_hot

Feature = Callable[[Groups], NDArray]
"""Gives one number for each group."""


def drift(groups: Groups) -> NDArray:
    """How far the group lies in the direction in which all the documents have moved over eight years.

    This pools the evidence of related groups, which a group's own counts cannot.
    """
    rows = groups.known.rows_of(8)
    return _drift(groups, "drift", rows, pd.Series(-groups.known.age[rows]).rank().to_numpy(), penalty=25)


def latest_drift(groups: Groups) -> NDArray:
    """The same for the direction in which the last year or two differ from the years before."""
    rows = groups.known.rows_of(6)
    return _drift(groups, "latest drift", rows, np.exp(-groups.known.age[rows]), penalty=10)


def momentum(groups: Groups) -> NDArray:
    """How late in the last window the group's own documents fall, in standard deviations."""
    known = groups.known
    rows, lateness = known.rows_of(WINDOW_YEARS), np.exp(-known.age / 1.5)
    return groups.lean(lateness, prior=40) / _spread(known.within_strata(lateness[rows], rows))


def last_change(groups: Groups) -> NDArray:
    """The log of its share in the last window over that in the one before."""
    return groups.change(RECENT, EARLIER)


def below_high(groups: Groups) -> NDArray:
    """How far, as a log ratio, it must climb to regain the earlier window's share."""
    return np.maximum(-last_change(groups), 0)


def counting_noise(groups: Groups) -> NDArray:
    return 1 / np.sqrt(groups.size + 1)


def log_share(groups: Groups) -> NDArray:
    return np.log((groups.size + 1) / (groups.known.totals[:, RECENT].sum() + 1))


def one_filer(groups: Groups) -> NDArray:
    """How much more than the usual cluster it rests on its leading filer. One filer's programme tends to end."""
    clusters = Groups(groups.known, one_hot(pd.factorize(groups.known.documents["cluster_id"])[0]))
    return _leading_part(groups) - _leading_part(clusters) @ clusters.size / max(clusters.size.sum(), 1)


def yearly_growth(groups: Groups) -> NDArray:
    """Last year's documents over the year before's, each plus one."""
    last_year, year_before = groups.counts.sum(axis=1)[:, :2].T
    return (last_year + 1) / (year_before + 1)


FEATURES: dict[str, Feature] = {
    "drift": drift,
    "latest drift": latest_drift,
    "momentum": momentum,
    "last change": last_change,
    "below its high": below_high,
    "counting noise": counting_noise,
    "share": log_share,
    "one filer": one_filer,
}
"""By the name under which it is weighted and graded."""

BASELINES: dict[str, Feature] = {
    "biggest": lambda groups: groups.size,
    "smallest": lambda groups: -groups.size,
    "last year's growth": yearly_growth,
}
"""Naive rankings, which are graded but not trained on."""


def feature_table(groups: Groups, names: Iterable[str]) -> pd.DataFrame:
    return pd.DataFrame({name: (BASELINES | FEATURES)[name](groups) for name in names})


def _drift(groups: Groups, name: str, rows: NDArray[np.intp], recency: NDArray, penalty: float) -> NDArray:
    if name not in groups.known.fits:
        groups.known.fits[name] = _fitted_recency(groups.known, rows, recency, penalty)
    return groups.lean(groups.known.fits[name], prior=3)


def _fitted_recency(known: Known, rows: NDArray[np.intp], recency: NDArray, penalty: float) -> NDArray:
    """Each document's value in a ridge regression of the `rows`' standardised recency on their subjects."""
    target, width = known.within_strata(recency, rows), known.vectors.shape[1]
    target, strata = (target / _spread(target)).astype(np.float32), known.strata.max() + 1
    gram, moments, totals = penalty * np.eye(width), np.zeros(width), np.zeros((strata, width))
    for part in in_parts(len(rows)):
        subjects = known.subjects(rows[part])
        gram += subjects.T @ subjects
        moments += subjects.T @ target[part]
        totals += one_hot(known.strata[rows[part]], strata) @ subjects
    # This centres the subjects within each stratum.
    gram -= totals.T @ (totals / np.maximum(np.bincount(known.strata[rows], minlength=strata), 1)[:, None])
    direction, fitted = np.linalg.solve(gram, moments).astype(np.float32), np.zeros(len(known))
    for part in in_parts(len(rows)):
        fitted[rows[part]] = known.subjects(rows[part]) @ direction
    return fitted


def _leading_part(groups: Groups) -> NDArray:
    """The leading filer's part of each group, beyond that filer's part of all: zero in one company's portfolio."""
    filer = pd.factorize(groups.known.documents["company"])[0]
    filers, recent = one_hot(filer, max(filer.max(), 0) + 1).T, groups.known.year < WINDOW_YEARS
    held = groups.recent @ filers
    usual = (recent.astype(float) @ filers / max(recent.sum(), 1))[held.argmax(axis=1)]
    return np.maximum(held.max(axis=1).toarray() - usual * groups.size, 0) / (groups.size + 3)


def _spread(centred: NDArray) -> float:
    """The standard deviation, kept from zero for documents that are all of one date."""
    return max(float(np.sqrt(np.square(centred).sum() / max(len(centred), 1))), 1e-6)
