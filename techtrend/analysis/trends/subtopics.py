"""The parts of a large trend, and the near-twins that are parts of one."""

import math
import warnings
from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from techtrend.analysis.trends.naming import Wording, distinct_names, is_mixed
from techtrend.analysis.trends.space import Labels, in_parts, sums, unit
from techtrend.core.interfaces import Encoder, Vectors

_DOCUMENTS_PER_PART, _MOST_PARTS, _SMALLEST_PART = 12, 5, 6
_MOST_FITTED = 3_000
# Cosines of two names and of their clusters' centres. The more alike the names, the less is asked of the centres.
_TWIN_NAMES, _TWIN_SUBJECTS = (0.65, 0.8, 0.9), (0.57, 0.55, 0.3)


def split_clusters(vectors: Vectors, labels: Labels, shaping: NDArray[np.bool_], seed: int) -> Labels:
    """Each document's part, numbered across all clusters. A cluster with n `shaping` documents has √(n/12) parts."""
    parts, count = np.empty_like(labels), 0
    for rows in pd.Series(labels).groupby(labels).indices.values():
        fitted = rows[shaping[rows]][-_MOST_FITTED:]
        wanted = min(round(math.sqrt(len(fitted) / _DOCUMENTS_PER_PART)), _MOST_PARTS)
        own = np.zeros(len(rows), np.intp)
        if wanted > 1 and len({vector.tobytes() for vector in vectors[fitted]}) >= _SMALLEST_PART * wanted:
            origin, found = _part_centres(vectors[fitted], wanted, seed)
            own = np.concatenate(
                [((vectors[rows[at]] - origin) @ found.T).argmax(axis=1) for at in in_parts(len(rows))]
            )
        parts[rows] = count + np.unique(own, return_inverse=True)[1]
        count = parts[rows].max() + 1
    return parts


def name_subtopics(
    parts: Labels, labels: Labels, trends: pd.DataFrame, wordings_of: Callable[[Labels], list[Wording]]
) -> tuple[Labels, pd.DataFrame]:
    """Each document's sub-topic, or -1 in a trend of one part; and their trend_id, subtopic_id, name and mixed."""
    label_of, sizes = pd.Series(labels).groupby(parts).first(), np.bincount(parts)
    divided = label_of[label_of.duplicated(keep=False)]
    wordings = wordings_of(parts) if len(divided) else []
    rows: list[tuple[str, str, str, bool]] = []
    number = np.full(len(sizes), -1)
    for label, own in divided.groupby(divided).groups.items():
        own = sorted(own, key=lambda part: -sizes[part])
        names = distinct_names([wordings[part] for part in own], [None] * len(own), sizes[own].tolist())
        trend_id = trends["trend_id"][label]
        for place, (part, name) in enumerate(zip(own, names, strict=True), 1):
            number[part] = len(rows)
            rows.append((trend_id, f"{trend_id}.{place}", name, is_mixed(name, wordings[part])))
    return number[parts], pd.DataFrame(rows, columns=["trend_id", "subtopic_id", "name", "mixed"])


def near_twins(names: list[str], vectors: Vectors, labels: Labels, encoder: Encoder) -> list[tuple[int, int]]:
    """Pairs of clusters whose names mean nearly the same and whose documents are alike, each the other's nearest."""
    meanings = encoder([name.lower() for name in names])
    subjects = unit(sums(vectors, labels, len(names)) - np.outer(np.bincount(labels), vectors.mean(axis=0)))
    by_name, by_subject = meanings @ meanings.T, subjects @ subjects.T
    likeness = np.where(
        by_subject > np.interp(by_name, _TWIN_NAMES, _TWIN_SUBJECTS, left=np.inf), by_name + by_subject, 0
    )
    np.fill_diagonal(likeness, 0)
    nearest = likeness.argmax(axis=1)
    return [
        (one, int(other)) for one, other in enumerate(nearest) if likeness[one, other] and nearest[other] == one < other
    ]


def _part_centres(fitted: Vectors, wanted: int, seed: int) -> tuple[Vectors, Vectors]:
    """The cluster's own centre, and those that K-means finds in what sets the documents apart from it."""
    from scipy.cluster.vq import kmeans2

    origin = fitted.mean(axis=0)
    with warnings.catch_warnings(action="ignore"):  # Of an empty part, which is dropped below.
        found, labels = kmeans2(unit(fitted - origin), wanted, minit="++", rng=seed)
    return origin, unit(found[np.bincount(labels, minlength=wanted) >= _SMALLEST_PART])
