"""What a replayed outlook is measured against: its rivals, and what followed."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from techtrend.analysis.prices.bands import BASELINE, forecast_rows
from techtrend.analysis.prices.history import YEAR, History, poolable
from techtrend.analysis.prices.panel import Pool
from techtrend.analysis.prices.published_call import PUBLISHED_FEWEST_DAYS, ScaledPrices, elastic_net_trend


def rival_forecasts(
    histories: Mapping[str, History], forecasts: pd.DataFrame, usual_drift: float
) -> Iterator[pd.DataFrame]:
    """For the shares in `forecasts`: the published Elastic Net, and the baseline if it is not among them already."""
    forecast = [histories[ticker] for ticker in forecasts["ticker"].unique()]
    if BASELINE not in forecasts["model"].to_numpy():
        panel = Pool(poolable(histories.values()), usual_drift).latest(forecast)
        yield forecast_rows(panel.origins, {BASELINE: panel.bands(slice(None))})
    yield pd.DataFrame(_elastic_net_row(history) for history in forecast if len(history.rows) >= PUBLISHED_FEWEST_DAYS)


def _elastic_net_row(history: History) -> dict[str, object]:
    change = elastic_net_trend(ScaledPrices(history.rows))
    origin = {"ticker": history.ticker, "origin_date": pd.Timestamp(history.last_date)}
    return origin | {"horizon_days": YEAR, "model": "elastic-net", "return_p50": change}


def with_outcomes(forecasts: pd.DataFrame, later: Mapping[str, History]) -> pd.DataFrame:
    """Adds actual_return, from histories that run on past the forecasts."""
    actual = np.full(len(forecasts), np.nan)
    origins = forecasts["origin_date"].to_numpy("datetime64[D]")
    for (ticker, horizon), rows in forecasts.groupby(["ticker", "horizon_days"]).indices.items():
        history = later[ticker]
        actual[rows] = history.later_returns(horizon)[np.searchsorted(history.dates, origins[rows], "right") - 1]
    return forecasts.assign(actual_return=np.expm1(actual))
