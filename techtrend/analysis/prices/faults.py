"""Telling faults in a price feed from real jumps.

A real jump comes with heavy trading, and often unfolds within the day. A bad split or a change of unit moves the whole
day's prices by a round factor overnight, while the money that changes hands stays about the same.
"""

import numpy as np
import pandas as pd

# Just under a three-for-two split, the smallest that stands out from an ordinary bad day.
_JUMP = np.log(1.4)
_BEYOND_ANY_MARKET = np.log(40)
_HEAVY_TRADING = 3
_USUAL_DAYS = 20
_UNDONE_WITHIN_DAYS = 10
_SPLITS = np.log([1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 25, 30])


def daily_returns(prices: pd.DataFrame, *, hindsight: bool = True) -> tuple[np.ndarray, pd.DataFrame]:
    """One share's log returns, dividends included and NaN where unknown, and the days set aside.

    `prices` is in date order with positive closes. The days have the columns date, price_ratio and reason.
    Without `hindsight` each day is judged by itself and the days before it, so later rows cannot change its return.
    """
    adjusted = prices["adj_close"].to_numpy(float)
    plain = np.diff(np.log(prices["close"].to_numpy(float)), prepend=np.nan)
    total = np.diff(np.log(np.where(adjusted > 0, adjusted, np.nan)), prepend=np.nan)
    loaded = np.where(np.isnan(total), plain, total)

    # Adjusting can only explain a move away. Where it makes one, the plain close is the truth.
    misadjusted = np.abs(loaded) > np.abs(plain) + np.log(1.25)
    # A feed that does so again and again has the smaller dividends wrong too.
    times_misadjusted = misadjusted.sum() if hindsight else misadjusted.cumsum()
    returns = np.where(misadjusted | (times_misadjusted >= 3), plain, loaded)
    reasons = dict.fromkeys(np.flatnonzero(misadjusted).tolist(), "broken adjusted close")
    for day, reason in _false_jumps(prices, returns, hindsight).items():
        returns[day], reasons[day] = np.nan, reason
    # The `prices` view marks where two downloads meet that may be on different bases.
    for day in np.flatnonzero(prices.get("seam", ())).tolist():
        returns[day], reasons[day] = np.nan, "downloads do not overlap"

    days = np.array(sorted(reasons), dtype=int)
    found = {"date": prices["date"].to_numpy()[days], "price_ratio": np.exp(loaded[days])}
    return returns, pd.DataFrame(found | {"reason": [reasons[day] for day in days]})


def cleaned_prices(prices: pd.DataFrame) -> pd.DataFrame:
    """Open, high, low, adj_close and volume with no gaps, and with the false jumps taken out of earlier days."""
    returns, _ = daily_returns(prices)
    close, last_adjusted = prices["close"].to_numpy(float), prices["adj_close"].iloc[-1]
    false_moves = np.cumsum(np.where(np.isnan(returns), np.diff(np.log(close), prepend=np.log(close[0])), 0))
    bars, levels = prices[["open", "high", "low"]], np.nancumsum(returns)
    bars = bars.where(bars > 0, prices["close"], axis=0).mul(np.exp(false_moves[-1] - false_moves), axis=0)
    adjusted = (last_adjusted if last_adjusted > 0 else close[-1]) * np.exp(levels - levels[-1])
    return bars.assign(adj_close=adjusted, volume=prices["volume"].fillna(0))


def _false_jumps(prices: pd.DataFrame, returns: np.ndarray, hindsight: bool) -> dict[int, str]:
    """The reason for each, by its row."""
    jumps = np.flatnonzero(np.abs(returns) > _JUMP).tolist()
    overnight = np.array([day for day in jumps if _leapt_overnight(prices, day, returns[day])], dtype=int)
    found: dict[int, str] = {}
    for day in overnight.tolist():
        size, seen = abs(returns[day]), returns if hindsight else returns[: day + 1]
        near = overnight[(np.abs(overnight - day) <= _UNDONE_WITHIN_DAYS) & (overnight < len(seen))]
        opposites = near[np.abs(returns[near] + returns[day]) < 0.08 * size].tolist()
        if abs(size - np.log(100)) < 0.3:
            found[day] = "100x error"
        elif size > _BEYOND_ANY_MARKET:
            found[day] = "bad split"
        elif opposites:
            # A jump and its reversal are kept or set aside together, or every later price would be off by the jump.
            if hindsight or any(earlier in found for earlier in opposites):
                found[day] = "bad split"
        elif _looks_like_split(prices, seen, day):
            found[day] = "bad split"
    return found


def _leapt_overnight(prices: pd.DataFrame, day: int, move: float) -> bool:
    """Whether most of the move lies between the two days' ranges, where nothing traded."""
    bars = np.column_stack([prices[name].to_numpy(float)[day - 1 : day + 1] for name in ("low", "high", "close")])
    before, after = (bar[bar > 0] for bar in bars)
    gap = np.log(max(after.min() / before.max(), before.min() / after.max()))
    return bool(gap > 0.7 * abs(move) or abs(move) > _BEYOND_ANY_MARKET)


def _looks_like_split(prices: pd.DataFrame, returns: np.ndarray, day: int) -> bool:
    size, volume = abs(returns[day]), prices["volume"].to_numpy(float)
    if not volume[day] > 0 and returns[day - 1] == 0:
        return True  # Nothing trades, and yet the price leaps.
    turmoil = (np.abs(np.delete(returns[day - 1 : day + 2], 1)) > 0.1).any()
    split_like = np.abs(_SPLITS - size).min() < 0.06 and not turmoil
    # Shares really do lose a third overnight, so a three-for-two split has to show more.
    modest = size < np.log(1.75)
    earlier = volume[max(0, day - _USUAL_DAYS) : day]
    if not (earlier > 0).any() or np.isnan(volume[day]):
        return bool(split_like and not modest)
    # A split multiplies the shares traded but not the money, and a reverse split can do the opposite.
    trading = volume[day] / np.median(earlier[earlier > 0]) * min(1, np.exp(returns[day]))
    return bool(trading < (1.5 if modest else _HEAVY_TRADING) and (split_like or size > np.log(3)))
