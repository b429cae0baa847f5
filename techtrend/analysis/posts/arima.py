"""Automatic ARIMA: differences by the KPSS test, then the orders with the best AICc.

statsmodels has the test, the estimator and the criterion, but no search that joins them. The estimator is Hannan and
Rissanen's: maximum likelihood, which auto-ARIMA libraries use, is too slow for a baseline fitted to hundreds of series.
"""

import warnings
from collections.abc import Iterator
from itertools import product

import numpy as np
from scipy.signal import lfilter
from statsmodels.tools.eval_measures import aicc
from statsmodels.tsa.arima.estimators.hannan_rissanen import hannan_rissanen
from statsmodels.tsa.arima_process import arma_impulse_response
from statsmodels.tsa.stattools import kpss

_MOST_DIFFERENCES = 2
_MOST_ORDER = 2
_KPSS_AT_5_PERCENT = 0.463
_PERIODS_PER_PARAMETER = 8


def auto_arima(series: np.ndarray, horizon: int) -> tuple[np.ndarray, np.ndarray]:
    """The forecast and its standard error, for a series without gaps."""
    differences = 0
    while differences < _MOST_DIFFERENCES and _is_nonstationary(np.diff(series, differences)):
        differences += 1
    changes = np.diff(series, differences)
    mean = changes.mean() if differences < 2 else 0.0
    centred = changes - mean
    white_noise = (np.ones(1), np.ones(1))
    ar, ma = white_noise
    # A series too short for any other order may be too short for an AICc as well.
    if fitted := list(_candidates(centred)):
        ar, ma = min([white_noise, *fitted], key=lambda polynomials: _aicc(centred, *polynomials))
    shocks = lfilter(ar, ma, centred)
    forecast = lfilter(ma, ar, np.append(shocks, np.zeros(horizon)))[-horizon:] + mean
    response = arma_impulse_response(ar, ma, horizon)
    for order in reversed(range(differences)):
        forecast, response = np.diff(series, order)[-1] + forecast.cumsum(), response.cumsum()
    return forecast, shocks.std() * np.sqrt(np.cumsum(response**2))


def _is_nonstationary(series: np.ndarray) -> bool:
    if len(series) < 6 or np.ptp(series) < 1e-9:
        return False
    with warnings.catch_warnings(action="ignore"):  # It warns whenever the p-value lies outside its table.
        return bool(kpss(series, nlags=int(3 * np.sqrt(len(series)) / 13))[0] > _KPSS_AT_5_PERCENT)


def _candidates(centred: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The AR and MA lag polynomials of each order that the series is long enough for."""
    for p, q in product(range(_MOST_ORDER + 1), repeat=2):
        if 0 < p + q <= min(3, len(centred) // _PERIODS_PER_PARAMETER - 1) and np.ptp(centred) > 1e-9:
            long_order = max(2 * max(p, q), min(len(centred) // 5, 12))
            with warnings.catch_warnings(action="ignore"):  # Of singular fits, which the next line turns away.
                fit, _ = hannan_rissanen(centred, p, q, demean=False, initial_ar_order=long_order, unbiased=False)
            if np.isfinite(fit.params).all() and fit.is_stationary and fit.is_invertible:
                yield fit.ar_poly.coef, fit.ma_poly.coef


def _aicc(centred: np.ndarray, ar: np.ndarray, ma: np.ndarray) -> float:
    residuals = lfilter(ar, ma, centred)
    log_likelihood = -len(centred) / 2 * np.log(np.mean(residuals**2) + 1e-18)
    return float(aicc(log_likelihood, len(centred), len(ar) + len(ma)))
