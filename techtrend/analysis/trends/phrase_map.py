"""Places for key phrases on a plane."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from techtrend.analysis.trends.corpus import PhraseUses
from techtrend.analysis.trends.space import Labels
from techtrend.core.interfaces import Encoder

_PHRASES_PER_TREND = 30
_ROUNDS = 60


def phrase_map(uses: PhraseUses, labels: Labels, encoder: Encoder, *, plain: bool) -> pd.DataFrame:
    """Rows of `phrase_map`, by label, for each trend's commonest phrases.

    `plain` gives their first two principal components, which overlap into one cloud. Otherwise like trends are placed
    near each other, and each one's phrases around it.
    """
    pairs, counts = np.unique(labels[uses.row] * len(uses.distinct) + uses.phrase, return_counts=True)
    label, phrase = np.divmod(pairs, len(uses.distinct))
    rows = pd.DataFrame({"label": label, "phrase": phrase, "documents": counts})
    rows = rows.sort_values("documents", ascending=False, kind="stable").groupby("label").head(_PHRASES_PER_TREND)
    rows = rows.assign(phrase=uses.distinct[rows["phrase"]])
    if len(rows) < 3:
        return rows[:0]
    vectors = encoder.rough(rows["phrase"].str.lower().tolist()).astype(float)
    groups = list(rows.reset_index().groupby("label").indices.values())
    if plain or len(groups) < 2:
        places = _components(vectors)
    else:
        centres = _spread_out(np.array([vectors[group].mean(axis=0) for group in groups]))
        room = np.median(np.sort(_distances(centres), axis=1)[:, 1])
        places = np.empty((len(rows), 2))
        for group, centre in zip(groups, centres, strict=True):
            offsets = _components(vectors[group])
            places[group] = centre + 0.45 * room * offsets / max(np.hypot(*offsets.T).max(), 1e-9)
    return rows.assign(x=places[:, 0].round(4), y=places[:, 1].round(4))


def _components(vectors: NDArray) -> NDArray:
    # Two rows at the mean change no axis, and give even one point two of them.
    centred = np.vstack([vectors - vectors.mean(axis=0), np.zeros((2, vectors.shape[1]))])
    if len(centred) > centred.shape[1]:
        return centred[:-2] @ np.linalg.eigh(centred.T @ centred).eigenvectors[:, :-3:-1]
    variances, axes = np.linalg.eigh(centred @ centred.T)
    return axes[:-2, :-3:-1] * np.sqrt(np.abs(variances[:-3:-1]))


def _spread_out(vectors: NDArray) -> NDArray:
    """Multidimensional scaling by SMACOF, which unlike PCA keeps unlike points apart.

    scikit-learn has it, but takes longer to import than a whole refresh should.
    """
    wanted, points = _distances(vectors), _components(vectors)
    for _ in range(_ROUNDS):
        pull = wanted / np.maximum(_distances(points), 1e-5)
        points = (pull.sum(axis=1, keepdims=True) * points - pull @ points) / len(points)
    return points


def _distances(points: NDArray) -> NDArray:
    products = points @ points.T
    return np.sqrt(np.maximum(np.add.outer(products.diagonal(), products.diagonal()) - 2 * products, 0))
