"""Static embeddings: a text's vector is a weighted sum of its tokens' vectors, as in Model2Vec.

They are fitted to MiniLM's by `python -m benchmarks.distil`, so the two can be compared, and cost a fiftieth as much.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from techtrend.core.interfaces import Vectors
from techtrend.pretrained.embedding import minilm_tokenizer

WEIGHTS = files(__package__) / "static.npz"
MOST_TOKENS = 128


def embed_static(texts: Sequence[str]) -> Vectors:
    weights = _weights()
    pieces = [[token for word in text.split() for token in _tokens(word)][:MOST_TOKENS] for text in texts]
    starts = np.cumsum([0, *map(len, pieces)])
    tokens, columns = np.unique(np.fromiter(chain.from_iterable(pieces), np.intp, starts[-1]), return_inverse=True)
    places = np.arange(starts[-1]) - np.repeat(starts[:-1], np.diff(starts))
    uses = csr_array((weights["places"][places], columns, starts), shape=(len(texts), len(tokens)))
    sums = uses @ (weights["tokens"][tokens] * weights["scales"][tokens, None])
    vectors = sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-9) + weights["bias"]
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


@lru_cache(maxsize=200_000)
def _tokens(word: str) -> list[int]:
    return minilm_tokenizer().encode(word, add_special_tokens=False).ids


@cache
def _weights() -> dict[str, NDArray]:
    with WEIGHTS.open("rb") as file:
        return dict(np.load(file))
