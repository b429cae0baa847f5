"""How groups of documents turned out: their shares in the two windows up to a day, and in the one after it."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, vstack

from techtrend.analysis.findings.periods import weights_of
from techtrend.analysis.forecast.known import years_back
from techtrend.analysis.phrases.spans import Spans
from techtrend.analysis.trends.growth import WINDOW_YEARS, level_shares
from techtrend.analysis.trends.space import Labels, in_parts, one_hot, sums, unit
from techtrend.core.interfaces import Vectors

NEW_HIGH = 1.25
"""A new high is a share of at least this many times the higher of the last two windows'."""
_KEY_PHRASES = 4
_WINDOWS = 3


def outcome_end(day: pd.Timestamp) -> pd.Timestamp:
    return day + pd.DateOffset(years=WINDOW_YEARS)


def nearest_centres(vectors: Vectors, labels: Labels) -> Labels:
    """Each document's nearest cluster, by one rule for the clustered documents and for later ones, labelled -1.

    A document is left out of its own cluster's centre, or the earlier ones would be held where later ones are not.
    """
    own = np.flatnonzero(labels >= 0)
    points = unit(vectors - vectors[own].mean(axis=0))
    totals = sums(points, labels, labels.max() + 1)
    products, squares = points @ totals.T, (totals**2).sum(axis=1)
    cosines = products / np.sqrt(np.maximum(squares, 1e-9))
    product, itself = products[own, labels[own]], (points[own] ** 2).sum(axis=1)
    others = np.maximum(squares[labels[own]] - 2 * product + itself, 1e-4)
    cosines[own, labels[own]] = (product - itself) / np.sqrt(others)
    return cosines.argmax(axis=1)


def holding_phrases(documents: pd.DataFrame, key_phrases: Iterable[Sequence[str]], day: pd.Timestamp) -> csr_array:
    """Groups by documents: those of the three windows whose text holds one of a group's first key phrases."""
    rows = np.flatnonzero(_windows(documents, day) >= 0)
    lists = [list(own[:_KEY_PHRASES]) for own in key_phrases]
    terms, keys = pd.factorize(Spans.of([phrase for own in lists for phrase in own]).whole())
    groups = np.repeat(np.arange(len(lists)), [len(own) for own in lists])
    wanted = csr_array((np.ones(len(terms)), (groups, terms)), shape=(len(lists), len(keys)))
    texts = documents["text"].iloc[rows]
    held = vstack([Spans.of(texts.iloc[part].tolist()).holding(keys) for part in in_parts(max(len(rows), 1))])
    return (wanted @ held.T).sign() @ one_hot(rows, len(documents)).T


def outcomes(groups: csr_array, documents: pd.DataFrame, day: pd.Timestamp) -> pd.DataFrame:
    """By group: documents_before, share_earlier, share_before, share_after and hit.

    `documents` are those known on `day` and those since, each with its `stratum` and perhaps its `weight`. The mix of
    strata is held fixed, so an export that starts after `day` makes no hit. A window with no documents has no share.
    """
    window, strata = _windows(documents, day), documents["stratum"].to_numpy()
    cells = one_hot(np.where(window >= 0, strata * _WINDOWS + window, -1), (strata.max() + 1) * _WINDOWS)
    cells = cells * weights_of(documents)
    totals = cells.sum(axis=1).reshape(-1, _WINDOWS)
    after, before, earlier = level_shares((groups @ cells.T).toarray().reshape(-1, *totals.shape), totals).T
    return pd.DataFrame(
        {
            "documents_before": (groups @ (window == 1).astype(float)).astype(int),
            "share_earlier": earlier,
            "share_before": before,
            "share_after": after,
            "hit": (after > 0) & (after >= NEW_HIGH * np.fmax(earlier, before) - 1e-12),
        }
    )


def _windows(documents: pd.DataFrame, day: pd.Timestamp) -> Labels:
    """0 for the window after `day`, 1 for the last before it, 2 for the one before that, and else -1."""
    dates, end = documents["publication_date"], outcome_end(day)
    window = years_back(dates, end, _WINDOWS * WINDOW_YEARS) // WINDOW_YEARS
    return np.where((dates <= end) & (window < _WINDOWS), window, -1)
