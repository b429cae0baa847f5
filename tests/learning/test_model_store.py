from datetime import date, timedelta

import numpy as np
import pytest

from techtrend.core.checkpoint import Checkpoint
from techtrend.core.run import Run
from techtrend.core.scope import Scope
from techtrend.storage.models import ModelStore

DAY = date(2024, 3, 8)
MODEL = Checkpoint({"weights": np.arange(600.0).reshape(20, 30).T}, {"units": 8})


def store(home, as_of=DAY, live=True, settings="usual"):
    return ModelStore(home, Run(1, as_of, "default", Scope(), live), "task", settings)


def test_a_model_is_keyed_by_cut_off_settings_and_inputs(home):
    store(home).checkpoints(DAY, np.ones(3))["../model"] = MODEL
    found = store(home).checkpoints(DAY, np.ones(3)).get("../model")
    assert np.array_equal(found.arrays["weights"], MODEL.arrays["weights"])
    assert found.details == MODEL.details
    assert store(home).checkpoints(DAY, np.zeros(3)).get("../model") is None
    assert store(home).checkpoints(DAY - timedelta(1), np.ones(3)).get("../model") is None
    assert store(home, settings="other").newest("../model") is None


def test_a_model_serves_later_live_runs_only(home):
    store(home).checkpoints(DAY)["model"] = MODEL
    assert store(home, DAY + timedelta(1)).newest("model").details == MODEL.details
    assert store(home, DAY - timedelta(1)).newest("model") is None
    assert store(home, live=False).newest("model") is None


def test_a_replay_leaves_nothing_for_live_runs(home):
    store(home, live=False).checkpoints(DAY)["model"] = MODEL
    assert store(home).newest("model") is None
    assert store(home).checkpoints(DAY).get("model") is None


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-9], lambda data: data[:-9] + b"123456789"])
def test_a_damaged_file_counts_as_absent(home, damage):
    store(home).checkpoints(DAY)["model"] = MODEL
    [path] = home.models.rglob("*.safetensors")
    path.write_bytes(damage(path.read_bytes()))
    assert store(home).newest("model") is None


def test_old_live_models_do_not_pile_up(home):
    for age in range(20, 0, -1):
        store(home).checkpoints(DAY - timedelta(age))["model"] = Checkpoint(details={"age": age})
    assert len(list(home.models.rglob("*.safetensors"))) == 6
    assert store(home).newest("model").details == {"age": 1}
