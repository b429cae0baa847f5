"""The published method's nine models and their search spaces. Each takes rows of scaled values and predicts one."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from optuna import Trial
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import ElasticNet
from sklearn.neighbors import KNeighborsRegressor
from sklearn.svm import SVR
from torch import nn

from techtrend.analysis.learning.networks import Convolution, Recurrent, feed_forward
from techtrend.analysis.learning.training import Examples, Learner
from techtrend.analysis.learning.tuning import Report

Predict = Callable[[np.ndarray], np.ndarray]

_NETWORKS = ("feed-forward", "cnn", "lstm", "cnn-lstm")


@dataclass(frozen=True)
class Problem:
    univariate: bool
    train: Examples
    validation: Examples
    epochs: int
    seed: int


def fit_model(model: str, problem: Problem, trial: Trial, report: Report) -> Predict:
    if model not in _NETWORKS:
        return _estimator(model, trial, problem.seed).fit(*problem.train).predict
    learner = Learner(lambda: _network(model, trial, problem), nn.functional.mse_loss, seed=problem.seed)
    learner.fit(
        problem.train, problem.validation, epochs=problem.epochs, batch_size=64, patience=8, anneal=True, report=report
    )
    return learner.predict


def _network(model: str, trial: Trial, problem: Problem) -> nn.Module:
    width, univariate = problem.train.inputs.shape[1], problem.univariate
    dropout = trial.suggest_categorical("dropout", [0.01, 0.1])
    if model == "feed-forward":
        sizes = (100, 300) if univariate else (200, 400)
        units = _units(trial, trial.suggest_int("layers", 1, 3), *sizes)
        return nn.Sequential(feed_forward(width, units, 1, dropout), nn.Flatten(0))

    # A day's five values are one step for an LSTM, but a convolution can only slide along them.
    steps, features = (1, width) if model == "lstm" and not univariate else (width, 1)
    layers: list[nn.Module] = [nn.Unflatten(1, (steps, features))]
    if "cnn" in model:
        filters = trial.suggest_int("filters", *((150, 400) if univariate else (300, 800)), step=50)
        convolution = Convolution(features, filters, trial.suggest_int("kernel", 2, 5 if univariate else 4), dropout)
        layers.append(convolution)
        steps, features = convolution.steps_from(steps), filters
    if "lstm" in model:
        units = _units(trial, 2, 50, 200) if univariate else _units(trial, 1, 200, 500)
        layers.append(Recurrent(features, units, dropout))
        steps, features = 1, units[-1]
    return nn.Sequential(*layers, feed_forward(steps * features, [], 1), nn.Flatten(0))


def _units(trial: Trial, layers: int, fewest: int, most: int) -> list[int]:
    return [trial.suggest_int(f"units_{layer + 1}", fewest, most, step=50) for layer in range(layers)]


def _estimator(model: str, trial: Trial, seed: int) -> Any:
    if model == "elastic-net":
        # The published grid, searched on a log scale: on prices scaled to 0..1, most of it gives a flat line.
        alpha = trial.suggest_int("alpha_hundredths", 1, 100, log=True) / 100
        return ElasticNet(alpha=alpha, l1_ratio=trial.suggest_float("l1_ratio", 0, 1), precompute=True, max_iter=20_000)
    if model == "knn":
        weights = trial.suggest_categorical("weights", ["uniform", "distance"])
        return KNeighborsRegressor(trial.suggest_int("neighbours", 1, 50, log=True), weights=weights)
    if model == "svr":
        return SVR(
            kernel=trial.suggest_categorical("kernel", ["linear", "rbf"]),
            C=trial.suggest_float("C", 0.1, 10, log=True),
            epsilon=trial.suggest_float("epsilon", 0.002, 0.05, log=True),
        )
    trees = trial.suggest_int("trees", 50, 300, step=50)
    shared = {
        "max_depth": trial.suggest_int("max_depth", 2, 6),
        "learning_rate": trial.suggest_float("learning_rate", 0.02, 0.3, log=True),
        "random_state": seed,
    }
    if model == "gradient-boosting":
        return HistGradientBoostingRegressor(max_iter=trees, early_stopping=False, **shared)
    from xgboost import XGBRegressor

    # One thread: XGBoost's OpenMP and PyTorch's are two runtimes, which crash side by side on macOS.
    return XGBRegressor(n_estimators=trees, n_jobs=1, **shared)
