"""One fitted model: its scaling, its network, and how it learns from one more day."""

import warnings
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from sklearn.linear_model import ridge_regression
from torch import nn

from techtrend.analysis.learning.networks import Recurrent, feed_forward
from techtrend.analysis.learning.training import Examples, Learner
from techtrend.analysis.learning.tuning import Report
from techtrend.analysis.next_day.panel import DailyPanel
from techtrend.core.checkpoint import Checkpoint
from techtrend.core.settings.next_day import NextDaySettings

_CLIP_AT = 5
"""Standard deviations. Returns have fat tails, and one crash should not be all that a model learns."""
_PENALTIES = 10.0 ** np.arange(-4, 7)
_FEWEST_BATCHES = 8


@dataclass(frozen=True)
class ModelSpec:
    """All that decides a fit, given its rows: the settings, the features and the seed."""

    settings: NextDaySettings
    features: tuple[str, ...]
    seed: int
    days: int | None = None
    """Learn from only so many of the newest days."""

    def but(self, **changes: object) -> ModelSpec:
        return ModelSpec(self.settings.model_copy(update=changes), self.features, self.seed, self.days)

    @property
    def levels(self) -> bool:
        return self.settings.target == "close"


@dataclass(frozen=True)
class Scaling:
    """Fitted on training rows: to -1..1 for price levels, as published, and otherwise to standard scores."""

    spec: ModelSpec
    centre: np.ndarray
    spread: np.ndarray
    """One for each feature, then one for the target."""

    @classmethod
    def fitted(cls, panel: DailyPanel, spec: ModelSpec, rows: np.ndarray) -> Scaling:
        table = np.column_stack([panel.values[rows][:, _columns(panel, spec)], _next_closes(panel, rows)])
        # A feature may have no value in a short window.
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
            low, high = np.nanmin(table, axis=0), np.nanmax(table, axis=0)
            standard = np.nanmean(table, axis=0), np.nanstd(table, axis=0)
        centre, spread = ((high + low) / 2, (high - low) / 2) if spec.levels else standard
        return cls(spec, np.nan_to_num(centre), np.where(high > low, spread, np.inf))

    def inputs(self, panel: DailyPanel, rows: np.ndarray) -> np.ndarray:
        """The LSTM reads a window of days, and the other models one day. A missing value becomes the centre."""
        settings = self.spec.settings
        lags = np.arange(settings.window if settings.model == "lstm" else 1)[::-1]
        window = np.maximum(rows[:, None] - lags, panel.first_row[rows, None])
        days, places = np.unique(window, return_inverse=True)
        scaled = np.nan_to_num(
            (panel.values[days][:, _columns(panel, self.spec)] - self.centre[:-1]) / self.spread[:-1]
        )
        return (scaled if self.spec.levels else scaled.clip(-_CLIP_AT, _CLIP_AT)).astype(np.float32)[places]

    def examples(self, panel: DailyPanel, rows: np.ndarray) -> Examples:
        if self.spec.levels:
            targets = (_next_closes(panel, rows) - self.centre[-1]) / self.spread[-1]
        else:
            moves = np.log1p(_column(panel, "actual", rows)) / _column(panel, "volatility", rows)
            targets = moves.clip(-_CLIP_AT, _CLIP_AT)
        return Examples(self.inputs(panel, rows), targets[:, None])

    def returns(self, panel: DailyPanel, rows: np.ndarray, outputs: np.ndarray) -> np.ndarray:
        if self.spec.levels:
            closes = outputs * np.nan_to_num(self.spread[-1], posinf=0) + self.centre[-1]
            return closes / _column(panel, "close", rows) - 1
        return np.expm1(outputs * _column(panel, "volatility", rows))


