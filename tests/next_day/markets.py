"""Synthetic shares whose returns follow a planted rule."""

import numpy as np
import pandas as pd

from techtrend.analysis.next_day.panel import Inputs, build_panel
from techtrend.analysis.prices.history import history_of
from techtrend.core.settings.next_day import NextDaySettings


def share(ticker, returns, seed=0):
    rng = np.random.default_rng(seed)
    close = 100 * np.exp(np.cumsum(returns))
    opening = np.append(100, close[:-1]) * np.exp(rng.normal(0, 0.002, len(close)))
    reach = np.exp(rng.uniform(0, 0.01, len(close)))
    return pd.DataFrame(
        {
            "ticker": ticker,
            "date": pd.bdate_range("2015-01-05", periods=len(close)),
            "open": opening,
            "high": np.maximum(opening, close) * reach,
            "low": np.minimum(opening, close) / reach,
            "close": close,
            "adj_close": close,
            "volume": rng.integers(1e6, 2e6, len(close)).astype(float),
        }
    )


def echoing(ticker, echoes, seed=0):
    """Each day's return is noise plus that day's `echoes` times the return of the day before."""
    returns = np.random.default_rng(seed).normal(0, 0.01, len(echoes))
    for day in range(1, len(returns)):
        returns[day] += echoes[day] * returns[day - 1]
    return share(ticker, returns, seed + 1000)


def panel_of(shares, first_test_day, settings=None, **inputs):
    histories = {rows["ticker"][0]: history_of(rows) for rows in shares}
    since = shares[0]["date"][first_test_day]
    return build_panel(Inputs(histories, **inputs), list(histories), since, settings or NextDaySettings())
