"""Fitting the trend forecast: three contenders, each scored on histories that it has not seen, and the calibration.

A `table` has a row for each group at each date: its history, documents (patents or papers), features and outcome.
"""

from functools import partial

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import LogisticRegression, PoissonRegressor, Ridge
from sklearn.model_selection import GroupKFold

from techtrend.analysis.forecast.features import FEATURES
from techtrend.analysis.forecast.model import LEVELS, Calibration, Network, calibrated, headroom, to_target
from techtrend.analysis.learning.metrics import pinball_losses
from techtrend.analysis.learning.tuning import Outcome, tune

_FOLDS, _TRIALS = 3, 10
_SIZE_BANDS, _PHRASE_SIZE_BANDS = 4, 1


def target(table):
    return to_target((table["share_after"] / table["share_before"]).to_numpy())


def row_weights(table):
    """Patents count as much as papers, and a history by the root of its rows, so that no large one decides."""
    weights = table.groupby("history")["hit"].transform("size") ** -0.5
    weights /= weights.groupby(table["documents"]).transform("sum")
    return (weights / weights.mean()).to_numpy()


def _scaled(table):
    bounds = {name: table[name].quantile([0.001, 0.999]).round(4).tolist() for name in FEATURES}
    return bounds, Network(bounds, []).inputs(table)


def fit_ridge(table):
    """A ridge for the middle, and for each side a log-linear model of how far outcomes fall from it."""
    (bounds, inputs), actual, weights = _scaled(table), target(table), row_weights(table)
    # The few groups that vanish or explode would pull a mean far from the median.
    middle = Ridge(10).fit(inputs, np.clip(actual, *np.quantile(actual, [0.02, 0.99])), weights)
    miss = actual - middle.predict(inputs)
    sides = [PoissonRegressor(alpha=1e-4).fit(inputs[s], 2 * abs(miss[s]), weights[s]) for s in (miss < 0, miss > 0)]
    models = [middle, *sides]
    layer = np.transpose([m.coef_ for m in models]).round(5).tolist(), [round(float(m.intercept_), 5) for m in models]
    return Network(bounds, [layer])


def fit_trees(table):
    (bounds, inputs), actual, weights = _scaled(table), target(table), row_weights(table)
    trees = partial(HistGradientBoostingRegressor, "quantile", max_depth=3, min_samples_leaf=200, early_stopping=False)
    models = [trees(quantile=level, max_iter=120).fit(inputs, actual, weights) for level in LEVELS]

    def predict(features):
        low, median, high = (model.predict(Network(bounds, []).inputs(features)) for model in models)
        return np.column_stack([median, *np.log(np.maximum([median - low, high - median], 0.05))])

    return predict


def fit_network(table, units, rate, decay):
    import torch

    from techtrend.analysis.learning.networks import feed_forward, pinball_loss
    from techtrend.analysis.learning.training import Examples, Learner

    def loss(outputs, targets):
        median, below, above = outputs[:, 0], *outputs[:, 1:].exp().T
        # Scaling a row's quantiles and target scales its loss.
        band = torch.stack([median - below, median, median + above], dim=1) * targets[:, 1:]
        return pinball_loss(band, targets[:, 0] * targets[:, 1], LEVELS)

    bounds, inputs = _scaled(table)
    build = partial(feed_forward, len(bounds), [units] if units else [], len(LEVELS))
    learner = Learner(build, loss, seed=0, learning_rate=rate, weight_decay=decay)
    examples = Examples(inputs, np.column_stack([target(table), row_weights(table)]))
    learner.fit(examples, epochs=15, batch_size=1024, anneal=True)
    arrays = [array.astype(float).round(5).T.tolist() for array in learner.weights().arrays.values()]
    return Network(bounds, list(zip(arrays[::2], arrays[1::2], strict=True)))


