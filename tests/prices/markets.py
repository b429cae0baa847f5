"""Synthetic prices."""

import numpy as np
import pandas as pd

from techtrend.analysis.prices.history import history_of


def prices_from(returns, ticker="AAA", end="2023-12-29"):
    close = 50 * np.exp(np.cumsum(returns))
    bars = {"open": close, "high": close * 1.01, "low": close * 0.99, "close": close, "adj_close": close}
    return pd.DataFrame({"ticker": ticker, "date": pd.bdate_range(end=end, periods=len(close)), **bars, "volume": 1e6})


def market(seed, shares=8, years=12, drift=0.0, common=0.5, signal=0.0, end="2023-12-29"):
    """Random walks that share a `common` factor. `signal` plants a drift that wanders slowly, so that trends last."""
    random, days = np.random.default_rng(seed), years * 250
    shocks = common * random.normal(size=(days, 1)) + np.sqrt(1 - common**2) * random.normal(size=(days, shares))
    trend = np.zeros((days, shares))
    for day, nudge in enumerate(random.normal(size=(days - 1, shares)), start=1):
        trend[day] = 0.997 * trend[day - 1] + np.sqrt(1 - 0.997**2) * nudge
    returns = drift / 250 + (shocks + signal * trend) * np.linspace(0.012, 0.03, shares)
    return pd.concat([prices_from(returns[:, share], f"S{share}", end) for share in range(shares)], ignore_index=True)


FAULT_DAYS = (60, 80, 100, 102, 104, 130, 131, 160, 163, 200)


def with_faults(prices):
    """Faults that later days reveal or explain, on the rows numbered in FAULT_DAYS."""
    prices, bars = prices.copy(), ["open", "high", "low", "close", "adj_close"]
    # A crash on heavy trading, which is undone four days later.
    prices.loc[100:103, bars] *= 0.45
    prices.loc[100, "volume"] *= 20
    # What looks like a split, until the next day's turmoil.
    prices.loc[130:, bars] *= 0.5
    prices.loc[131:, bars] *= 0.85
    # A split that the feed takes back.
    prices.loc[160:162, bars] *= 0.25
    # A dividend, and three broken adjustments, the last of which discredits it.
    for day, factor in ((50, 0.98), (60, 0.5), (80, 0.5), (200, 0.5)):
        prices.loc[: day - 1, "adj_close"] *= factor
    return prices


def histories(prices):
    return [history_of(rows) for _, rows in prices.groupby("ticker")]
