"""Telling the name of a specific technology from any other noun phrase, by the name alone.

`benchmarks/technology_names.py` fits a kernel regression to the model-labelled names of LABELS. It stores that function
as its values at some anchor names. Those are embedded at run time, so that any encoder will do.
"""

import csv
import json
from collections.abc import Hashable, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from techtrend.analysis.phrases.candidates import phrase_key
from techtrend.analysis.phrases.vocabulary import GENERIC_HEADS, GENERIC_WORDS, HANDLED_THINGS
from techtrend.core.interfaces import Encoder, Vectors

LABELS, WEIGHTS = (files(__package__) / name for name in ("technology_labels.csv", "technology_weights.json"))
_KERNEL_WIDTH, _SMOOTHING = 2, 0.05
_WEIGHT_OF_A_LABEL = 2 / 3
_PLAIN_WORDS = GENERIC_WORDS | HANDLED_THINGS


def technology_score(names: Sequence[str], meanings: Vectors, encoder: Encoder) -> NDArray[np.float64]:
    """From 0 to 1 for each name, whose vector is in `meanings`. A name that has a label mostly takes that."""
    anchors, of_name, of_head = _regression(cast(Hashable, encoder))
    heads, head_of = np.unique(last_words(names), return_inverse=True)
    fitted = (
        kernel(meanings, anchors) @ of_name
        + (kernel(encoder.rough(heads.tolist()), anchors) @ of_head)[head_of]
        + word_features(names) @ saved_weights()["words"]
    ).clip(0, 1)
    labels = np.array([_labels().get(phrase_key(name), np.nan) for name in names])
    return np.where(np.isnan(labels), fitted, fitted + _WEIGHT_OF_A_LABEL * (labels - fitted))


def last_words(names: Sequence[str]) -> list[str]:
    """The last word says what kind of thing a name is: "X-ray detector" is a device, and "X-ray beam" is not."""
    return [name.lower().rpartition(" ")[2] for name in names]


def word_features(names: Sequence[str]) -> NDArray[np.float64]:
    """Names by 8: a constant, and what an encoder does not show, such as a name's length."""

    def features(words: list[str]) -> tuple[float, ...]:
        head, plain = words[-1], sum(word in _PLAIN_WORDS for word in words) / len(words)
        endings = head in HANDLED_THINGS, head in GENERIC_HEADS, head.endswith("ing"), head.endswith("ion")
        return 1, len(words) == 1, len(words) == 2, plain, *endings

    return np.array([features(name.lower().replace("-", " ").split()) for name in names], float).reshape(-1, 8)


def kernel(vectors: Vectors, anchors: Vectors) -> Vectors:
    return np.exp(_KERNEL_WIDTH * (vectors @ anchors.T - 1))


def anchor_kernel(anchors: Vectors) -> Vectors:
    """Times the anchors' weights, it gives the values that are stored."""
    return kernel(anchors, anchors) + _SMOOTHING * np.eye(len(anchors), dtype=np.float32)


@cache
def saved_weights() -> dict[str, Any]:
    return json.loads(WEIGHTS.read_text(encoding="utf-8"))


@lru_cache(maxsize=1)
def _regression(encoder: Encoder) -> tuple[Vectors, Vectors, Vectors]:
    """The anchors' vectors, and their weights for a whole name and for its last word."""
    values = saved_weights()["anchors"]
    anchors = encoder.rough(list(values))
    of_name, of_head = np.linalg.solve(anchor_kernel(anchors), np.array(list(values.values()), np.float32)).T
    return anchors, of_name, of_head


@cache
def _labels() -> dict[str, float]:
    rows = csv.DictReader(LABELS.read_text(encoding="utf-8").splitlines())
    return {phrase_key(row["name"]): float(row["label"]) for row in rows}
