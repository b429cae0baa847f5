"""A refresh with few new documents: they join the earlier run's clusters, which keep their parts and their names."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from techtrend.analysis.trends.corpus import Corpus
from techtrend.analysis.trends.space import Labels, closeness, neighbours, one_hot, unit
from techtrend.core.interfaces import Vectors

# Of all documents, and of the recent ones, from which the names come.
_PART_OF_ALL, _PART_OF_RECENT = 0.03, 0.2
# A document's cosine to its trend's centre moves by less than this, unless its own text changes.
_OTHER_TEXT = 0.02
# A stray is a new document that is further from its trend's centre than all but this part of the old ones.
_EDGE = 0.02
_FEWEST_STRAYS, _MANY_STRAYS, _EXTRA_FOR_A_STRAY = 4, 0.1, 4


@dataclass(frozen=True)
class Parent:
    """What a live run inherits from the one before. The frames are its rows of those tables."""

    members: pd.DataFrame
    clusters: pd.DataFrame
    trends: pd.DataFrame
    subtopics: pd.DataFrame
    same_method: bool
    """If not, the documents are clustered afresh, and only ids and names carry over."""
    changed: int | None = None
    """The documents added, removed or changed since it last clustered. None if its settings or code were others."""


@dataclass(frozen=True)
class Refresh:
    parent: Parent
    labels: Labels
    """Each document's row of the parent's clusters."""
    subtopic: Labels
    """And of its subtopics, or -1."""
    changed: int


def refresh(corpus: Corpus, landmarks: NDArray[np.intp], recent: NDArray[np.bool_], parent: Parent) -> Refresh | None:
    """None if the documents have to be clustered again."""
    if parent.changed is None:
        return None
    earlier = pd.Index(parent.members["document_id"]).get_indexer(corpus.documents["document_id"])
    new = np.flatnonzero(earlier < 0)
    changed = parent.changed + len(new) + len(parent.members) - (len(corpus) - len(new))
    if changed > (allowed := min(_PART_OF_ALL * len(corpus), _PART_OF_RECENT * recent.sum())):
        return None
    labels, subtopic = (
        pd.Index(table[column]).get_indexer(parent.members[column])[earlier]
        for table, column in ((parent.clusters, "cluster_id"), (parent.subtopics, "subtopic_id"))
    )
    if len(new):
        old = landmarks[earlier[landmarks] >= 0]
        like = old[_most_like(corpus.vectors[new], corpus.vectors[old], labels[old])]
        labels[new], subtopic[new] = labels[like], subtopic[like]
    emptied = len(set(labels)) < len(parent.clusters) or len(set(subtopic) - {-1}) < len(parent.subtopics)
    if emptied:
        return None
    trends, is_old = pd.factorize(parent.clusters["trend_id"])[0][labels], earlier >= 0
    near = closeness(corpus.vectors, trends, shaping=is_old)
    usual = pd.Series(near[is_old]).groupby(trends[is_old]).quantile(_EDGE)
    strays = np.bincount(trends, ~is_old & (near < usual.reindex(trends).to_numpy()))
    # A new subject has no trend to join, and would make the nearest ones seem to grow.
    if np.any(strays >= np.maximum(_FEWEST_STRAYS, _MANY_STRAYS * np.bincount(trends, recent))):
        return None
    before = parent.members.iloc[earlier]
    # Only recent ones, since older documents also change their vectors by leaving the fully embedded sample.
    reworded = recent & (np.abs(near - before["closeness"].to_numpy()) > _OTHER_TEXT)
    redated = corpus.documents["publication_date"].to_numpy() != before["publication_date"].to_numpy()
    changed += int(((reworded | redated) & is_old).sum() + _EXTRA_FOR_A_STRAY * strays.sum())
    return Refresh(parent, labels, subtopic, changed) if changed <= allowed else None


def _most_like(new: Vectors, old: Vectors, labels: Labels) -> NDArray[np.intp]:
    """For each new document, its nearest old one in the cluster that most of its neighbours are in."""
    origin = old.mean(axis=0)
    new, old = unit(new - origin), unit(old - origin)
    links = neighbours(new, old)
    chosen, near = (links @ one_hot(labels).T).argmax(axis=1), links.indices.reshape(len(new), -1)
    likeness = np.where(labels[near] == chosen[:, None], np.einsum("ijk,ik->ij", old[near], new), -np.inf)
    return near[np.arange(len(new)), likeness.argmax(axis=1)]
