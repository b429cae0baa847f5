import numpy as np
import pytest
import torch
from torch import nn

from techtrend.analysis.learning.metrics import pinball
from techtrend.analysis.learning.networks import Convolution, Recurrent, feed_forward, pinball_loss
from techtrend.analysis.learning.training import Examples, Learner
from techtrend.storage.models import CheckpointFolder


def sums(count, seed=0):
    inputs = np.random.default_rng(seed).normal(size=(count, 4, 2))
    return Examples(inputs, inputs[:, -2:, 0].sum(axis=1, keepdims=True))


def learner(seed=0, **options):
    def build():
        return nn.Sequential(Recurrent(2, [8, 8], 0.1), nn.BatchNorm1d(8), feed_forward(8, [], 1))

    return Learner(build, nn.functional.mse_loss, seed=seed, learning_rate=0.02, **options)


def test_it_learns_and_the_seed_decides_the_weights():
    first, again, other = learner(), learner(), learner(seed=1)
    for each in (first, again, other):
        torch.rand(3)
        each.fit(sums(257), epochs=10, batch_size=64)
    inputs = sums(50, 1).inputs
    assert first.loss_on(sums(200, 1)) < 0.5
    assert np.array_equal(first.predict(inputs), again.predict(inputs))
    assert not np.array_equal(first.predict(inputs), other.predict(inputs))


def test_early_stopping_keeps_the_best_epoch():
    contrary = Examples(sums(100).inputs, -sums(100).targets)
    model, curve = learner(), []
    best = model.fit(
        sums(256), contrary, epochs=50, batch_size=32, patience=2, report=lambda _, loss: curve.append(loss)
    )
    assert len(curve) == np.argmin(curve) + 3
    assert best == min(curve) == model.loss_on(contrary)


def test_online_steps_from_a_saved_checkpoint_match_an_unbroken_run(tmp_path):
    unbroken, checkpoints = learner(), CheckpointFolder(tmp_path)
    unbroken.fit(sums(64), epochs=2)
    checkpoints["model"] = unbroken.checkpoint()
    resumed, inputs = learner(checkpoint=checkpoints.get("model")), sums(9).inputs
    before = resumed.predict(inputs)
    for day in range(3):
        unbroken.step(sums(1, day))
        resumed.step(sums(1, day))
    assert np.array_equal(unbroken.predict(inputs), resumed.predict(inputs))
    assert not np.array_equal(before, resumed.predict(inputs))


@pytest.mark.parametrize(("steps", "kernel"), [(50, 2), (50, 5), (5, 4), (5, 5)])
def test_a_convolution_knows_its_length(steps, kernel):
    layer = Convolution(1, 3, kernel)
    assert layer(torch.zeros(2, steps, 1)).shape == (2, layer.steps_from(steps), 3)


def test_the_training_loss_is_the_scored_one_and_skips_unknown_targets():
    band, actual = np.array([[-1.0, 0, 1], [0, 1, 3], [0, 1, 2]]), np.array([2, 0.5, np.nan])
    assert float(pinball_loss(torch.tensor(band), torch.tensor(actual))) == pytest.approx(pinball(actual, band).value)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")
def test_it_trains_on_cuda():
    model = learner()
    model.fit(sums(257), epochs=10, batch_size=64)
    assert next(model.network.parameters()).is_cuda
    assert model.loss_on(sums(200, 1)) < 0.5
