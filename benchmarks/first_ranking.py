"""The ranking of version 0.1, which the forecast must beat: each trend's own rate of growth over twelve quarters."""

import numpy as np

from techtrend.analysis.trends.ranking import data_end

_RATES = np.linspace(-2, 2, 401)
# Student's t, which holds back a rate seen in few documents.
_PRIOR = (1 + (_RATES / 0.3) ** 2 / 3) ** -2
# The window's time, stretched so that its newest quarters tell most.
_YEARS = -np.arange(12) / 4
_TIMES = np.expm1(_YEARS / 2) * _YEARS.std() / np.exp(_YEARS / 2).std()


def expected_growth(labels, members):
    """The posterior mean of each label's exponential rate, with a level of its own in each stratum."""
    dates, strata = members["publication_date"], members["stratum"].to_numpy()
    quarter = (np.maximum((data_end(dates) - dates).dt.days.to_numpy(), 0) // (365.25 / 4)).astype(int)
    counts, inside = np.zeros((labels.max() + 1, strata.max() + 1, 24)), quarter < 24
    np.add.at(counts, (labels[inside], strata[inside], quarter[inside]), 1)
    recent = counts[:, :, : len(_TIMES)]
    exposure = np.maximum(recent.sum(axis=0) @ np.exp(np.outer(_TIMES, _RATES)), 1e-300)
    fit = np.outer(recent.sum(axis=1) @ _TIMES, _RATES) - recent.sum(axis=2) @ np.log(exposure)
    posterior = _PRIOR * np.exp((fit - fit.max(axis=1, keepdims=True)) / _dispersion(counts))
    return posterior @ _RATES / posterior.sum(axis=1)


def _dispersion(counts):
    """Documents come in batches, so neighbouring quarters differ by more than independent counts would."""
    first, second = counts[:, :, 0::2], counts[:, :, 1::2]
    part = first.sum(axis=0) / np.maximum((first + second).sum(axis=0), 1)
    variance = (first + second) * part * (1 - part)
    surprise = (first - (first + second) * part) ** 2
    informative = variance > 0.5
    return max(1.0, np.mean(surprise[informative] / variance[informative])) if informative.sum() >= 10 else 1.0
