"""What the pooled models see: forecast origins across all shares, each described by its own past alone."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from techtrend.analysis.prices.bands import NORMAL_BAND
from techtrend.analysis.prices.history import FEWEST_DAYS, HORIZONS, YEAR, History

FEATURES = 5
_STEPS, _STEP_DAYS, _WEEK = 12, 20, 5
# Half-life in days: weight. Volatility is persistent over weeks, and returns to its own level over years.
_VOLATILITY_MIX = {15: 0.35, 60: 0.25, 750: 0.4}
_TYPICAL_VOLATILITY, _LEAST_VOLATILITY = 0.02, 1e-4
# How far a market's true yearly drift may plausibly lie from the usual one.
_DRIFT_DOUBT = 0.05
# And a share's from its market's, as a fraction of its yearly volatility.
_OWN_DRIFT_DOUBT = 0.3
_YEARS_AHEAD = np.array(HORIZONS) / YEAR


@dataclass(frozen=True)
class OriginPanel:
    """One row per origin. Arrays of two axes have one column per horizon."""

    origins: pd.DataFrame
    """ticker and origin_date."""
    sequences: np.ndarray
    """The network's input: origins x 12 steps of 20 days x FEATURES."""
    drift: np.ndarray
    spread: np.ndarray
    """The baseline: `drift` is the mean of the log return, and this its standard deviation."""
    later: np.ndarray
    """The log return that followed; NaN until it is known."""
    known: np.ndarray
    """The day on which it became known."""

    @property
    def made(self) -> np.ndarray:
        return self.origins["origin_date"].to_numpy("datetime64[D]")

    def surprises(self, rows: np.ndarray, before: np.datetime64) -> np.ndarray:
        """What followed, in the baseline's standard deviations; NaN unless it was known before that day."""
        return np.where(self.known < before, (self.later - self.drift) / self.spread, np.nan)[rows]

    def bands(self, rows: np.ndarray | slice, surprises: np.ndarray = NORMAL_BAND) -> np.ndarray:
        """From quantiles of the surprise to bands of log returns. By default, the baseline's."""
        return self.drift[rows, :, None] + self.spread[rows, :, None] * surprises


class Pool:
    """The shares that are learned from together."""

    def __init__(self, histories: Sequence[History], usual_drift: float) -> None:
        self.histories, self.last_date = histories, max(history.last_date for history in histories)
        self._usual_drift = usual_drift
        returns = pd.Series(np.concatenate([history.returns for history in histories]))
        self._market = returns.groupby(np.concatenate([history.dates for history in histories])).mean().fillna(0)
        # The pool's mean return so far, trusted as far as its standard error allows. Shares that move together
        # add little to each other, and the variance of their daily mean reflects that.
        past = self._market.expanding(min_periods=2)
        precision = (past.count() / past.var().clip(lower=_LEAST_VOLATILITY**2) / YEAR**2).fillna(0)
        self._drift_variance = 1 / (precision + _DRIFT_DOUBT**-2)
        self._drift = usual_drift + (past.mean().fillna(0) * YEAR - usual_drift) * precision * self._drift_variance

    def past(self, most: int) -> OriginPanel:
        """About `most` origins, spread evenly over all histories, since neighbouring days say much the same."""
        stride = max(2, sum(len(history.days) for history in self.histories) // most)
        then = Pool([history.without_hindsight() for history in self.histories], self._usual_drift)
        return then._panel([(each, np.arange(FEWEST_DAYS - 1, len(each.days), stride)) for each in then.histories])

    def latest(self, histories: Sequence[History]) -> OriginPanel:
        return self._panel([(history, np.array([len(history.days) - 1])) for history in histories])

    def _panel(self, chosen: Sequence[tuple[History, np.ndarray]]) -> OriginPanel:
        origins, *arrays = zip(*(self._describe(history, days) for history, days in chosen), strict=True)
        return OriginPanel(pd.concat(origins, ignore_index=True), *map(np.concatenate, arrays))

    def _describe(self, history: History, days: np.ndarray) -> tuple[pd.DataFrame, *tuple[np.ndarray, ...]]:
        dates, volatility = history.dates, _volatility(history.returns)[days, None]
        in_pool = np.searchsorted(self._market.index.to_numpy("datetime64[D]"), dates)

        ends = days[:, None] - _STEP_DAYS * np.arange(_STEPS)[::-1]

        def summed(daily: np.ndarray, span: int) -> np.ndarray:
            totals = np.nancumsum(daily)
            return (totals[ends] - totals[np.maximum(ends - span, 0)]) / volatility

        features = (
            summed(history.returns, _STEP_DAYS) / np.sqrt(_STEP_DAYS),
            summed(history.returns, _WEEK) / np.sqrt(_WEEK),
            summed(history.returns - self._market.to_numpy()[in_pool], _STEP_DAYS) / np.sqrt(_STEP_DAYS),
            2 * np.log(summed(np.abs(history.returns), _STEP_DAYS) / _STEP_DAYS + 0.25),
            np.broadcast_to(np.log(volatility / _TYPICAL_VOLATILITY), ends.shape),
        )
        drift, doubt = (series.to_numpy()[in_pool[days], None] for series in (self._drift, self._drift_variance))
        own_doubt = _OWN_DRIFT_DOUBT**2 * volatility**2 * YEAR
        return (
            pd.DataFrame({"ticker": history.ticker, "origin_date": dates[days]}),
            np.stack(features, axis=-1).clip(-4, 4).astype(np.float32),
            drift * _YEARS_AHEAD,
            np.sqrt(volatility**2 * HORIZONS + (doubt + own_doubt) * _YEARS_AHEAD**2),
            np.column_stack([history.later_returns(horizon)[days] for horizon in HORIZONS]),
            np.append(dates, np.datetime64("9999-01-01"))[np.minimum(days[:, None] + HORIZONS, len(dates))],
        )


def _volatility(returns: np.ndarray) -> np.ndarray:
    """Each day's standard deviation, from that day and those before.

    Absolute moves follow the level, since one wild day sways them less than it does squares. But they understate a
    sum of fat-tailed days, so they are scaled by the share's own long-run ratio of the one measure to the other.
    """
    moves = pd.Series(np.abs(returns))
    means = {life: moves.ewm(halflife=life).mean() for life in _VOLATILITY_MIX}
    longest = max(_VOLATILITY_MIX)
    fatness = (np.sqrt((moves**2).ewm(halflife=longest).mean()) / means[longest]).clip(upper=2)
    level = sum(weight * means[life] for life, weight in _VOLATILITY_MIX.items())
    return np.fmax((fatness * level).to_numpy(), _LEAST_VOLATILITY)
