"""One fitted model: its scaling, its network, and how it learns from one more day."""

import warnings
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from torch import nn

from techtrend.analysis.learning.networks import Recurrent, feed_forward
from techtrend.analysis.learning.training import Examples, Learner
from techtrend.analysis.learning.tuning import Report
from techtrend.analysis.next_day.panel import Panel
from techtrend.core.checkpoint import Checkpoint
from techtrend.core.settings.next_day import NextDaySettings

_WILDEST = 5
"""Standard deviations. Returns have fat tails, and one crash should not be all that a model learns."""
_PENALTIES = 10.0 ** np.arange(-4, 7)
_FEWEST_BATCHES = 8


@dataclass(frozen=True)
class Recipe:
    """One choice of each part."""

    settings: NextDaySettings
    features: tuple[str, ...]
    seed: int
    days: int | None = None
    """Learn from only so many of the newest days."""

    def but(self, **changes: object) -> "Recipe":
        return Recipe(self.settings.model_copy(update=changes), self.features, self.seed, self.days)

    @property
    def levels(self) -> bool:
        return self.settings.target == "close"


@dataclass(frozen=True)
class Scaling:
    """Fitted on training rows: to -1..1 for price levels, as published, and otherwise to standard scores."""

    recipe: Recipe
    centre: np.ndarray
    spread: np.ndarray
    """One for each feature, then one for the target."""

    @classmethod
    def fitted(cls, panel: Panel, recipe: Recipe, rows: np.ndarray) -> "Scaling":
        table = np.column_stack([panel.values[rows][:, _columns(panel, recipe)], _next_closes(panel, rows)])
        # A feature may have no value in a short window.
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
            low, high = np.nanmin(table, axis=0), np.nanmax(table, axis=0)
            standard = np.nanmean(table, axis=0), np.nanstd(table, axis=0)
        centre, spread = ((high + low) / 2, (high - low) / 2) if recipe.levels else standard
        return cls(recipe, np.nan_to_num(centre), np.where(high > low, spread, np.inf))

    def inputs(self, panel: Panel, rows: np.ndarray) -> np.ndarray:
        """The LSTM reads a window of days, and the other models one day. A missing value becomes the centre."""
        settings = self.recipe.settings
        lags = np.arange(settings.window if settings.model == "lstm" else 1)[::-1]
        window = np.maximum(rows[:, None] - lags, panel.first_row[rows, None])
        days, places = np.unique(window, return_inverse=True)
        scaled = np.nan_to_num(
            (panel.values[days][:, _columns(panel, self.recipe)] - self.centre[:-1]) / self.spread[:-1]
        )
        return (scaled if self.recipe.levels else scaled.clip(-_WILDEST, _WILDEST)).astype(np.float32)[places]

    def examples(self, panel: Panel, rows: np.ndarray) -> Examples:
        if self.recipe.levels:
            targets = (_next_closes(panel, rows) - self.centre[-1]) / self.spread[-1]
        else:
            moves = np.log1p(_column(panel, "actual", rows)) / _column(panel, "volatility", rows)
            targets = moves.clip(-_WILDEST, _WILDEST)
        return Examples(self.inputs(panel, rows), targets[:, None])

    def returns(self, panel: Panel, rows: np.ndarray, outputs: np.ndarray) -> np.ndarray:
        if self.recipe.levels:
            closes = outputs * np.nan_to_num(self.spread[-1], posinf=0) + self.centre[-1]
            return closes / _column(panel, "close", rows) - 1
        return np.expm1(outputs * _column(panel, "volatility", rows))


class Forecaster:
    def __init__(self, recipe: Recipe, checkpoint: Checkpoint) -> None:
        self._scaling = Scaling(recipe, checkpoint.arrays["centre"], checkpoint.arrays["spread"])
        self._learner = _learner(recipe, recipe.settings.online_rate, checkpoint)

    def predict(self, panel: Panel, rows: np.ndarray) -> np.ndarray:
        """The return to the next close."""
        return self._scaling.returns(panel, rows, self._learner.predict(self._scaling.inputs(panel, rows))[:, 0])

    def learn(self, panel: Panel, rows: np.ndarray) -> None:
        self._learner.step(self._scaling.examples(panel, rows))

    def checkpoint(self) -> Checkpoint:
        return _checkpoint(self._learner, self._scaling)


