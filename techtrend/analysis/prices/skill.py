"""Whether the network's walk-forward record earns it a share of the outlook."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from techtrend.analysis.learning.metrics import BAND, brier, pinball_losses
from techtrend.analysis.learning.skill import RISK, beats_baseline
from techtrend.analysis.prices.bands import chance_of_rise
from techtrend.analysis.prices.history import HORIZONS, YEAR

_WEIGHTS = np.linspace(0, 1, 11)
_LEAST_GAIN, _LEAST_ODDS_GAIN = 0.005, 0.02
# One chance in twenty of any false claim, shared among the horizons. One that shows skill passes its share on.
_RISK = RISK / len(HORIZONS)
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


def judge_skill(
    actual: np.ndarray,
    baseline: np.ndarray,
    network: np.ndarray,
    made: np.ndarray,
    horizon: int,
    shorter: Sequence[Skill] = (),
) -> Skill:
    """Takes log returns, both models' bands for them, the days those were made, and the shorter horizons' verdicts."""
    known = ~np.isnan(actual)
    if not known.any():
        return Skill()
    actual, baseline, network, made = actual[known], baseline[known], network[known], made[known]
    period_days = max(horizon, _SHORTEST_PERIOD) * 365 // YEAR
    periods = np.unique((made - made.min()).astype(int) // period_days, return_inverse=True)[1]
    ratios, too_short = _loss_ratios(actual, baseline, network), bool(periods.max() + 1 < _FEWEST_PERIODS)
    shown_before, contests = sum(skill.weight > 0 for skill in shorter), [(baseline, network)]
    if not shown_before:
        # Knowing the average drift and width a little better is not skill: a network does that on random walks too.
        # So at some horizon it must also win once both models have been given the right averages in hindsight.
        contests.append((_recentred(actual, baseline, baseline), _recentred(actual, network, baseline)))
    risk = _RISK * (1 + shown_before)
    shown = not too_short and all(_wins(actual, *contest, periods, risk) for contest in contests)
    weight = round(float(_WEIGHTS[ratios.argmin()]), 1) if shown else 0.0
    odds = [brier(actual > 0, chance_of_rise(bands)).value for bands in (baseline, blend(baseline, network, weight))]
    return Skill(weight, odds[1] < (1 - _LEAST_ODDS_GAIN) * odds[0], float(ratios[-1]), len(actual), too_short)


def _loss_ratios(actual: np.ndarray, baseline: np.ndarray, network: np.ndarray) -> np.ndarray:
    """The blend's pinball loss over the baseline's, at each weight."""
    losses = np.array([pinball_losses(actual, blend(baseline, network, weight)).mean() for weight in _WEIGHTS])
    return losses / losses[0]


def _recentred(actual: np.ndarray, bands: np.ndarray, baseline: np.ndarray) -> np.ndarray:
    """Each quantile moved by the fraction of the baseline's width that puts the right share of outcomes below it."""
    width = baseline[:, 2:] - baseline[:, :1]
    misses = (actual[:, None] - bands) / width
    return bands + width * np.quantile(misses, BAND, axis=0).diagonal()


def _wins(actual: np.ndarray, baseline: np.ndarray, network: np.ndarray, periods: np.ndarray, risk: float) -> bool:
    # The test is of an even blend, fixed beforehand: testing the best weight would reward the search for it.
    gains = pinball_losses(actual, baseline) - pinball_losses(actual, blend(baseline, network, 0.5))
    worthwhile = _loss_ratios(actual, baseline, network).min() < 1 - _LEAST_GAIN
    return bool(worthwhile) and beats_baseline(gains, periods, risk)
