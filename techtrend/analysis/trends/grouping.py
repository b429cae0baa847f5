"""From a corpus to its named trends, with ids that last. A replay needs no more than this and the forecast."""

from dataclasses import dataclass
from itertools import zip_longest

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from techtrend.analysis.findings.change import Comparison, compare
from techtrend.analysis.findings.periods import choose_periods
from techtrend.analysis.forecast.known import Known
from techtrend.analysis.trends.clusters import OTHER_SEEDS, Clustering, choose_landmarks, cluster_documents
from techtrend.analysis.trends.corpus import Corpus
from techtrend.analysis.trends.coverage import decided_by_search, like_coverage
from techtrend.analysis.trends.editing import apply_edits
from techtrend.analysis.trends.lineage import lasting_ids
from techtrend.analysis.trends.naming import Wording, distinct_names, is_mixed, word_clusters
from techtrend.analysis.trends.published import cluster_phrases
from techtrend.analysis.trends.ranking import data_end, window_start
from techtrend.analysis.trends.refresh import Parent, Refresh, refresh
from techtrend.analysis.trends.space import Labels, closeness
from techtrend.analysis.trends.subtopics import near_twins
from techtrend.core.edits import Edits
from techtrend.core.interfaces import Encoder, Map
from techtrend.core.settings.patents import PatentSettings

_OF_TRENDS = ["trend_id", "name", "key_phrases", "mixed"]


@dataclass(frozen=True)
class Grouping:
    corpus: Corpus
    landmarks: NDArray[np.intp]
    clustering: Clustering
    clusters: pd.DataFrame
    """By cluster, before the user's merges: its cluster_id and name, and its trend_id."""
    trends: pd.DataFrame
    """By label: trend_id, name, key_phrases, mixed and muted."""
    known: Known
    """Its documents have their trend's `label`, and cluster_id, stratum, closeness, recent and counted."""
    comparison: Comparison
    sweep: pd.DataFrame
    refresh: Refresh | None
    """Set if the clusters are an earlier run's."""


def group_documents(
    corpus: Corpus,
    coverage: pd.DataFrame,
    settings: PatentSettings,
    seed: int,
    encoder: Encoder,
    edits: Edits,
    parent: Parent | None = None,
    *,
    in_field: bool = False,
    other_seeds: int = OTHER_SEEDS,
    map: Map = map,
) -> Grouping:
    """`coverage` is the view of that name. In a field, searches are the coverage."""
    documents, landmarks = corpus.documents, choose_landmarks(corpus.documents)
    end = data_end(documents["publication_date"])
    recent = (documents["publication_date"] >= window_start(end)).to_numpy()
    published, sweep = settings.clustering == "phrases", pd.DataFrame()
    if kept := refresh(corpus, landmarks, recent, parent) if parent and not published else None:
        clustering = Clustering(kept.labels, [])
        clusters = apply_edits(kept.parent.clusters, edits)
        own = kept.parent.trends[_OF_TRENDS].merge(clusters[["trend_id", "muted"]].drop_duplicates())
    else:
        earlier_ids = pd.Series(None, documents.index, dtype=object)
        if parent:
            earlier_ids = documents["document_id"].map(parent.members.set_index("document_id")["cluster_id"])
        if published:
            spoken = [own or [title.lower()] for own, title in zip(corpus.phrases, documents["title"], strict=True)]
            clustering, sweep = cluster_phrases(spoken, encoder, seed)
        else:
            inherited = pd.factorize(earlier_ids, sort=True)[0] if parent and parent.same_method else None
            most = settings.most_trends
            clustering = cluster_documents(
                corpus.vectors, landmarks, most, seed, inherited, others=other_seeds, map=map
            )
        wordings = wordings_of(corpus, landmarks, recent, encoder, clustering.labels)
        clusters = _identify(corpus, clustering, wordings, earlier_ids, parent)
        clusters["twin_id"] = None if published else _twin_ids(clusters, corpus, clustering.labels, parent, encoder)
        clusters = apply_edits(clusters, edits)
        own = _trends_of(clusters, clustering.labels)

    labels = pd.Index(own["trend_id"]).get_indexer(clusters["trend_id"])[clustering.labels]
    strata, from_search = like_coverage(documents, clustering.labels, coverage.set_index("load_id"))
    members = documents.assign(
        label=labels,
        cluster_id=clusters["cluster_id"].to_numpy()[clustering.labels],
        stratum=strata,
        closeness=closeness(corpus.vectors, labels),
        recent=recent,
        stratum_is_search=from_search,
    )
    members["counted"] = in_field | ~decided_by_search(members)
    # By cluster and not by trend, so that an edit changes no measurement.
    comparison = compare(members.assign(label=clustering.labels), corpus.vectors, choose_periods(documents, end))
    known = Known(members, corpus.vectors, end)
    return Grouping(corpus, landmarks, clustering, clusters, own, known, comparison, sweep, kept)


