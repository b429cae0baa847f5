"""The linear classifier and the network. Each gives one score for each class, and is saved as plain arrays."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.feature_selection import chi2
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC
from torch import nn

from techtrend.analysis.learning.networks import feed_forward
from techtrend.analysis.learning.sparse_text import BagOfTerms, pack_terms
from techtrend.analysis.learning.training import Examples, Learner
from techtrend.core.checkpoint import Checkpoint

Arrays = dict[str, np.ndarray]

_LEXICON_WEIGHT = 0.3
_MOST_TERMS = 96
_BAG_UNITS = 32
_FEWEST_STEPS = 150


class Features(NamedTuple):
    terms: sparse.csr_array
    """1 where a text has a term."""
    lexicon: np.ndarray
    vectors: np.ndarray
    """Both have no columns where only the terms are used."""

    def take(self, rows: np.ndarray) -> Features:
        return Features(self.terms[rows], self.lexicon[rows], self.vectors[rows])


def term_weights(terms: sparse.csr_array, classes: np.ndarray, most: int) -> np.ndarray:
    """A term's IDF times its largest log ratio between two classes; zero outside the `most` best by chi-squared."""
    counts = np.array([terms[classes == label].sum(axis=0) for label in np.unique(classes)]) + 1
    shares = np.log(counts / counts.sum(axis=1, keepdims=True))
    weights = (1 + np.log((len(classes) + len(counts)) / counts.sum(axis=0))) * np.ptp(shares, axis=0)
    weights[np.argsort(-np.nan_to_num(chi2(terms, classes)[0]), kind="stable")[most:]] = 0
    return weights


def weighted(features: Features, weights: np.ndarray) -> Features:
    terms = sparse.csr_array(normalize(features.terms @ sparse.diags_array(weights)))
    terms.eliminate_zeros()
    return features._replace(terms=terms)


def fit_linear(features: Features, classes: np.ndarray, seed: int) -> Arrays:
    machine = LinearSVC(C=0.5, class_weight="balanced", tol=1e-2, dual=True, random_state=seed)
    machine.fit(_linear_inputs(features), classes)
    return {"weights": machine.coef_, "intercepts": machine.intercept_}


def linear_scores(features: Features, arrays: Arrays) -> np.ndarray:
    return _linear_inputs(features) @ arrays["weights"].T + arrays["intercepts"]


def fit_network(features: Features, classes: np.ndarray, seed: int) -> Arrays:
    learner = _learner(features, seed)
    epochs = max(10 if features.vectors.size else 4, _FEWEST_STEPS // (1 + len(classes) // 256))
    learner.fit(Examples(_network_inputs(features), classes), epochs=epochs, anneal=True)
    return learner.weights().arrays


def network_scores(features: Features, arrays: Arrays) -> np.ndarray:
    logits = _learner(features, 0, Checkpoint(arrays)).predict(_network_inputs(features))
    return logits - logits.mean(axis=1, keepdims=True)


def _term_network(terms: int) -> nn.Module:
    bag = BagOfTerms(terms, _BAG_UNITS, initial_spread=0.01)
    return nn.Sequential(bag, nn.Dropout(0.3), feed_forward(_BAG_UNITS, [_BAG_UNITS], 3))


def _learner(features: Features, seed: int, checkpoint: Checkpoint | None = None) -> Learner:
    build: Callable[[], nn.Module] = partial(_term_network, features.terms.shape[1])
    if width := features.vectors.shape[1]:
        build = partial(feed_forward, width + features.lexicon.shape[1], [256], 3, 0.5)
    return Learner(
        build, nn.functional.cross_entropy, seed=seed, learning_rate=5e-3, weight_decay=0.1, checkpoint=checkpoint
    )


def _network_inputs(features: Features) -> np.ndarray:
    """Given embeddings, the network leaves the terms to the linear model: the two then err on different tweets."""
    if width := features.vectors.shape[1]:
        return np.hstack([features.vectors * np.sqrt(width), features.lexicon], dtype=np.float32)
    return pack_terms(features.terms, _MOST_TERMS)


def _linear_inputs(features: Features) -> sparse.csr_matrix:
    return sparse.csr_matrix(sparse.hstack([features.terms, sparse.csr_array(features.lexicon * _LEXICON_WEIGHT)]))
