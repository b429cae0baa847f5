"""A simulated long-or-flat strategy. It decides at a close and trades at the next open."""

import numpy as np
import pandas as pd

from techtrend.analysis.prices.history import YEAR


def positions(days: pd.DataFrame, cost: float) -> pd.Series:
    """1 for long and 0 for flat. It buys or sells only where the expected move pays for the trade."""
    expected = days["expected_return"]
    signals = (expected > 0).astype(float).where(expected.abs() > cost)
    return signals.groupby(days["ticker"]).ffill().fillna(0)


def performance(days: pd.DataFrame, long: pd.Series, cost: float) -> dict[str, float]:
    """Each share starts with an equal part of the money, which stays its own. Cash earns nothing.

    `days` is in date order within each ticker, and `held` is the return from the next open to the one after it.
    """
    trades = (long - long.groupby(days["ticker"]).shift(fill_value=0)).abs()
    growth = ((1 - cost * trades) * (1 + long * days["held"])).groupby(days["ticker"]).cumprod()
    parts = days.assign(growth=growth).pivot(index="target_date", columns="ticker", values="growth")
    worth = np.append(1, parts.ffill().fillna(1).mean(axis=1))
    returns = worth[1:] / worth[:-1] - 1
    return {
        "return": worth[-1] - 1,
        "sharpe": returns.mean() / returns.std() * np.sqrt(YEAR) if returns.std() else np.nan,
        "drawdown": (1 - worth / np.maximum.accumulate(worth)).max(),
        "turnover": trades.sum() / parts.shape[1] / len(returns) * YEAR,
    }
