"""The documents' vectors: the encoder's own for a sample, and for the rest static ones that are adjusted to match."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from techtrend.analysis.phrases.records import Records
from techtrend.analysis.trends.clusters import draw_sample
from techtrend.analysis.trends.space import in_parts, unit
from techtrend.core.interfaces import Embed, Vectors

_WEIGHT_OF_PHRASES = 0.5
_PENALTY = 1.0


def text_vectors(documents: pd.DataFrame, records: Records, exact: Embed, most_exact: int) -> Vectors:
    """The sample is drawn as the landmarks are, so the documents that shape the clusters are in it."""
    if len(documents) <= most_exact:
        return exact(documents["text"].tolist())
    sample = draw_sample(documents, most_exact)
    known, vectors = exact(documents["text"].iloc[sample].tolist()), records.text_vectors()
    change, shift = _adjustment(vectors[sample], known)
    for part in in_parts(len(vectors)):
        vectors[part] = unit(vectors[part] @ change + shift)
    vectors[sample] = known
    return vectors


def blended(vectors: Vectors, records: Records) -> Vectors:
    """Draws each of the `vectors` toward its document's first key phrases, in place."""
    for part in in_parts(len(vectors)):
        vectors[part] = unit(vectors[part] + _WEIGHT_OF_PHRASES * records.phrase_vectors(part))
    return vectors


def _adjustment(static: Vectors, exact: Vectors) -> tuple[NDArray, NDArray]:
    """A ridge regression from one to the other, shrunk toward changing nothing."""
    centred, identity = static - static.mean(axis=0), np.eye(static.shape[1], dtype=np.float32)
    change = identity + np.linalg.solve(centred.T @ centred + _PENALTY * identity, centred.T @ (exact - static))
    return change, exact.mean(axis=0) - static.mean(axis=0) @ change
