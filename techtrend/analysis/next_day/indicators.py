"""Features from one share's own prices. Each uses only its own day and earlier ones."""

import numpy as np
import pandas as pd
import talib

from techtrend.analysis.prices.history import History

GROUPS = {
    "prices": ("close", "open", "high", "low", "volume"),
    "trend": ("sma", "wma", "macd"),
    "momentum": ("momentum", "stochastic_k", "stochastic_d", "rsi", "williams_r"),
    "volume": ("obv",),
    "volatility": ("atr", "bollinger_width", "bollinger_position", "volatility"),
    "ratios": ("range_ratio", "open_close_ratio"),
}
WARM_UP_DAYS = 35
"""MACD, the slowest, has its first value on the 34th day."""

_DAYS = 10
_USUAL_DAYS = 60
_CALMEST = 1e-3


def adjusted_bars(history: History) -> pd.DataFrame:
    """Prices with dividends reinvested and false jumps removed. They start at 1, so later days cannot restate them."""
    days = history.days
    close = np.exp(history.log_prices)
    shape = days[["open", "high", "low"]].astype(float).div(days["close"], axis=0).fillna(1)
    returns = pd.Series(history.returns)
    volatility = np.sqrt((returns**2).ewm(span=_USUAL_DAYS).mean()).clip(lower=_CALMEST).fillna(_CALMEST)
    return shape.mul(close, axis=0).assign(close=close, volume=days["volume"].astype(float), volatility=volatility)


def price_features(bars: pd.DataFrame, *, levels: bool) -> pd.DataFrame:
    """With `levels`, as published. Otherwise in units of recent volatility, so that shares can be pooled."""
    opening, high, low, close, volume, volatility = (
        bars[name].to_numpy(float) for name in ("open", "high", "low", "close", "volume", "volatility")
    )
    upper, middle, lower = talib.BBANDS(close, 2 * _DAYS)
    fast, slow = talib.STOCHF(high, low, close, 14, 3)
    found = pd.DataFrame(
        {
            **{name: bars[name] for name in GROUPS["prices"]},
            "sma": talib.SMA(close, _DAYS),
            "wma": talib.WMA(close, _DAYS),
            "macd": talib.MACD(close)[0],
            "momentum": talib.MOM(close, _DAYS),
            "stochastic_k": fast,
            "stochastic_d": slow,
            "rsi": talib.RSI(close),
            "williams_r": talib.WILLR(high, low, close),
            "obv": talib.OBV(close, np.nan_to_num(volume)),
            "atr": talib.ATR(high, low, close),
            "bollinger_width": (upper - lower) / middle,
            "bollinger_position": (close - middle) / np.where(upper > lower, upper - middle, np.nan),
            "volatility": np.log(volatility),
            "range_ratio": (high - low) / low,
            "open_close_ratio": (close - opening) / opening,
        }
    )
    if levels:
        return found
    before = found["close"].shift()
    traded = found["volume"].where(volume > 0)
    usual = traded.rolling(_USUAL_DAYS, min_periods=_DAYS).median()
    relative = {
        **{name: np.log(found[name] / before) for name in ("close", "open", "high", "low")},
        **{name: np.log(close / found[name]) for name in ("sma", "wma")},
        **{name: found[name] / close for name in ("macd", "momentum", "atr")},
        **{name: found[name] for name in ("bollinger_width", *GROUPS["ratios"])},
    }
    scaled = {name: values / volatility for name, values in relative.items()}
    return found.assign(**scaled, volume=np.log(traded / usual), obv=found["obv"].diff(_DAYS) / usual)