def quantile_loss(fit, table, report=None):
    """The mean pinball loss over folds of whole histories."""
    losses = []
    for train, test in GroupKFold(_FOLDS).split(table, groups=table["history"]):
        rows = table.iloc[test]
        outputs = fit(table.iloc[train])(rows)
        band = outputs[:, :1] + np.exp(outputs[:, [1, 1, 2]]) * [-1, 0, 1]
        losses.append(np.average(pinball_losses(target(rows), band, LEVELS), weights=row_weights(table)[test]))
        if report:
            report(len(losses), np.mean(losses))
    return float(np.mean(losses))


def tuned_network(table):
    """Its size and training are chosen by TPE."""

    def objective(trial, report):
        trial.suggest_categorical("units", [0, 8, 16, 32])
        trial.suggest_float("rate", 3e-3, 6e-2, log=True)
        trial.suggest_float("decay", 1e-3, 1, log=True)
        return Outcome(quantile_loss(partial(fit_network, **trial.params), table, report))

    tuned = tune(objective, trials=_TRIALS, seed=0)
    print(f"The network is tuned to {tuned.params}")
    return partial(fit_network, **tuned.params)


CONTENDERS = {"ridge": lambda _: fit_ridge, "trees": lambda _: fit_trees, "network": tuned_network}
"""Each takes the training table, and gives a function that fits a table."""


def calibrate(table, outputs):
    """For a table of one kind of document."""
    phrases, weights = (table["kind"] == "phrase").to_numpy(), row_weights(table)
    parts = {"clusters": (~phrases, _SIZE_BANDS), "phrases": (phrases, _PHRASE_SIZE_BANDS)}
    return {name: _calibration(table[own], outputs[own], weights[own], bands) for name, (own, bands) in parts.items()}


def _calibration(table, outputs, weights, bands):
    """A line for the median, conformal factors for each side and band of size, and Platt's scaling for the chance."""
    actual, noise, (below, above) = target(table), table["counting noise"].to_numpy(), np.exp(outputs[:, 1:]).T
    band = pd.qcut(noise, bands, labels=False)

    def quantile(values, level, rows=slice(None)):
        return np.quantile(values[rows], level, weights=weights[rows], method="inverted_cdf")

    def by_band(values, level):
        return _rounded(quantile(values, level, band == number) for number in range(bands))

    slope = np.polyfit(outputs[:, 0], actual, 1, w=np.sqrt(weights) / (below + above))[0]
    intercept = quantile(actual - slope * outputs[:, 0], 0.5)
    median = intercept + slope * outputs[:, 0]
    odds = LogisticRegression(C=100).fit(headroom(median, above, table)[:, None], table["hit"], weights)
    return Calibration(
        median=_rounded([intercept, slope]),
        noise=by_band(noise, 0.5),
        below=by_band((median - actual) / below, LEVELS[-1]),
        above=by_band((actual - median) / above, LEVELS[-1]),
        chance=_rounded([*odds.intercept_, *odds.coef_[0]]),
    )


def _rounded(values):
    return [round(float(value), 4) for value in values]


def unseen_outputs(fit, train, scored):
    """For each row of `scored`, the outputs of a model fitted on the other histories of `train`."""
    outputs = pd.DataFrame(np.nan, scored.index, range(len(LEVELS)))
    for history, rows in scored.groupby("history"):
        outputs.loc[rows.index] = fit(train[train["history"] != history])(rows)
    return outputs


def unseen_forecasts(train, scored, outputs):
    """Each history's forecasts, calibrated on the `unseen_outputs` of the others of its kind in `train`."""
    parts = []
    for history, rows in scored.groupby("history"):
        others = train[train["history"] != history]
        alike = others[others["documents"] == rows["documents"].iloc[0]]
        calibrations = calibrate(alike, outputs.loc[alike.index].to_numpy())
        base_rate = alike[alike["kind"] == "trend"].groupby("history")["hit"].mean().mean()
        parts.append(calibrated(outputs.loc[rows.index].to_numpy(), rows, calibrations).assign(base_rate=base_rate))
    return scored.join(pd.concat(parts))
