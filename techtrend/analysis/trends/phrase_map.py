"""Places for key phrases on a plane."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from techtrend.core.interfaces import Encoder

_PHRASES_PER_TREND = 30


def phrase_map(phrases: Sequence[list[str]], labels: Iterable[int], encoder: Encoder, *, plain: bool) -> pd.DataFrame:
    """Rows of `phrase_map`, by label, for each trend's commonest phrases.

    `plain` gives their first two principal components, which overlap into one cloud. Otherwise like trends are placed
    near each other, and each one's phrases around it.
    """
    uses = Counter((label, phrase) for label, own in zip(labels, phrases, strict=True) for phrase in own)
    rows = pd.DataFrame([(*key, count) for key, count in uses.most_common()], columns=["label", "phrase", "documents"])
    rows = rows.groupby("label").head(_PHRASES_PER_TREND)
    if len(rows) < 3:
        return rows[:0]
    vectors = encoder([phrase.lower() for phrase in rows["phrase"]]).astype(float)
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
    from sklearn.decomposition import PCA

    # Two rows at the mean change no axis, and give even one point two of them.
    padded = np.vstack([vectors, *[vectors.mean(axis=0)] * 2])
    return (
        PCA(2, svd_solver="full").fit(padded).transform(vectors)
        if np.ptp(vectors, axis=0).any()
        else vectors[:, :2] * 0
    )


def _spread_out(vectors: NDArray) -> NDArray:
    """Multidimensional scaling, which unlike PCA keeps unlike points apart."""
    from sklearn.manifold import smacof

    return smacof(_distances(vectors), init=_components(vectors), n_init=1, max_iter=60)[0]


def _distances(points: NDArray) -> NDArray:
    from scipy.spatial.distance import cdist

    return cdist(points, points)
