"""The space in which documents are clustered: each is drawn toward its nearest neighbours."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from techtrend.core.interfaces import Vectors

Labels = NDArray[np.intp]

_NEIGHBOURS = 10
_ROUNDS = 3
_ROWS_AT_ONCE = 1_000


@dataclass(frozen=True)
class Space:
    """Averaging over neighbours removes what is peculiar to one text's wording and keeps what it shares."""

    origin: Vectors
    """The mean vector: what all these documents have in common tells none of them apart."""
    landmarks: Vectors
    points: Vectors
    """The landmarks, smoothed."""

    @classmethod
    def fit(cls, vectors: Vectors) -> "Space":
        origin = vectors.mean(axis=0)
        landmarks = points = unit(vectors - origin)
        links = _links(landmarks, landmarks)
        links = links + links.T
        for _ in range(_ROUNDS):
            points = unit(links @ points)
        return cls(origin, landmarks, points)

    def place(self, vectors: Vectors) -> Vectors:
        """Where other documents fall. They move nothing."""
        return unit(_links(unit(vectors - self.origin), self.landmarks) @ self.points)

    def points_of(self, vectors: Vectors, landmarks: NDArray[np.intp]) -> Vectors:
        """The points of all the `vectors`, whose rows `landmarks` this space was fitted on."""
        points, others = np.empty_like(vectors), np.setdiff1d(np.arange(len(vectors)), landmarks)
        points[landmarks], points[others] = self.points, self.place(vectors[others])
        return points


def unit(vectors: NDArray) -> Vectors:
    return vectors / np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None], np.float32(1e-9))


def one_hot(labels: Labels, count: int | None = None) -> csr_array:
    """Labels by documents, with a row for each label from 0 up to `count`. A negative label is left out."""
    rows = np.flatnonzero(labels >= 0)
    shape = (labels.max(initial=-1) + 1 if count is None else count, len(labels))
    return csr_array((np.ones(len(rows), np.float32), (labels[rows], rows)), shape=shape)


def sums(vectors: Vectors, labels: Labels, count: int) -> Vectors:
    return one_hot(labels, count) @ vectors


def centres(vectors: Vectors, labels: Labels) -> Vectors:
    return unit(sums(vectors, labels, labels.max() + 1))


def _links(vectors: Vectors, landmarks: Vectors) -> csr_array:
    count = min(_NEIGHBOURS, 1 + len(landmarks) // 10)
    nearest = np.empty((len(vectors), count), dtype=np.intp)
    for start in range(0, len(vectors), _ROWS_AT_ONCE):
        similarity = vectors[start : start + _ROWS_AT_ONCE] @ landmarks.T
        # For so few neighbours, taking the best again and again is quicker than partitioning.
        for place in range(count):
            best = nearest[start : start + _ROWS_AT_ONCE, place] = similarity.argmax(axis=1)
            similarity[np.arange(len(best)), best] = -np.inf
    starts = np.arange(len(vectors) + 1) * count
    return csr_array((np.ones(nearest.size, np.float32), nearest.ravel(), starts), (len(vectors), len(landmarks)))
