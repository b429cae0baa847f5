"""The four ways of training, each walked forward over the test days."""

from functools import partial

import numpy as np
from optuna import Trial

from techtrend.analysis.learning.splits import walk_forward
from techtrend.analysis.learning.tuning import Outcome, Report, tune
from techtrend.analysis.next_day.forecaster import Forecaster, ModelSpec, fit, linear_forecasts
from techtrend.analysis.next_day.panel import DailyPanel

_MOST_REFITS = 12
_SHORTEST_WINDOW = 40
_WINDOW_TRIALS = 8
_WINDOW_JUDGED_ON_DAYS = 21
_INSTANT = np.timedelta64(1, "s")


def walk(panel: DailyPanel, spec: ModelSpec) -> np.ndarray:
    """For each row, the forecast made at its close; NaN for those before the test."""
    training = spec.settings.training
    if training in ("retrain", "sliding"):
        return _refitting(panel, spec)
    forecaster, forecasts = fit(panel, spec, panel.training), np.full(len(panel.rows), np.nan)
    if training == "online":
        walk_online(panel, forecaster, forecasts, learned_to=panel.known[panel.training].max())
    else:
        forecasts[panel.tested] = forecaster.predict(panel, panel.tested)
    return forecasts


def walk_online(panel: DailyPanel, forecaster: Forecaster, forecasts: np.ndarray, learned_to: np.datetime64) -> None:
    """Fill in the test rows' missing `forecasts`. At each close: one step on the outcomes it brought, then predict."""
    waiting = panel.tested[np.isnan(forecasts[panel.tested])]
    unlearned = np.flatnonzero(panel.known > learned_to)
    for close in np.unique(np.concatenate([panel.made[waiting], panel.known[unlearned]])):
        if len(outcomes := unlearned[panel.known[unlearned] == close]):
            forecaster.learn(panel, outcomes)
        if len(rows := waiting[panel.made[waiting] == close]):
            forecasts[rows] = forecaster.predict(panel, rows)


def _refitting(panel: DailyPanel, spec: ModelSpec) -> np.ndarray:
    tested = panel.tested
    starts = panel.rows.iloc[tested].groupby("date")["made"].min().to_numpy("datetime64[s]")
    spacing = max(spec.settings.retrain_days, -(-len(starts) // _MOST_REFITS))
    edges = np.append(starts[::spacing], panel.made.max() + _INSTANT)
    forecasts = np.full(len(panel.rows), np.nan)
    # The close that ends one forecast is known to the next.
    for fold in walk_forward(panel.made, panel.known - _INSTANT, edges):
        days = tuned_window(panel, spec, fold.train) if spec.settings.training == "sliding" else None
        rows = np.intersect1d(fold.test, tested)
        forecasts[rows] = fit(panel, spec, panel.last_days(fold.train, days)).predict(panel, rows)
    return forecasts


def tuned_window(panel: DailyPanel, spec: ModelSpec, rows: np.ndarray) -> int | None:
    """The days of history with which the linear model, the quickest, would have forecast the last month best."""
    judged = panel.last_days(rows, _WINDOW_JUDGED_ON_DAYS)
    earlier = rows[panel.known[rows] <= panel.made[judged].min()]
    longest = len(np.unique(panel.day[earlier]))
    if longest <= _SHORTEST_WINDOW:
        return None
    objective = partial(_window_loss, panel, spec, earlier, judged, longest)
    return int(tune(objective, trials=_WINDOW_TRIALS, seed=spec.seed).params["days"]) + _WINDOW_JUDGED_ON_DAYS


def _window_loss(
    panel: DailyPanel,
    spec: ModelSpec,
    earlier: np.ndarray,
    judged: np.ndarray,
    longest: int,
    trial: Trial,
    report: Report,
) -> Outcome:
    window = panel.last_days(earlier, trial.suggest_int("days", _SHORTEST_WINDOW, longest, log=True))
    return Outcome(loss_of(panel, judged, linear_forecasts(panel, spec, window, judged)))


def loss_of(panel: DailyPanel, rows: np.ndarray, forecasts: np.ndarray) -> float:
    """The mean squared error in units of volatility, so that each share counts alike."""
    outcomes = panel.rows.iloc[rows]
    return float((((outcomes["actual"] - forecasts) / outcomes["volatility"]) ** 2).mean())
