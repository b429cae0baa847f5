import math
import pickle

import numpy as np
import pytest

from techtrend.analysis.learning.tuning import Outcome, tune
from techtrend.core.errors import ModelError
from techtrend.storage.models import CheckpointFolder


def bowl(trial, report):
    x = trial.suggest_float("x", -5, 5)
    loss = (x - 1) ** 2 + trial.suggest_categorical("step", [0.01, 0.1])
    for epoch in range(3):
        report(epoch, loss + 1 / (epoch + 1))
    return Outcome(loss, {"x": np.array([x])})


def test_it_finds_the_minimum_prunes_and_keeps_the_best_arrays():
    checkpoints = {}
    tuned = tune(bowl, trials=30, seed=0, checkpoints=checkpoints)
    assert tuned.params["x"] == tuned.arrays["x"][0] == pytest.approx(1, abs=0.3)
    assert (tuned.trials, tuned.cut_short) == (30, False)
    assert any(
        trial["loss"] is None and len(trial["curve"]) == 1 for trial in checkpoints["study-30"].details["trials"]
    )
    assert tune(bowl, trials=30, seed=1).params != tuned.params


@pytest.mark.parametrize("interrupted_at", [1, 6, 7])
def test_an_interrupted_study_resumes_to_the_same_result(tmp_path, interrupted_at):
    calls = []

    def failing_once(trial, report):
        calls.append(1)
        if len(calls) == interrupted_at + 1:
            raise KeyboardInterrupt
        return bowl(trial, report)

    with pytest.raises(KeyboardInterrupt):
        tune(failing_once, trials=12, seed=3, checkpoints=CheckpointFolder(tmp_path))
    resumed = tune(failing_once, trials=12, seed=3, checkpoints=CheckpointFolder(tmp_path))
    assert len(calls) == 13
    assert resumed.params == tune(bowl, trials=12, seed=3).params


def test_the_time_limit_is_recorded_and_the_next_call_finishes():
    checkpoints = {}
    hurried = tune(bowl, trials=9, seed=0, seconds=0, checkpoints=checkpoints)
    assert (hurried.trials, hurried.cut_short) == (1, True)
    assert tune(bowl, trials=9, seed=0, checkpoints=checkpoints).params == tune(bowl, trials=9, seed=0).params


def test_trials_sent_elsewhere_in_any_order_give_the_same_result():
    def far_map(function, items):
        return [pickle.loads(pickle.dumps(function))(item) for item in reversed(list(items))][::-1]

    assert tune(bowl, trials=9, seed=0, map=far_map).params == tune(bowl, trials=9, seed=0).params


def test_a_search_that_only_diverges_says_so():
    with pytest.raises(ModelError, match="finite loss"):
        tune(lambda trial, report: Outcome(math.nan), trials=3, seed=0)
