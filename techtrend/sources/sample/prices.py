"""Synthetic share prices, laid out as Yahoo's CSV. They are random walks, so an honest outlook shows no skill."""

from datetime import date, timedelta
from random import Random

import numpy as np
import pandas as pd

_TRADING_DAYS = 12 * 252


def yahoo_history(random: Random, today: date) -> pd.DataFrame:
    draw = np.random.default_rng(random.getrandbits(32))
    days = pd.bdate_range(end=today - timedelta(days=1), periods=_TRADING_DAYS)
    volatility = draw.uniform(0.012, 0.024)
    close = draw.uniform(15, 80) * np.exp(np.cumsum(draw.normal(0.0003, volatility, len(days))))
    opening = np.r_[close[0], close[:-1]] * np.exp(draw.normal(0, volatility / 3, len(days)))
    reach = np.exp(np.abs(draw.normal(0, volatility / 2, (2, len(days)))))
    columns = {
        "Date": days.date,
        "Open": opening,
        "High": np.maximum(opening, close) * reach[0],
        "Low": np.minimum(opening, close) / reach[1],
        "Close": close,
        "Adj Close": close,
        "Volume": draw.lognormal(14, 0.4, len(days)).astype(int),
    }
    return pd.DataFrame(columns).round(4)