def fit(panel: Panel, recipe: Recipe, rows: np.ndarray, report: Report | None = None) -> Forecaster:
    """Every fifth week is held out to stop on. Holding out the end would keep the newest days from the model."""
    settings, rows = recipe.settings, panel.last_days(rows, recipe.days)
    scaling = Scaling.fitted(panel, recipe, rows)
    examples = scaling.examples(panel, rows)
    held_out = _held_out(panel, rows)
    learner = _learner(recipe, settings.learning_rate)
    if settings.model == "linear":
        weights = torch.tensor(ridge(examples, held_out))
        learner.network.load_state_dict({"1.weight": weights[None, :-1], "1.bias": weights[-1:]})
    else:
        learner.fit(
            examples.take(~held_out),
            examples.take(held_out),
            epochs=settings.epochs,
            patience=settings.patience,
            batch_size=min(settings.batch_size, max(16, len(rows) // _FEWEST_BATCHES)),
            report=report,
        )
    return Forecaster(recipe, _checkpoint(learner, scaling))


def linear_forecasts(panel: Panel, recipe: Recipe, train: np.ndarray, test: np.ndarray) -> np.ndarray:
    """What `fit` gives for the linear model, without building a network."""
    scaling = Scaling.fitted(panel, recipe.but(model="linear"), train)
    weights = ridge(scaling.examples(panel, train), _held_out(panel, train))
    return scaling.returns(panel, test, scaling.inputs(panel, test)[:, -1] @ weights[:-1] + weights[-1])


def ridge(examples: Examples, held_out: np.ndarray) -> np.ndarray:
    """The weights and then the intercept, solved exactly, under the penalty that does best on the held-out rows."""
    table = np.column_stack([examples.inputs[:, -1], np.ones(len(held_out))])
    targets = examples.targets[:, 0]

    def solved(rows: np.ndarray, penalties: np.ndarray) -> np.ndarray:
        squares = table[rows].T @ table[rows] + penalties[:, None, None] * np.diag([1] * (table.shape[1] - 1) + [0])
        return np.linalg.solve(squares, table[rows].T @ targets[rows])

    errors = ((solved(~held_out, _PENALTIES) @ table[held_out].T - targets[held_out]) ** 2).sum(axis=1)
    return solved(np.ones_like(held_out), _PENALTIES[[errors.argmin()]])[0]


def build_network(settings: NextDaySettings, features: int) -> nn.Module:
    if settings.model == "linear":
        return feed_forward(features, [], 1)
    if settings.model == "feed-forward":
        layers: list[nn.Module] = []
        head = feed_forward(features, [2 * settings.dense_units, settings.dense_units], 1, settings.dropout)
    else:
        width = settings.lstm_units[-1]
        layers = [
            Recurrent(features, settings.lstm_units, settings.dropout),
            *[nn.BatchNorm1d(width)] * settings.batch_norm,
        ]
        head = feed_forward(width, [settings.dense_units], 1)
    # It starts as the no-change rule, and leaves that only as far as the data pull it.
    for weights in head[-1].parameters():
        nn.init.zeros_(weights)
    return nn.Sequential(*layers, head)


def _learner(recipe: Recipe, rate: float, checkpoint: Checkpoint | None = None) -> Learner:
    build = partial(build_network, recipe.settings, len(recipe.features))
    return Learner(build, nn.functional.mse_loss, seed=recipe.seed, learning_rate=rate, checkpoint=checkpoint)


def _checkpoint(learner: Learner, scaling: Scaling) -> Checkpoint:
    return Checkpoint(learner.checkpoint().arrays | {"centre": scaling.centre, "spread": scaling.spread})


def _held_out(panel: Panel, rows: np.ndarray) -> np.ndarray:
    _, age = np.unique(-panel.day[rows], return_inverse=True)
    return age // 5 % 5 == 2


def _columns(panel: Panel, recipe: Recipe) -> list[int]:
    return [panel.names.index(name) for name in recipe.features]


def _column(panel: Panel, name: str, rows: np.ndarray) -> np.ndarray:
    return panel.rows[name].to_numpy()[rows]


def _next_closes(panel: Panel, rows: np.ndarray) -> np.ndarray:
    return _column(panel, "close", rows) * (1 + _column(panel, "actual", rows))
