"""The network layer for texts given as weighted terms, and the packing of its input."""

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn


class BagOfTerms(nn.Module):
    """A linear layer for sparse input: from `pack_terms` to (texts, units), the weighted sum of one vector per term.

    The vectors start as normal noise with the standard deviation `initial_spread`. With `initial_bias` there is a bias.
    """

    def __init__(self, terms: int, units: int, initial_spread: float = 0.0, initial_bias: float | None = None) -> None:
        super().__init__()
        self.vectors = nn.EmbeddingBag(terms, units, mode="sum")
        nn.init.normal_(self.vectors.weight, std=initial_spread)
        self.bias = None if initial_bias is None else nn.Parameter(torch.full((units,), initial_bias))

    def forward(self, packed: Tensor) -> Tensor:
        sums = self.vectors(packed[:, 0].long(), per_sample_weights=packed[:, 1])
        return sums if self.bias is None else sums + self.bias


def pack_terms(terms: sparse.csr_array, most: int) -> np.ndarray:
    """From sparse (texts, terms) to dense (texts, 2, most): each text's term ids, then their weights.

    The trainer takes arrays of one width, so a short text is padded with zeros and a long one keeps its heaviest terms.
    """
    rows = np.repeat(np.arange(terms.shape[0]), np.diff(terms.indptr))
    heaviest_first = np.lexsort((-terms.data, rows))
    places = np.arange(terms.nnz) - terms.indptr[rows]
    kept = places < most
    packed = np.zeros((terms.shape[0], 2, most), np.float32)
    packed[rows[kept], :, places[kept]] = np.column_stack([terms.indices, terms.data])[heaviest_first][kept]
    return packed
