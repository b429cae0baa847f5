"""Trains any PyTorch network on any loss, by AdamW with early stopping."""

import math
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim.adamw import adamw

from techtrend.core.checkpoint import Checkpoint

Loss = Callable[[Tensor, Tensor], Tensor]
"""Takes the outputs and the targets of a batch, and gives their mean loss."""

_PREDICTION_BATCH = 2048
_ADAM_DEFAULTS: dict[str, Any] = {"beta1": 0.9, "beta2": 0.999, "eps": 1e-8, "amsgrad": False, "maximize": False}
# Below this many parameters, more threads cost more than they save, and make the result depend on the machine.
_SMALL_NETWORK = 100_000
# PyTorch has one random generator for the whole process, and flows and Dask workers run steps in threads.
_GENERATOR_LOCK = threading.RLock()


class Examples(NamedTuple):
    inputs: np.ndarray
    targets: np.ndarray

    def take(self, rows: Any) -> Examples:
        return Examples(self.inputs[rows], self.targets[rows])


def _as_arrays(tensors: dict[str, Tensor], prefix: str) -> dict[str, np.ndarray]:
    return {prefix + name: tensor.cpu().numpy().copy() for name, tensor in tensors.items()}


class Learner:
    """A network with its optimiser, on CUDA where there is one. On a CPU the same seed gives the same weights."""

    def __init__(
        self,
        build: Callable[[], nn.Module],
        loss: Loss,
        *,
        seed: int,
        learning_rate: float = 1e-3,
        weight_decay: float = 0.0,
        checkpoint: Checkpoint | None = None,
    ) -> None:
        self._loss, self._seed, self._learning_rate, self._weight_decay = loss, seed, learning_rate, weight_decay
        self._device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self._saved = checkpoint.arrays if checkpoint else {}
        self._updates = int(self._saved.get("updates", 0))
        with self._seeded():
            self.network = build().to(self._device)
        if checkpoint:
            self.network.load_state_dict(self._saved_tensors("network."))

    def fit(
        self,
        train: Examples,
        validation: Examples | None = None,
        *,
        epochs: int,
        batch_size: int = 256,
        patience: int = 3,
        anneal: bool = False,
        report: Callable[[int, float], None] | None = None,
    ) -> float:
        """Train, and give the best validation loss (NaN without `validation`).

        With `validation`, training stops after `patience` epochs with no gain, and the best epoch's weights are kept.
        `report(epoch, loss)` may raise to prune. `anneal` lowers the learning rate to zero along a cosine.
        """
        inputs, targets = map(self._tensor, train)
        # Batches of equal size: a last batch of one example would break batch normalisation.
        batches = math.ceil(len(inputs) / batch_size)
        best_loss, best_epoch, best_weights = math.inf, 0, None
        with self._seeded(), self._threads():
            for epoch in range(epochs):
                self.network.train()
                for batch, rows in enumerate(torch.randperm(len(inputs)).to(self._device).tensor_split(batches)):
                    done = (epoch + batch / batches) / epochs
                    self._update(inputs[rows], targets[rows], (1 + math.cos(math.pi * done)) / 2 if anneal else 1)
                if validation is None:
                    continue
                loss = self.loss_on(validation)
                if loss < best_loss:
                    best_loss, best_epoch = loss, epoch
                    best_weights = {name: value.clone() for name, value in self.network.state_dict().items()}
                if report:
                    report(epoch, loss)
                if epoch - best_epoch >= patience:
                    break
        if best_weights:
            self.network.load_state_dict(best_weights)
        return math.nan if validation is None else best_loss

    def step(self, examples: Examples) -> None:
        """One gradient step, for online learning. Batch normalisation keeps the statistics of the last fit."""
        self.network.train()
        for layer in self.network.modules():
            if isinstance(layer, nn.BatchNorm1d):
                layer.eval()
        with self._seeded(), self._threads():
            self._update(self._tensor(examples.inputs), self._tensor(examples.targets), 1)

    def predict(self, inputs: np.ndarray) -> np.ndarray:
        return self._outputs(inputs).cpu().numpy()

    def loss_on(self, examples: Examples) -> float:
        return float(self._loss(self._outputs(examples.inputs), self._tensor(examples.targets)))

    def checkpoint(self, **details: Any) -> Checkpoint:
        """The weights and the optimiser's state: a Learner made from it goes on exactly as this one would."""
        arrays = self.weights().arrays | {"updates": np.array(self._updates)}
        for name, tensors in self._adam_state.items():
            arrays |= _as_arrays({f"{place}.{name}": tensor for place, tensor in enumerate(tensors)}, "optimiser.")
        return Checkpoint(arrays, details)

    def weights(self) -> Checkpoint:
        """Enough to predict with, at a third of a full checkpoint's size."""
        return Checkpoint(_as_arrays(self.network.state_dict(), "network."))

    @cached_property
    def _adam_state(self) -> dict[str, list[Tensor]]:
        """AdamW's count of steps and two running means, each with one tensor for each parameter."""
        state: dict[str, list[Tensor]] = {"step": [], "exp_avg": [], "exp_avg_sq": []}
        for place, weights in enumerate(self.network.parameters()):
            saved = self._saved_tensors(f"optimiser.{place}.")
            for name, tensors in state.items():
                zeros = torch.zeros(() if name == "step" else weights.shape)
                tensors.append(saved.get(name, zeros).to(self._device))
        return state

    def _saved_tensors(self, prefix: str) -> dict[str, Tensor]:
        names = [name for name in self._saved if name.startswith(prefix)]
        return {name.removeprefix(prefix): torch.tensor(self._saved[name]) for name in names}

    def _update(self, inputs: Tensor, targets: Tensor, rate_share: float) -> None:
        """By the function `adamw`, since the class of that name takes a second to import PyTorch's compiler."""
        parameters: list[Tensor] = list(self.network.parameters())
        state = self._adam_state
        self._loss(self.network(inputs), targets).backward()
        with torch.no_grad():
            adamw(
                parameters,
                [torch.zeros_like(weights) if weights.grad is None else weights.grad for weights in parameters],
                exp_avgs=state["exp_avg"],
                exp_avg_sqs=state["exp_avg_sq"],
                max_exp_avg_sqs=[],
                state_steps=state["step"],
                lr=self._learning_rate * rate_share,
                weight_decay=self._weight_decay,
                fused=True,
                **_ADAM_DEFAULTS,
            )
        for weights in parameters:
            weights.grad = None
        self._updates += 1

    def _outputs(self, inputs: np.ndarray) -> Tensor:
        self.network.eval()
        with torch.no_grad(), self._threads():
            return torch.cat([self.network(batch) for batch in self._tensor(inputs).split(_PREDICTION_BATCH)])

    def _tensor(self, values: np.ndarray) -> Tensor:
        """Whole numbers, such as classes or token ids, stay whole."""
        kind = np.int64 if values.dtype.kind in "iu" else np.float32
        return torch.from_numpy(np.require(values, kind, ["C", "W"])).to(self._device)

    @contextmanager
    def _seeded(self) -> Iterator[None]:
        with _GENERATOR_LOCK, torch.random.fork_rng(devices=[self._device] if self._device.type == "cuda" else []):
            seed = int(np.random.SeedSequence([self._seed, self._updates]).generate_state(1)[0])
            torch.default_generator.manual_seed(seed)
            if self._device.type == "cuda":
                torch.cuda.manual_seed(seed)
            yield

    @contextmanager
    def _threads(self) -> Iterator[None]:
        threads = torch.get_num_threads()
        if sum(weights.numel() for weights in self.network.parameters()) < _SMALL_NETWORK:
            torch.set_num_threads(1)
        try:
            yield
        finally:
            torch.set_num_threads(threads)
