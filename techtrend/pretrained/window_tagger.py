"""Parts of speech from a small convolutional network, fitted to spaCy's tags by `python -m benchmarks.distil`.

It sees three words to each side, and needs only NumPy.
"""

import re
import zlib
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files

import numpy as np
import pandas as pd
from numpy.typing import NDArray

WEIGHTS = files(__package__) / "window_tagger.npz"
TAGS = (
    "NN",
    "JJ",
    "JJR",
    "VB",
    "VBD",
    "VBG",
    "VBN",
    "VBP",
    "VBZ",
    "MD",
    "IN",
    "DT",
    "CC",
    "CD",
    ".",
    ",",
    "-LRB-",
    "X",
)
"""Those of the Penn Treebank that finding noun phrases needs. Every noun is NN, and all the rest are X."""
BUCKETS = 2**15
GAP = 3
"""The blanks between texts, so that no tag depends on another text."""


def tag_words(texts: Sequence[Sequence[str]]) -> list[list[str]]:
    weights = _weights()
    places, words = pd.factorize(np.array(joined(texts), dtype=object))
    values = weights["buckets"][np.array([features(word) for word in words])].sum(axis=1)[places]
    for layer in ("first", "second"):
        values = np.maximum(_convolved(values, weights[layer]) + weights[f"{layer}_bias"], 0)
    # The convolutions have used up the first gap.
    tags = np.array(TAGS, dtype=object)[(values @ weights["output"] + weights["output_bias"]).argmax(axis=1)].tolist()
    starts = np.cumsum([0, *(len(text) + GAP for text in texts)]).tolist()
    return [tags[start : start + len(text)] for start, text in zip(starts, texts, strict=False)]


def joined(texts: Sequence[Sequence[str]]) -> list[str]:
    words = [""] * GAP
    for text in texts:
        words += [*text, *[""] * GAP]
    return words if texts else [*words, *[""] * (GAP + 1)]


@lru_cache(maxsize=200_000)
def features(word: str) -> tuple[int, ...]:
    """Hashed, so that a word that was never seen is still known by its ending and its shape."""
    lower = word.lower()
    shape = re.sub(
        r"(.)\1+",
        r"\1",
        "".join("9" if c.isdigit() else "A" if c.isupper() else "a" if c.isalpha() else c for c in word),
    )
    parts = (lower, lower.rpartition("-")[2], lower[-4:], lower[-3:], lower[-2:], shape)
    return tuple(zlib.crc32(f"{kind} {part}".encode(errors="replace")) % BUCKETS for kind, part in enumerate(parts))


def _convolved(values: NDArray, kernel: NDArray) -> NDArray:
    """`kernel` is width by inputs by outputs. The result has width - 1 fewer rows."""
    rows = len(values) - len(kernel) + 1
    return np.hstack([values[shift : shift + rows] for shift in range(len(kernel))]) @ np.vstack(list(kernel))


@cache
def _weights() -> dict[str, NDArray[np.float32]]:
    with WEIGHTS.open("rb") as file:
        weights = {name: values.astype(np.float32) for name, values in np.load(file).items()}
    return weights | {"buckets": weights["buckets"] * weights["scale"]}
