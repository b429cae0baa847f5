"""Building blocks, to be chained in an `nn.Sequential`. A sequence has the shape (examples, steps, features)."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn

from techtrend.analysis.learning.metrics import BAND


class Recurrent(nn.Module):
    """Stacked LSTM layers: from a sequence to the last step's state, of size `units[-1]`."""

    def __init__(self, features: int, units: Sequence[int], dropout: float = 0.0) -> None:
        super().__init__()
        self.layers = nn.ModuleList(nn.LSTM(*sizes, batch_first=True) for sizes in pairwise([features, *units]))
        self.dropout = nn.Dropout(dropout)

    def forward(self, sequence: Tensor) -> Tensor:
        for depth, layer in enumerate(self.layers):
            sequence, _ = layer(self.dropout(sequence) if depth else sequence)
        return self.dropout(sequence[:, -1])


class Convolution(nn.Module):
    """A 1-D convolution, ReLU and max-pooling by two: from a sequence to a shorter one of `filters` features."""

    def __init__(self, features: int, filters: int, kernel: int, dropout: float = 0.0) -> None:
        super().__init__()
        self.kernel = kernel
        self.layers = nn.Sequential(
            nn.Conv1d(features, filters, kernel), nn.MaxPool1d(2, ceil_mode=True), nn.ReLU(), nn.Dropout(dropout)
        )

    def steps_from(self, steps: int) -> int:
        return (steps - self.kernel + 2) // 2

    def forward(self, sequence: Tensor) -> Tensor:
        return self.layers(sequence.transpose(1, 2)).transpose(1, 2)


def feed_forward(features: int, units: Sequence[int], outputs: int, dropout: float = 0.0) -> nn.Sequential:
    """ReLU layers, then a linear one. A sequence is flattened first; no `units` makes it a linear model."""
    sizes = [features, *units]
    hidden = [layer for pair in pairwise(sizes) for layer in (nn.Linear(*pair), nn.ReLU(), nn.Dropout(dropout))]
    return nn.Sequential(nn.Flatten(), *hidden, nn.Linear(sizes[-1], outputs))


def pinball_loss(quantiles: Tensor, targets: Tensor, band: Sequence[float] = BAND) -> Tensor:
    """`quantiles` has one more axis than `targets`, for the levels of `band`. A NaN target is skipped."""
    known = ~targets.isnan()
    misses = targets.nan_to_num().unsqueeze(-1) - quantiles
    levels = quantiles.new_tensor(band)
    losses = torch.maximum(levels * misses, (levels - 1) * misses).mean(-1)
    return (losses * known).sum() / known.sum().clamp(min=1)