class Forecaster:
    def __init__(self, spec: ModelSpec, checkpoint: Checkpoint) -> None:
        self._scaling = Scaling(spec, checkpoint.arrays["centre"], checkpoint.arrays["spread"])
        self._learner = _learner(spec, spec.settings.online_rate, checkpoint)

    def predict(self, panel: DailyPanel, rows: np.ndarray) -> np.ndarray:
        """The return to the next close."""
        return self._scaling.returns(panel, rows, self._learner.predict(self._scaling.inputs(panel, rows))[:, 0])

    def learn(self, panel: DailyPanel, rows: np.ndarray) -> None:
        self._learner.step(self._scaling.examples(panel, rows))

    def checkpoint(self) -> Checkpoint:
        return _checkpoint(self._learner, self._scaling)


def fit(panel: DailyPanel, spec: ModelSpec, rows: np.ndarray, report: Report | None = None) -> Forecaster:
    """Every fifth week is held out to stop on. Holding out the end would keep the newest days from the model."""
    settings, rows = spec.settings, panel.last_days(rows, spec.days)
    scaling = Scaling.fitted(panel, spec, rows)
    examples = scaling.examples(panel, rows)
    held_out = _held_out(panel, rows)
    learner = _learner(spec, settings.learning_rate)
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
    return Forecaster(spec, _checkpoint(learner, scaling))


def linear_forecasts(panel: DailyPanel, spec: ModelSpec, train: np.ndarray, test: np.ndarray) -> np.ndarray:
    """What `fit` gives for the linear model, without building a network."""
    scaling = Scaling.fitted(panel, spec.but(model="linear"), train)
    weights = ridge(scaling.examples(panel, train), _held_out(panel, train))
    return scaling.returns(panel, test, scaling.inputs(panel, test)[:, -1] @ weights[:-1] + weights[-1])


def ridge(examples: Examples, held_out: np.ndarray) -> np.ndarray:
    """The weights and then the intercept, under the penalty that does best on the held-out rows."""
    inputs, targets = examples.inputs[:, -1].astype(float), examples.targets[:, 0]
    weights, intercepts = _ridge_fits(inputs[~held_out], targets[~held_out], _PENALTIES)
    errors = ((inputs[held_out] @ weights.T + intercepts - targets[held_out, None]) ** 2).sum(axis=0)
    return np.append(*_ridge_fits(inputs, targets, _PENALTIES[[errors.argmin()]]))


def _ridge_fits(inputs: np.ndarray, targets: np.ndarray, penalties: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Weights (penalties x features) and intercepts. Tuning calls this often, and `Ridge` spends longer on checks."""
    centre = inputs.mean(axis=0)
    copies = np.tile(targets[:, None] - targets.mean(), len(penalties))
    weights = ridge_regression(inputs - centre, copies, penalties, check_input=False).reshape(len(penalties), -1)
    return weights, targets.mean() - weights @ centre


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


def _learner(spec: ModelSpec, rate: float, checkpoint: Checkpoint | None = None) -> Learner:
    build = partial(build_network, spec.settings, len(spec.features))
    return Learner(build, nn.functional.mse_loss, seed=spec.seed, learning_rate=rate, checkpoint=checkpoint)


def _checkpoint(learner: Learner, scaling: Scaling) -> Checkpoint:
    return Checkpoint(learner.checkpoint().arrays | {"centre": scaling.centre, "spread": scaling.spread})


def _held_out(panel: DailyPanel, rows: np.ndarray) -> np.ndarray:
    _, age = np.unique(-panel.day[rows], return_inverse=True)
    return age // 5 % 5 == 2


def _columns(panel: DailyPanel, spec: ModelSpec) -> list[int]:
    return [panel.names.index(name) for name in spec.features]


def _column(panel: DailyPanel, name: str, rows: np.ndarray) -> np.ndarray:
    return panel.rows[name].to_numpy()[rows]


def _next_closes(panel: DailyPanel, rows: np.ndarray) -> np.ndarray:
    return _column(panel, "close", rows) * (1 + _column(panel, "actual", rows))
