"""Grouping documents into technologies, afresh or carrying on from an earlier run's groups."""

import math
import zlib
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from techtrend.analysis.trends.space import Labels, Space, centres, one_hot, sums, unit
from techtrend.core.interfaces import Map, Vectors

OTHER_SEEDS = 3
_FEWEST_LANDMARKS, _MOST_LANDMARKS = 1_000, 12_000
_SMALLEST_CLUSTER = 5
_PULL_TO_MOVE = 0.3


class _Sameness(NamedTuple):
    """Two groups are one technology if they pass any of these."""

    cosine: float
    """The mean cosine between their smoothed points is above this."""
    of_spread: float
    """The squared distance between their mean vectors is below this part of the spread within them,"""
    of_usual: float
    """or below this part of the usual distance between groups."""


_FRESH = _Sameness(0.65, 0.1, 0.22)
# An inherited group needs a clearer case to be changed, so that results do not flicker around a threshold.
_INHERITED = _Sameness(0.8, 0.05, 0.12)


@dataclass(frozen=True)
class Clustering:
    labels: Labels
    """From 0, with no gaps."""
    other_seeds: list[Labels]


def choose_landmarks(documents: pd.DataFrame) -> NDArray[np.intp]:
    """The documents that shape the clusters: those of the last six years, and ever fewer of the older ones."""
    return draw_sample(documents, int(np.clip(_chances(documents).sum(), _FEWEST_LANDMARKS, _MOST_LANDMARKS)))


def draw_sample(documents: pd.DataFrame, count: int) -> NDArray[np.intp]:
    """By a hash of the id, so that a few more documents change it little, and a larger sample holds a smaller."""
    hashes = np.array([zlib.crc32(document.encode()) for document in documents["document_id"].tolist()])
    return np.sort(np.argsort(hashes / _chances(documents), kind="stable")[:count])


def _chances(documents: pd.DataFrame) -> NDArray:
    age = (documents["publication_date"].max() - documents["publication_date"]).dt.days.to_numpy() / 365.25
    return 0.5 ** (np.clip(age - 6, 0, 100) / 2)


def cluster_documents(
    vectors: Vectors,
    landmarks: NDArray[np.intp],
    most: int,
    seed: int,
    inherited: Labels | None = None,
    *,
    others: int = OTHER_SEEDS,
    map: Map = map,
) -> Clustering:
    """`inherited` holds each document's earlier cluster, or -1 for a document that is new. It needs `others`."""
    shaping = vectors[landmarks]
    space = Space.fit(shaping)
    mixtures = space.mixtures(vectors, landmarks, map)
    generators = np.random.default_rng(seed).spawn(1 + others)
    fresh = [_fresh_centres(space.points, shaping, most, generator) for generator in generators]
    labels, *other_seeds = (_renumbered((mixtures @ (space.points @ found.T)).argmax(axis=1)) for found in fresh)
    if inherited is not None and (inherited[landmarks] >= 0).mean() >= 0.5:
        labels = _carry_on(space.points, mixtures, landmarks, inherited, fresh)
        totals = one_hot(labels) @ mixtures @ space.points, one_hot(labels) @ vectors
        labels = _merged(totals, labels, len(labels), _INHERITED)
    return Clustering(labels, other_seeds)


def _fresh_centres(points: Vectors, vectors: Vectors, most: int, generator: np.random.Generator) -> Vectors:
    """Too many clusters by K-means, then merged. That depends less on the seed than K-means alone does."""
    root = math.sqrt(len(points))
    starts = generator.choice(len(points), min(int(2.5 * root), len(points)), replace=False)
    labels = _k_means(points, points[starts], rounds=6)
    totals = one_hot(labels) @ points, one_hot(labels) @ vectors
    labels = _merged(totals, labels, min(most, round(1.1 * root)), _FRESH)
    return centres(points, _k_means(points, centres(points, labels), rounds=3))


def _k_means(points: Vectors, start: Vectors, rounds: int) -> Labels:
    labels = _renumbered((points @ start.T).argmax(axis=1))
    for _ in range(rounds - 1):
        labels = _renumbered((points @ centres(points, labels).T).argmax(axis=1))
    return labels


def _merged(totals: tuple[Vectors, Vectors], labels: Labels, most: int, limits: _Sameness) -> Labels:
    """Join groups that are one technology; then, by Ward's rule, those that are too small or too many.

    `totals` are the sums of each group's points, and of its vectors.
    """
    count = labels.max() + 1
    size, target = np.bincount(labels).astype(float), np.arange(count)
    # Products of the groups' sums, which a merge only adds up.
    smooth, raw = (total.astype(float) @ total.T for total in totals)
    while (live := np.flatnonzero(size)).size > 1:
        n, block = size[live], np.ix_(live, live)
        likeness, raw_likeness = smooth[block] / np.outer(n, n), raw[block] / np.outer(n, n)
        # Without each vector's product with itself, or small groups would seem far from everything.
        cohesion = (raw[live, live] - n) / np.maximum(n * (n - 1), 1)
        within = np.add.outer(cohesion, cohesion)
        sizeable = np.minimum.outer(n, n) >= _SMALLEST_CLUSTER
        distance, spread = within - 2 * raw_likeness, 1 - within / 2
        usual = np.average(distance, weights=np.outer(n, n) - np.diag(n * n))
        # Where the groups lie far apart for their spread, there is room to be bolder.
        usual *= np.clip(usual / max(1 - np.average(cohesion, weights=n), 1e-6) / 1.5, 1, 1.7)
        # Groups were picked for being apart, which counts for more the smaller they are.
        near = np.maximum(spread * (limits.of_spread + np.add.outer(1 / n, 1 / n) / 2), limits.of_usual * usual)
        same = (likeness > limits.cosine) | (sizeable & (distance <= near + 1e-4))
        ward = (np.add.outer(likeness.diagonal(), likeness.diagonal()) - 2 * likeness) / np.add.outer(1 / n, 1 / n)
        np.fill_diagonal(ward, np.inf)
        cost = ward if len(live) > most else np.where(same | ~sizeable, ward, np.inf)
        if np.isinf(cost.min()):
            break
        kept, gone = live[list(np.unravel_index(cost.argmin(), cost.shape))]
        for products in (smooth, raw):
            products[kept] += products[gone]
            products[:, kept] += products[:, gone]
        size[kept], size[gone], target[target == gone] = size[kept] + size[gone], 0, kept
    return _renumbered(target[labels])


def _carry_on(
    points: Vectors, mixtures: csr_array, landmarks: NDArray[np.intp], inherited: Labels, fresh: list[Vectors]
) -> Labels:
    """Keep the earlier clusters, and add each one that every seed finds and that none of them resembles."""
    earlier = unit(sums(points, inherited[landmarks], inherited.max() + 1))
    found, *others = fresh
    outgrown = len(earlier) < 0.7 * len(found)
    unknown = (found @ earlier.T).max(axis=1) < (0.9 if outgrown else 0.7)
    reproduced = np.min([(found @ other.T).max(axis=1) for other in others], axis=0) > 0.9
    added = found[unknown & reproduced]

    similarity = mixtures @ (points @ np.vstack([earlier, added]).T)
    old = np.flatnonzero(inherited >= 0)
    similarity[:, len(earlier) :] += _PULL_TO_MOVE * (inherited >= 0)[:, None]
    similarity[old, inherited[old]] += _PULL_TO_MOVE
    return _renumbered(similarity.argmax(axis=1))


def _renumbered(labels: Labels) -> Labels:
    return (np.cumsum(np.bincount(labels) > 0) - 1)[labels]
