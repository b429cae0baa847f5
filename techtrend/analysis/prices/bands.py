"""A forecast is a 10-50-90 band of log returns. Its odds, its rows and its scores all derive from that."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from techtrend.analysis.learning import metrics
from techtrend.analysis.learning.metrics import BAND, Measure
from techtrend.analysis.prices.history import HORIZONS

NORMAL_BAND = ndtri(BAND)
BAND_COLUMNS = ["return_p10", "return_p50", "return_p90"]
BASELINE = "drift-and-volatility"


def chance_of_rise(bands: np.ndarray) -> np.ndarray:
    """Each half of the band is read as half a normal curve, so the odds can never contradict the band."""
    low, median, high = np.moveaxis(bands, -1, 0)
    half_width = np.where(median > 0, median - low, high - median)
    # Real tails are fatter than a normal curve's, so nothing is called certain.
    return ndtr(NORMAL_BAND[-1] * median / half_width).clip(0.01, 0.99)


def forecast_rows(origins: pd.DataFrame, bands: Mapping[str, np.ndarray]) -> pd.DataFrame:
    """Rows of `forecasts`, by model, then horizon, then origin. A model's bands are origins x horizons x 3."""
    return pd.concat(
        origins.assign(horizon_days=horizon, model=model, p_up=chance_of_rise(own[:, at])).assign(
            **dict(zip(BAND_COLUMNS, np.expm1(own[:, at]).T, strict=True))
        )
        for model, own in bands.items()
        for at, horizon in enumerate(HORIZONS)
    )


def score_forecasts(task: str, forecasts: pd.DataFrame) -> pd.DataFrame:
    """Rows of `scores` for forecasts with an actual_return, beside the naive rules. Intervals resample whole years."""
    scores = [metrics.score_rows(task, "", {})]
    known = forecasts[forecasts["actual_return"].notna() & forecasts["horizon_days"].isin(HORIZONS)]
    for horizon, rows in known.groupby("horizon_days"):
        by_model = {model: own.set_index(["origin_date", "ticker"]) for model, own in rows.groupby("model", sort=False)}
        cases = by_model[BASELINE].sort_index()
        actual = np.log1p(cases["actual_return"].to_numpy(float))
        measures = {model: _measures(actual, own.reindex(cases.index)) for model, own in by_model.items()}
        for model in by_model.keys() - {BASELINE}:
            measures[model]["pinball_ratio"] = measures[model]["pinball"].over(measures[BASELINE]["pinball"])
        measures["no-change"] = {"mae": metrics.mae(actual, 0), "brier": metrics.brier(actual > 0, 0.5)}
        measures["always-up"] = {"direction": metrics.accuracy(actual > 0, True), "brier": metrics.brier(actual > 0, 1)}
        years = pd.DatetimeIndex(cases.index.get_level_values("origin_date")).year
        scores.append(metrics.score_rows(task, f"{horizon} days", measures, years))
    return pd.concat(scores, ignore_index=True)


def _measures(actual: np.ndarray, forecasts: pd.DataFrame) -> dict[str, Measure]:
    # A published method's path that ends at zero would have an infinite error, and so drop out of the score.
    bands = np.log1p(forecasts[BAND_COLUMNS].to_numpy(float).clip(min=-0.99))
    low, median, high = bands.T
    return {
        "pinball": metrics.pinball(actual, bands),
        "coverage": metrics.coverage(actual, low, high),
        "brier": metrics.brier(actual > 0, forecasts["p_up"].to_numpy(float)),
        "mae": metrics.mae(actual, median),
        "direction": metrics.mean(np.where(np.isnan(median), np.nan, (median > 0) == (actual > 0))),
    }
