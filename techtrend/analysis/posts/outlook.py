"""Every model's forecast of a data set, and the outlook that blends them.

Shares are forecast, and the site's total apart from them. A forecast of posts is the product of the two.
"""

import numpy as np
import pandas as pd

from techtrend.analysis.posts import rules
from techtrend.analysis.posts.data_set import DataSet, days_in
from techtrend.analysis.posts.history import HALF_POST, History, histories
from techtrend.analysis.posts.network import lstm_band
from techtrend.core.checkpoint import CheckpointStore
from techtrend.core.interfaces import Map
from techtrend.core.notice import Notice
from techtrend.core.settings.demand import DemandSettings

WEIGHTS = {"smoothing": 0.5, "lstm": 0.5}
_RULES = {
    "smoothing": rules.smoothing,
    "linear": rules.linear,
    "last-value": rules.last_value,
    "seasonal": rules.seasonal,
}
_ENDS = ("p10", "p50", "p90")


def forecast_data_set(
    data_set: DataSet, settings: DemandSettings, seed: int, checkpoints: CheckpointStore, map: Map = map
) -> tuple[pd.DataFrame, pd.DataFrame, list[Notice]]:
    """Rows of `demand_forecasts`, and each technology's expected growth. All periods must be finished."""
    asked = round(settings.months * data_set.periodicity.per_year / 12)
    steps = np.arange(1, min(asked, len(data_set.counts)) + 1)
    shares, total = histories(data_set)
    bands, totals = ({name: rules.banded(rule, h, steps) for name, rule in _RULES.items()} for h in (shares, total))
    bands["arima"], totals["arima"] = rules.arima(shares, steps), rules.arima(total, steps)
    notices = []
    if len(steps) < asked:
        message = (
            f"{data_set.name} has only {len(steps)} {data_set.period}s, so it is forecast no further ahead than that."
        )
        notices.append(Notice("info", data_set.name, message))
    if network := lstm_band(shares, steps, settings, seed, checkpoints, map):
        bands["lstm"], tuned = network
        if tuned.cut_short:
            message = (
                f"Tuning for {data_set.name} ran out of time after {tuned.trials} trials. The next run resumes it."
            )
            notices.append(Notice("info", data_set.name, message))
    blended = [name for name in WEIGHTS if name in bands]
    median = np.average([bands[name][..., 1] for name in blended], axis=0, weights=[WEIGHTS[name] for name in blended])
    bands = {"outlook": bands["smoothing"] + (median - bands["smoothing"][..., 1])[..., None], **bands}
    rows = [_rows(data_set, name, band, totals.get(name, totals["smoothing"])[0]) for name, band in bands.items()]
    return pd.concat(rows, ignore_index=True), _growth(data_set, shares, bands["outlook"]), notices


def _rows(data_set: DataSet, model: str, band: np.ndarray, daily_total: np.ndarray) -> pd.DataFrame:
    technologies, horizon, _ = band.shape
    targets = pd.period_range(data_set.counts.index[-1] + 1, periods=horizon)
    total = np.maximum(np.exp(daily_total[:, 1]) * days_in(targets) - HALF_POST, 1)[:, None]
    # The share's error and the total's are taken to be independent.
    widened = band[..., [1]] + np.hypot(band - band[..., [1]], daily_total - daily_total[:, [1]]) * rules.SIDES
    shares = np.clip(np.exp(np.minimum(band, 1)) - HALF_POST / total, 0, 1)
    posts = np.maximum(np.exp(np.minimum(widened, np.log1p(HALF_POST / total) + widened - band)) * total - HALF_POST, 0)
    rows = pd.DataFrame(
        {
            "technology": data_set.counts.columns.repeat(horizon),
            "target_date": np.tile(targets.start_time, technologies),
            "model": model,
            "horizon": np.tile(np.arange(1, horizon + 1), technologies),
        }
    )
    rows[[f"{unit}_{end}" for unit in ("posts", "share") for end in _ENDS]] = np.dstack([posts, shares]).reshape(-1, 6)
    return rows


def _growth(data_set: DataSet, shares: History, band: np.ndarray) -> pd.DataFrame:
    """From today's level, and with the season taken out."""
    end = np.array([shares.last + band.shape[1]])
    present = shares.smoothed.level[:, [shares.last]] + shares.smoothed.seasonal(shares.last, end)
    return pd.DataFrame(
        np.expm1(band[:, -1] - present), data_set.counts.columns, ["growth_low", "growth", "growth_high"]
    )
