"""The space in which documents are clustered: each is drawn toward its nearest neighbours."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from techtrend.core.interfaces import Map, Vectors

Labels = NDArray[np.intp]

_NEIGHBOURS = 10
_ROUNDS = 3
_ROWS_AT_ONCE, _BLOCK = 500, 16


@dataclass(frozen=True)
class Space:
    """Averaging over neighbours removes what is peculiar to one text's wording and keeps what it shares."""

    origin: Vectors
    """The mean vector: what all these documents have in common tells none of them apart."""
    landmarks: Vectors
    points: Vectors
    """The landmarks, smoothed."""

    @classmethod
    def fit(cls, vectors: Vectors) -> Space:
        origin = vectors.mean(axis=0)
        landmarks = points = unit(vectors - origin)
        links = neighbours(landmarks, landmarks)
        links = links + links.T
        for _ in range(_ROUNDS):
            points = unit(links @ points)
        return cls(origin, landmarks, points)

    def mixtures(self, vectors: Vectors, landmarks: NDArray[np.intp], map: Map = map) -> csr_array:
        """Documents by landmarks. A document's point is its row times `points`, and so need not be held in memory.

        The space was fitted on the rows `landmarks`. The others fall amid their neighbours, and move nothing.
        """
        others = np.setdiff1d(np.arange(len(vectors)), landmarks)
        parts = (vectors[others[part]] for part in in_parts(len(others)))
        rows = [one_hot(np.arange(len(landmarks))), *(map(self._placed, parts) if len(others) else ())]
        return vstack(rows, "csr")[np.argsort(np.concatenate([landmarks, others]))]

    def _placed(self, vectors: Vectors) -> csr_array:
        links = neighbours(unit(vectors - self.origin), self.landmarks)
        return links / np.maximum(np.linalg.norm(links @ self.points, axis=1, keepdims=True), 1e-9)


def in_parts(count: int, size: int = 20_000) -> list[slice]:
    """For work on a million vectors, of which a second copy would not fit in memory."""
    return [slice(start, start + size) for start in range(0, count, size)]


def unit(vectors: NDArray) -> Vectors:
    return vectors / np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None], np.float32(1e-9))


def one_hot(labels: Labels, count: int | np.integer | None = None) -> csr_array:
    """Labels by documents, with a row for each label from 0 up to `count`. A negative label is left out."""
    rows = np.flatnonzero(labels >= 0)
    shape = (labels.max(initial=-1) + 1 if count is None else count, len(labels))
    return csr_array((np.ones(len(rows), np.float32), (labels[rows], rows)), shape=shape)


def sums(vectors: Vectors, labels: Labels, count: int | np.integer) -> Vectors:
    return one_hot(labels, count) @ vectors


def centres(vectors: Vectors, labels: Labels) -> Vectors:
    return unit(sums(vectors, labels, labels.max() + 1))


def closeness(vectors: Vectors, labels: Labels, shaping: NDArray[np.bool_] | bool = True) -> NDArray[np.float64]:
    """Each vector's cosine to the centre of its own group's `shaping` vectors."""
    own = unit(sums(vectors, np.where(shaping, labels, -1), labels.max() + 1))
    cosines = [np.einsum("ij,ij->i", vectors[part], own[labels[part]]) for part in in_parts(len(labels))]
    return np.concatenate(cosines).astype(float).round(4)


def neighbours(vectors: Vectors, landmarks: Vectors) -> csr_array:
    """Vectors by landmarks: 1 for each one's ten nearest."""
    count = min(_NEIGHBOURS, 1 + len(landmarks) // 10)
    nearest = np.vstack(
        [_largest(vectors[part] @ landmarks.T, count) for part in in_parts(len(vectors), _ROWS_AT_ONCE)]
    )
    starts = np.arange(len(vectors) + 1) * count
    return csr_array((np.ones(nearest.size, np.float32), nearest.ravel(), starts), (len(vectors), len(landmarks)))


def _largest(values: NDArray, count: int) -> NDArray[np.intp]:
    """The columns of each row's `count` largest values.

    They lie in the `count` blocks of columns with the largest maxima, which are far quicker to find.
    """
    rows, blocks = np.arange(len(values))[:, None], values.shape[1] // _BLOCK
    if blocks <= count:
        return np.argpartition(values, -count, axis=1)[:, -count:]
    maxima = values[:, : blocks * _BLOCK].reshape(len(values), _BLOCK, blocks).max(axis=1)
    best = np.argpartition(maxima, -count, axis=1)[:, -count:]
    left_over = np.tile(np.arange(blocks * _BLOCK, values.shape[1]), (len(values), 1))
    columns = np.hstack([left_over, *(best + blocks * place for place in range(_BLOCK))])
    return columns[rows, np.argpartition(values[rows, columns], -count, axis=1)[:, -count:]]
