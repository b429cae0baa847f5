"""The pooled LSTM. It forecasts how the return will depart from the baseline's, in the baseline's own units."""

from functools import partial
from typing import Any

import numpy as np
import torch
from optuna import Trial
from torch import Tensor, nn

from techtrend.analysis.learning.networks import Recurrent, pinball_loss
from techtrend.analysis.learning.training import Examples, Learner
from techtrend.analysis.prices.bands import NORMAL_BAND
from techtrend.analysis.prices.history import HORIZONS
from techtrend.analysis.prices.panel import FEATURES
from techtrend.core.checkpoint import Checkpoint

_BATCH = 128


class _BandNetwork(nn.Module):
    """Gives, for each horizon, a median and a width on either side, so quantiles never cross."""

    def __init__(self, units: int) -> None:
        super().__init__()
        self.lstm, self.head = Recurrent(FEATURES, [units]), nn.Linear(units, 3 * len(HORIZONS))
        # It starts as the baseline, and stays so at a horizon for which no outcome is known yet.
        nn.init.zeros_(self.head.weight)
        nn.init.zeros_(self.head.bias)

    def forward(self, sequences: Tensor) -> Tensor:
        below, median, above = self.head(self.lstm(sequences)).unflatten(1, (len(HORIZONS), 3)).unbind(-1)
        width = float(NORMAL_BAND[-1])
        return torch.stack([median - width * below.exp(), median, median + width * above.exp()], dim=-1)


def suggest(trial: Trial) -> dict[str, Any]:
    trial.suggest_int("units", 8, 32, step=8)
    trial.suggest_int("updates", 40, 160, step=40)
    trial.suggest_float("learning_rate", 4e-3, 4e-2, log=True)
    trial.suggest_float("caution", 0.003, 1, log=True)
    return trial.params


def _cautious_loss(caution: float, bands: Tensor, surprises: Tensor) -> Tensor:
    """Pinball loss plus a penalty on departing from the baseline, since few independent years invite overfitting."""
    departures = (bands - bands.new_tensor(NORMAL_BAND)).square().mean()
    return pinball_loss(bands, surprises) + caution * (bands[..., 1].square().mean() + 0.2 * departures)


def network_of(params: dict[str, Any], seed: int, checkpoint: Checkpoint | None = None) -> Learner:
    return Learner(
        partial(_BandNetwork, params["units"]),
        partial(_cautious_loss, params["caution"]),
        seed=seed,
        learning_rate=params["learning_rate"],
        checkpoint=checkpoint,
    )


def trained(params: dict[str, Any], seed: int, examples: Examples) -> Learner:
    """A set number of updates, not of epochs, so that the cost does not grow with the number of shares."""
    learner = network_of(params, seed)
    epochs = max(1, round(params["updates"] / np.ceil(len(examples.inputs) / _BATCH)))
    learner.fit(examples, epochs=epochs, batch_size=_BATCH, anneal=True)
    return learner
