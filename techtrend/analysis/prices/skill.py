"""Whether the network's walk-forward record earns it a share of the outlook."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from techtrend.analysis.learning.metrics import brier, pinball_losses
from techtrend.analysis.prices.bands import chance_of_rise
from techtrend.analysis.prices.history import YEAR

_WEIGHTS = np.linspace(0, 1, 11)
_LEAST_GAIN, _LEAST_ODDS_GAIN = 0.005, 0.02
_CONFIDENCE = 0.95
_FEWEST_PERIODS = 4
_SHORTEST_PERIOD = 63


@dataclass(frozen=True)
class Skill:
    """At one horizon."""

    weight: float = 0.0
    """Above zero only where skill is shown."""
    direction_shown: bool = False
    """Its odds of a rise were better too, and not only the width of its band."""
    pinball_ratio: float | None = None
    cases: int = 0
    too_short: bool = True


def blend(baseline: np.ndarray, network: np.ndarray, weight: float) -> np.ndarray:
    return baseline + weight * (network - baseline)


def judge_skill(actual: np.ndarray, baseline: np.ndarray, network: np.ndarray, made: np.ndarray, horizon: int) -> Skill:
    """Takes log returns, both models' bands for them, and the days on which those were made."""
    known = ~np.isnan(actual)
    if not known.any():
        return Skill()
    actual, baseline, network, made = actual[known], baseline[known], network[known], made[known]
    period_days = max(horizon, _SHORTEST_PERIOD) * 365 // YEAR
    periods = np.unique((made - made.min()).astype(int) // period_days, return_inverse=True)[1]
    losses = np.array([pinball_losses(actual, blend(baseline, network, weight)).mean() for weight in _WEIGHTS])
    ratios, too_short = losses / losses[0], bool(periods.max() + 1 < _FEWEST_PERIODS)

    # The test is of an even blend, fixed beforehand: testing the best weight would reward the search for it.
    gains = pinball_losses(actual, baseline) - pinball_losses(actual, blend(baseline, network, 0.5))
    shown = not too_short and ratios.min() < 1 - _LEAST_GAIN and _beyond_chance(gains, periods)
    weight = round(float(_WEIGHTS[ratios.argmin()]), 1) if shown else 0.0
    odds = [brier(actual > 0, chance_of_rise(bands)).value for bands in (baseline, blend(baseline, network, weight))]
    return Skill(weight, odds[1] < (1 - _LEAST_ODDS_GAIN) * odds[0], float(ratios[-1]), len(actual), too_short)


def _beyond_chance(gains: np.ndarray, periods: np.ndarray) -> bool:
    """A one-sided t-test in which a period is one observation, and neighbours count as overlapping."""
    sums = np.bincount(periods, gains - gains.mean())
    variance = (sums @ sums + 2 * np.maximum(0, sums[1:] @ sums[:-1])) * len(sums) / (len(sums) - 1)
    return bool(gains.sum() > stdtrit(len(sums) - 1, _CONFIDENCE) * np.sqrt(variance))
