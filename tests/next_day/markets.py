"""Synthetic shares whose returns follow a planted rule."""

import time
import timeit
from functools import partial

import numpy as np
import pandas as pd

from techtrend.analysis.next_day.forecaster import Forecaster, ModelSpec, fit
from techtrend.analysis.next_day.panel import Inputs, build_panel
from techtrend.analysis.next_day.walk import loss_of, walk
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


def regime_errors(model, trainings, seed=0, parts=4):
    """A share echoes its last move for 600 days, and then reverses it for 250.

    For each way of training and each part of those 250 days: the squared error over that of no-change.
    """
    panel = panel_of([echoing("ECHO", [0.6] * 600 + [-0.6] * 250, seed)], 600)
    errors = {}
    for training in trainings:
        forecasts = walk(panel, spec_for(panel, model=model, training=training))
        spans = np.array_split(panel.tested[:-1], parts)
        errors[training] = [loss_of(panel, rows, forecasts[rows]) / loss_of(panel, rows, 0) for rows in spans]
    return errors


def update_and_retrain_seconds(panel, spec):
    """CPU time: restoring a checkpoint, learning one day and saving again, against a fit to all days."""
    saved = fit(panel, spec, panel.training).checkpoint()
    day = np.flatnonzero(panel.made == panel.made[panel.tested].min())

    def update():
        forecaster = Forecaster(spec, saved)
        forecaster.learn(panel, day)
        forecaster.checkpoint()

    timed = partial(timeit.repeat, timer=time.process_time, number=1)
    return min(timed(update, repeat=5)), min(timed(partial(fit, panel, spec, panel.training), repeat=2))


def spec_for(panel, **changes):
    settings = NextDaySettings(**changes)
    return ModelSpec(settings, panel.features_of(settings.groups), seed=0)
