"""One LSTM for all technologies of a data set, tuned by TPE.

Every series is put on one scale first: its distance from the smoother's level and season, in units of the smoother's
standard error. The network learns where such a path goes next, as a 10-50-90 band at up to twelve horizons.
"""

from functools import partial
from typing import Any

import numpy as np
import optuna
from torch import nn

from techtrend.analysis.learning.networks import Recurrent, pinball_loss
from techtrend.analysis.learning.splits import even_edges, walk_forward
from techtrend.analysis.learning.training import Examples, Learner
from techtrend.analysis.learning.tuning import Outcome, Report, Tuned, tune
from techtrend.analysis.posts.history import History
from techtrend.core.checkpoint import Checkpoint, CheckpointStore
from techtrend.core.interfaces import Map
from techtrend.core.settings.demand import DemandSettings

_WINDOW = 18
_HORIZONS = 12
_FIRST_ORIGIN = 3
_EXAMPLES = 3000
_LEAST_ORIGINS = 24
_FEWEST_BATCHES = 12
_EXTREME = 8.0


def lstm_band(
    history: History, steps: np.ndarray, settings: DemandSettings, seed: int, checkpoints: CheckpointStore, map: Map
) -> tuple[np.ndarray, Tuned] | None:
    """None if the past is too short to tune on."""
    # `knots` are the horizons that the network forecasts; those between them are interpolated.
    # Days and weeks are read in blocks, so that the network is the same size whatever the period.
    block = -(-len(steps) // _HORIZONS)
    knots = np.unique(np.append(steps[::block], steps[-1]))
    most = max(_LEAST_ORIGINS, _EXAMPLES // len(history.values))
    origins = np.arange(history.last - 1, _FIRST_ORIGIN, -max(1, block // 4))[:most]
    if len(origins) < 2:
        return None
    inputs = np.concatenate([_inputs(history, origin, knots, block) for origin in origins.tolist()])
    targets = np.concatenate([_targets(history, origin, knots) for origin in origins.tolist()])
    usable = np.isfinite(targets).any(axis=1)
    examples, made = Examples(inputs, targets).take(usable), np.repeat(origins, len(history.values))[usable]
    folds = walk_forward(made, made + 1, even_edges(made, 1, first=0.75)) if len(made) else []
    if not folds:
        return None
    [fold] = folds
    # An example stays in training with those of its horizons that ended before the validation began.
    purged = np.where(made[:, None] + knots < fold.start, examples.targets, np.nan)
    objective = partial(_try, Examples(examples.inputs, purged).take(fold.train), examples.take(fold.test), seed)
    tuned = tune(
        objective, trials=settings.trials, seed=seed, seconds=settings.tuning_seconds, checkpoints=checkpoints, map=map
    )
    name = f"network-{tuned.trials}"
    learner = _learner(tuned.params, examples, seed, saved := checkpoints.get(name))
    if not saved:
        _fit(learner, tuned.params, examples)
        checkpoints[name] = learner.checkpoint()
    at_knots = np.sort(learner.predict(_inputs(history, history.last, knots, block)), axis=-1)
    band = np.apply_along_axis(lambda values: np.interp(steps, knots, values), 1, at_knots)
    centre, scale = _centre(history, history.last, history.last + steps), history.error(history.last, steps)
    return centre[..., None] + scale[..., None] * band, tuned


def _centre(history: History, origin: int, periods: np.ndarray) -> np.ndarray:
    return history.smoothed.level[:, [origin]] + history.smoothed.seasonal(origin, periods)


def _inputs(history: History, origin: int, knots: np.ndarray, block: int) -> np.ndarray:
    """At each step: the scaled value, whether it is known, and how much of the series' uncertainty is mere noise."""
    periods = np.arange(origin + 1 - _WINDOW * block, origin + 1)
    errors = history.error(origin, knots)
    values = np.where(periods >= 0, history.values[:, np.maximum(periods, 0)], np.nan)
    scaled = ((values - _centre(history, origin, periods)) / errors[:, -1:]).reshape(-1, _WINDOW, block)
    known = np.isfinite(scaled).sum(axis=-1)
    path = np.clip(np.nansum(scaled, axis=-1) / np.maximum(known, 1), -_EXTREME, _EXTREME)
    noisiness = np.broadcast_to(errors[:, :1] / errors[:, -1:], path.shape)
    return np.nan_to_num(np.stack([path, known / block, noisiness], axis=-1))


def _targets(history: History, origin: int, knots: np.ndarray) -> np.ndarray:
    moves = history.outcomes(origin, knots) - _centre(history, origin, origin + knots)
    return np.clip(moves / history.error(origin, knots), -_EXTREME, _EXTREME)


def _learner(params: dict[str, Any], examples: Examples, seed: int, checkpoint: Checkpoint | None = None) -> Learner:
    units, horizons = params["units"], examples.targets.shape[1]

    def build() -> nn.Module:
        head = nn.Linear(units, 3 * horizons)
        # It starts as the plain level with a normal band, and moves only as far as the data push it.
        nn.init.zeros_(head.weight)
        head.bias.data = head.bias.new_tensor([-1.28, 0, 1.28] * horizons)
        reader = Recurrent(examples.inputs.shape[-1], [units], params["dropout"])
        return nn.Sequential(reader, head, nn.Unflatten(1, (horizons, 3)))

    return Learner(build, pinball_loss, seed=seed, learning_rate=params["rate"], checkpoint=checkpoint)


def _try(train: Examples, validation: Examples, seed: int, trial: optuna.Trial, report: Report) -> Outcome:
    trial.suggest_int("units", 8, 32, step=8)
    trial.suggest_float("dropout", 0, 0.3)
    trial.suggest_float("rate", 2e-3, 2e-2, log=True)
    trial.suggest_int("epochs", 3, 10)
    return Outcome(_fit(_learner(trial.params, train, seed), trial.params, train, validation, report))


def _fit(
    learner: Learner,
    params: dict[str, Any],
    train: Examples,
    validation: Examples | None = None,
    report: Report | None = None,
) -> float:
    """A few series get smaller batches, or there would be too few updates to learn even a steady trend."""
    batch = int(np.clip(len(train.inputs) // _FEWEST_BATCHES, 8, 128))
    return learner.fit(train, validation, epochs=params["epochs"], batch_size=batch, anneal=True, report=report)