def _trends_of(clusters: pd.DataFrame, labels: Labels) -> pd.DataFrame:
    own = clusters[clusters["cluster_id"] == clusters["trend_id"]].reset_index(drop=True)
    largest_first = clusters.iloc[np.argsort(-np.bincount(labels), kind="stable")]
    phrases = {trend: _in_turn(lists.tolist()) for trend, lists in largest_first.groupby("trend_id")["key_phrases"]}
    return own.assign(
        name=own["trend_name"],
        key_phrases=own["trend_id"].map(phrases),
        # The user's own name, or merge, is taken to fit.
        mixed=own["mixed"] & (own["trend_name"] == own["name"]),
    )


def _in_turn(lists: list[list[str]]) -> list[str]:
    """The first of each list, then the second of each, up to the length of the longest."""
    merged = dict.fromkeys(phrase for rank in zip_longest(*lists) for phrase in rank if phrase)
    return list(merged)[: max(map(len, lists))]


def _identify(
    corpus: Corpus, clustering: Clustering, wordings: list[Wording], earlier_ids: pd.Series, parent: Parent | None
) -> pd.DataFrame:
    labels = clustering.labels
    earlier_names = parent.clusters.set_index("cluster_id")["name"].to_dict() if parent else {}
    typical = pd.Series(closeness(corpus.vectors, labels)).groupby(labels).idxmax()
    ids = lasting_ids(labels, earlier_ids, corpus.documents["document_id"][typical].tolist(), set(earlier_names))
    names = distinct_names(wordings, [earlier_names.get(cluster) for cluster in ids], np.bincount(labels).tolist())
    mixed = [is_mixed(name, wording) for name, wording in zip(names, wordings, strict=True)]
    phrases = [wording.key_phrases for wording in wordings]
    return pd.DataFrame({"cluster_id": ids, "name": names, "mixed": mixed, "key_phrases": phrases})


def wordings_of(corpus: Corpus, landmarks: NDArray, recent: NDArray, encoder: Encoder, labels: Labels) -> list[Wording]:
    # A small inherited trend may have no landmark, so each trend's newest document speaks too.
    rows = np.union1d(landmarks, len(labels) - 1 - np.unique(labels[::-1], return_index=True)[1])
    # Siblings under one title speak once, or a firm that files an invention five times would name the trend.
    titles = corpus.documents["title"].iloc[rows].str.lower().to_numpy()
    rows = rows[~pd.DataFrame({"title": titles, "label": labels[rows]}).duplicated(keep="last")]
    return word_clusters(corpus, rows, labels[rows], recent[rows], encoder)


def _twin_ids(
    clusters: pd.DataFrame, corpus: Corpus, labels: Labels, parent: Parent | None, encoder: Encoder
) -> pd.Series:
    """For each cluster, the id of the near-twin that it joins. An inherited one stays as it was, so that ids last."""
    ids, sizes = clusters["cluster_id"].tolist(), np.bincount(labels)
    inherited = parent.clusters.set_index("cluster_id")["twin_id"].to_dict() if parent and parent.same_method else {}
    twin_of = {cluster: twin for cluster, twin in inherited.items() if twin in ids}
    for pair in near_twins(clusters["name"].tolist(), corpus.vectors, labels, encoder):
        keeps, joins = (
            ids[label] for label in sorted(pair, key=lambda label: (ids[label] not in inherited, -sizes[label]))
        )
        if joins not in inherited:
            twin_of[joins] = keeps
    return clusters["cluster_id"].map(twin_of)
