"""The published method's scaling and up-or-down rule, and its Elastic Net alone, untuned."""

import numpy as np
import pandas as pd

from techtrend.analysis.prices.faults import cleaned_prices
from techtrend.analysis.prices.history import YEAR, history_of

PUBLISHED_FEWEST_DAYS = 3 * YEAR
ADJUSTED = 3
"""The adjusted close's place among a day's five values."""


class ScaledPrices:
    """A share's open, high, low, adjusted close and volume, each scaled to 0..1 over the days given."""

    def __init__(self, prices: pd.DataFrame) -> None:
        values = cleaned_prices(prices).to_numpy(float)
        self.closes = values[:, ADJUSTED]
        spans = np.ptp(values, axis=0)
        self.days = (values - values.min(axis=0)) / np.where(spans > 0, spans, 1)

    def in_currency(self, scaled_closes: np.ndarray) -> np.ndarray:
        return scaled_closes * np.ptp(self.closes) + self.closes.min()


def trend_of(path: np.ndarray, earlier_closes: np.ndarray) -> float:
    """The path's mean against the mean of the two years before it: 0.08 is 8% higher."""
    return float(max(path.mean(), 0) / earlier_closes[-2 * YEAR :].mean() - 1)


def up_or_down(trend: float) -> str:
    return "up" if trend > 0 else "down"


def elastic_net_trend(prices: ScaledPrices) -> float:
    """The trend of the multivariate year-ahead path, which is one prediction from each of the last 250 days."""
    from sklearn.linear_model import ElasticNet

    model = ElasticNet(alpha=0.01, l1_ratio=0.5).fit(prices.days[:-YEAR], prices.days[YEAR:, ADJUSTED])
    return trend_of(prices.in_currency(model.predict(prices.days[-YEAR:])), prices.closes)


def elastic_net_call(prices: pd.DataFrame) -> str | None:
    """From one ticker's rows of the `prices` view: up, down, or None with under three years of them."""
    if len(prices) < PUBLISHED_FEWEST_DAYS:
        return None
    return up_or_down(elastic_net_trend(ScaledPrices(history_of(prices).rows)))
