"""What is chosen from the training days alone: the features, and the network's sizes."""

from dataclasses import replace
from functools import partial

import numpy as np
from optuna import Trial
from sklearn.ensemble import RandomForestRegressor
from sklearn.feature_selection import RFE
from sklearn.linear_model import LinearRegression
from sklearn.tree import DecisionTreeRegressor

from techtrend.analysis.learning.splits import even_edges, walk_forward
from techtrend.analysis.learning.tuning import Outcome, Report, tune
from techtrend.analysis.next_day.forecaster import ModelSpec, Scaling, fit
from techtrend.analysis.next_day.panel import DailyPanel
from techtrend.analysis.next_day.walk import loss_of
from techtrend.core.interfaces import Map

METHODS = ("elimination", "linear", "tree", "forest")

_MOST_ROWS = 10_000
_VALIDATION_FROM = 0.8


def subset(panel: DailyPanel, spec: ModelSpec, method: str, rows: np.ndarray | None = None) -> tuple[str, ...]:
    """The more important half of the spec's features, by the training rows, most important first."""
    rows = panel.training if rows is None else rows
    rows = rows[:: 1 + len(rows) // _MOST_ROWS]
    inputs, targets = Scaling.fitted(panel, spec.but(model="linear"), rows).examples(panel, rows)
    order = np.argsort(-_importance(method, inputs[:, -1].astype(float), targets[:, 0], spec.seed), kind="stable")
    return tuple(spec.features[place] for place in order[: (len(order) + 1) // 2])


def _importance(method: str, inputs: np.ndarray, targets: np.ndarray, seed: int) -> np.ndarray:
    if method == "elimination":
        return -RFE(LinearRegression(), n_features_to_select=1).fit(inputs, targets).ranking_
    if method == "linear":
        return np.abs(LinearRegression().fit(inputs, targets).coef_)
    shape = {"max_depth": 8, "min_samples_leaf": 5, "random_state": seed}
    trees = DecisionTreeRegressor(**shape) if method == "tree" else RandomForestRegressor(30, max_features=0.3, **shape)
    return trees.fit(inputs, targets).feature_importances_


def chosen_method(panel: DailyPanel, spec: ModelSpec) -> str:
    """Under "best", each method's subset trains the model, and the last fifth of the training days decides."""
    if spec.settings.selection != "best":
        return spec.settings.selection
    train, _ = _validation_split(panel)
    subsets = {method: tuple(sorted(subset(panel, spec, method, train))) for method in METHODS}
    losses = {features: _validation_loss(panel, replace(spec, features=features)) for features in set(subsets.values())}
    return min(METHODS, key=lambda method: losses[subsets[method]])


def narrowed(panel: DailyPanel, spec: ModelSpec, method: str) -> ModelSpec:
    return spec if method == "none" else replace(spec, features=tuple(sorted(subset(panel, spec, method))))


def tuned_sizes(panel: DailyPanel, spec: ModelSpec, map: Map = map) -> dict[str, object]:
    """The settings that tuning changes."""
    if not spec.settings.trials or spec.settings.model == "linear":
        return {}
    objective = partial(_sizes_loss, panel, spec)
    return _as_settings(tune(objective, trials=spec.settings.trials, seed=spec.seed, map=map).params)


def _sizes_loss(panel: DailyPanel, spec: ModelSpec, trial: Trial, report: Report) -> Outcome:
    # The published search for price levels. Returns are mostly noise, which so large a network only memorises.
    units = (64, 128, 256, 512) if spec.levels else (8, 16, 32, 64)
    for layer in range(len(spec.settings.lstm_units)):
        trial.suggest_categorical(f"layer {layer}", units)
    trial.suggest_categorical("dense_units", (8, 16, 32, 64))
    trial.suggest_categorical("batch_size", (64, 128, 256, 512))
    trial.suggest_float("dropout", 0.1, 0.4, step=0.1)
    return Outcome(_validation_loss(panel, spec.but(**_as_settings(trial.params)), report))


def _as_settings(params: dict[str, object]) -> dict[str, object]:
    layers = [name for name in params if name.startswith("layer")]
    return {name: params[name] for name in params.keys() - layers} | {"lstm_units": tuple(map(params.get, layers))}


def _validation_split(panel: DailyPanel) -> tuple[np.ndarray, np.ndarray]:
    rows = panel.training
    [fold] = walk_forward(panel.made[rows], panel.known[rows], even_edges(panel.made[rows], 1, _VALIDATION_FROM))
    return rows[fold.train], rows[fold.test]


def _validation_loss(panel: DailyPanel, spec: ModelSpec, report: Report | None = None) -> float:
    train, test = _validation_split(panel)
    return loss_of(panel, test, fit(panel, spec, train, report).predict(panel, test))
