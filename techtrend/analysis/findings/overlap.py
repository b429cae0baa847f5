"""Which candidates are about the same thing, so that only one of them should be listed."""

import numpy as np
from numpy.typing import NDArray

from techtrend.analysis.findings.specificity import Named
from techtrend.analysis.phrases.candidates import phrase_key
from techtrend.analysis.phrases.vocabulary import GENERIC_HEADS
from techtrend.analysis.trends.space import unit

_SAME_DOCUMENTS, _LIKE_NAMES = 0.5, 0.55
# Cosines between two groups' centres. Less will do where their names are alike, or one holds the other's words.
_SAME_SUBJECT, _SAME_SUBJECT_LIKE_NAMES, _SAME_SUBJECT_NESTED = 0.85, 0.6, 0.5
_UMBRELLA_SIZE, _NEAR_SUBJECT, _NEAR_NAMES = 2, 0.5, 0.75


def say_the_same(named: Named) -> NDArray[np.bool_]:
    """For each candidate, the others that would make it needless: by their documents, their subject or their name."""
    holds, gained = _holds_the_words(named.rows["name"].tolist()), named.rows["gained"].to_numpy()
    like_names = named.meanings @ named.meanings.T > _LIKE_NAMES
    enough = np.select([holds | holds.T, like_names], [_SAME_SUBJECT_NESTED, _SAME_SUBJECT_LIKE_NAMES], _SAME_SUBJECT)
    alike = (_part_inside(named) >= _SAME_DOCUMENTS) | (_likeness(named) > enough)
    return (holds & holds.T) | (np.equal.outer(gained, gained) & alike)


def contradicted(named: Named, gains: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Those that could not be called lost beside these gains.

    One is a narrower term for a gain: writers who stop saying "CNN" still use them. If its loss is clear it may be a
    displaced rival, so then its name or its documents must be within the gain's. Another is a cluster with a broader
    name: one called "machine translation" shrinks only because "neural machine translation" is outside it.
    """
    rows, holds = named.rows, _holds_the_words(named.rows["name"].tolist())
    within = holds | (_part_inside(named) >= _SAME_DOCUMENTS)
    near = (_likeness(named) > _NEAR_SUBJECT) | (named.meanings @ named.meanings.T > _NEAR_NAMES)
    near &= (rows["confidence"] == "possible").to_numpy()[:, None]
    sizes = named.documents.sum(axis=1)
    narrower = (within | near) & (_UMBRELLA_SIZE * sizes[:, None] <= sizes)
    broader_cluster = holds.T & (rows["kind"] != "phrase").to_numpy()[:, None]
    return (narrower | broader_cluster)[:, gains].any(axis=1)


def _part_inside(named: Named) -> NDArray:
    """The part of each row's documents that are also each column's."""
    shared = (named.documents @ named.documents.T).toarray()
    return shared / shared.diagonal()[:, None]


def _likeness(named: Named) -> NDArray:
    subjects = unit(named.subjects)
    return subjects @ subjects.T


def _holds_the_words(names: list[str]) -> NDArray[np.bool_]:
    """Whether each row's name has all of each column's words, or ends in their initials: "LLM" and "language model"."""
    keys = [phrase_key(name).split() for name in names]
    words = [frozenset(key) - GENERIC_HEADS for key in keys]
    holds = np.array([[other <= one for other in words] for one in words])
    initials = ["".join(word[0] for word in key).upper() if len(key) > 1 else " " for key in keys]
    for place, name in enumerate(names):
        if name.isupper():
            holds[place] |= [name.endswith(letters) for letters in initials]
    return holds
