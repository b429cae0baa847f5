"""Hyperparameter search with Optuna: TPE with pruning, a time limit, and resumption.

A trial is a pure function of the seed, its number and the rounds before its own. So the result is the same whether
the trials ran here or on workers, in one go or across interruptions.
"""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import optuna
from optuna.distributions import distribution_to_json, json_to_distribution
from optuna.trial import TrialState

from techtrend.core.checkpoint import Checkpoint, CheckpointStore
from techtrend.core.errors import ModelError
from techtrend.core.interfaces import Map

# Trials of one round do not see each other, so they can run side by side.
_ROUND = 2
_RANDOM_TRIALS = 4

optuna.logging.set_verbosity(optuna.logging.WARNING)

Report = Callable[[int, float], None]
"""Takes a step, such as an epoch or a fold, and the loss so far. It raises when the trial should end."""


class Outcome(NamedTuple):
    loss: float
    arrays: dict[str, np.ndarray] | None = None
    """What is worth keeping of the best trial, such as its weights or predictions, so that it need not run again."""


Objective = Callable[[optuna.Trial, Report], Outcome]


@dataclass(frozen=True)
class Tuned:
    params: dict[str, Any]
    loss: float
    arrays: dict[str, np.ndarray]
    trials: int
    cut_short: bool
    """The time limit ended the search, so the result depends on the machine. The next call resumes it."""


class _OutOfTime(Exception):
    pass


def tune(
    objective: Objective,
    *,
    trials: int,
    seed: int,
    seconds: float = math.inf,
    checkpoints: CheckpointStore | None = None,
    name: str = "study",
    map: Map = map,
) -> Tuned:
    """Minimise `objective`. However short the time, trials go on until one has given a result."""
    deadline, name = time.time() + seconds, f"{name}-{trials}"
    checkpoints = {} if checkpoints is None else checkpoints
    saved = checkpoints.get(name) or Checkpoint(details={"trials": []})
    ended, arrays = list(saved.details["trials"]), saved.arrays
    while len(ended) < trials and (time.time() < deadline or not _best(ended)):
        round_start = len(ended) // _ROUND * _ROUND
        numbers = range(len(ended), min(round_start + _ROUND, trials))
        limits = [deadline if _best(ended) or number > numbers[0] else math.inf for number in numbers]
        for result in map(partial(_run_trial, objective, seed, ended[:round_start]), zip(numbers, limits, strict=True)):
            if result is None:
                deadline = -math.inf
                break
            ended.append(result[0])
            if _best(ended) is result[0]:
                arrays = result[1]
            checkpoints[name] = Checkpoint(arrays, {"trials": list(ended)})
    if not (best := _best(ended)):
        raise ModelError("No tuning trial gave a finite loss. Check the input for extreme values, or raise --trials.")
    return Tuned(best["params"], best["loss"], arrays, len(ended), cut_short=len(ended) < trials)


def _best(ended: list[dict[str, Any]]) -> dict[str, Any] | None:
    return min((trial for trial in ended if trial["loss"] is not None), key=lambda trial: trial["loss"], default=None)


def _run_trial(
    objective: Objective, seed: int, earlier: list[dict[str, Any]], job: tuple[int, float]
) -> tuple[dict[str, Any], dict[str, np.ndarray]] | None:
    """The trial's record and arrays, or None if time ran out. A pruned or diverged trial has no loss."""
    number, deadline = job
    trial_seed = int(np.random.SeedSequence([seed, number]).generate_state(1)[0])
    study = optuna.create_study(
        sampler=optuna.samplers.TPESampler(seed=trial_seed, n_startup_trials=_RANDOM_TRIALS),
        pruner=optuna.pruners.MedianPruner(n_startup_trials=_ROUND),
    )
    study.add_trials(map(_as_optuna_trial, earlier))
    trial, curve = study.ask(), []

    def report(step: int, loss: float) -> None:
        if time.time() > deadline:
            raise _OutOfTime
        curve.append((step, float(loss)))
        trial.report(loss, step)
        if trial.should_prune():
            raise optuna.TrialPruned

    if time.time() > deadline:
        return None
    try:
        outcome = objective(trial, report)
    except optuna.TrialPruned:
        outcome = Outcome(math.nan)
    except _OutOfTime:
        return None
    record = {
        "params": trial.params,
        "space": {name: distribution_to_json(choices) for name, choices in trial.distributions.items()},
        "curve": curve,
        "loss": float(outcome.loss) if math.isfinite(outcome.loss) else None,
    }
    return record, outcome.arrays or {}


def _as_optuna_trial(record: dict[str, Any]) -> optuna.trial.FrozenTrial:
    return optuna.trial.create_trial(
        state=TrialState.PRUNED if record["loss"] is None else TrialState.COMPLETE,
        value=record["loss"],
        params=record["params"],
        distributions={name: json_to_distribution(text) for name, text in record["space"].items()},
        intermediate_values=dict(record["curve"]),
    )
