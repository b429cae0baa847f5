"""From a corpus of documents to the tables of ranked trends."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from techtrend.analysis.findings.change import Comparison, compare
from techtrend.analysis.findings.periods import choose_periods
from techtrend.analysis.findings.pipeline import find_changes
from techtrend.analysis.forecast.known import Known
from techtrend.analysis.forecast.model import forecast
from techtrend.analysis.trends import evidence
from techtrend.analysis.trends.clusters import Clustering, choose_landmarks, cluster_documents
from techtrend.analysis.trends.corpus import Corpus
from techtrend.analysis.trends.coverage import decided_by_search, like_coverage
from techtrend.analysis.trends.editing import apply_edits, edit_findings, unknown_references
from techtrend.analysis.trends.lineage import lasting_ids
from techtrend.analysis.trends.naming import Wording, distinct_names, is_mixed, word_clusters
from techtrend.analysis.trends.phrase_map import phrase_map
from techtrend.analysis.trends.published import cluster_phrases
from techtrend.analysis.trends.ranking import data_end, measure_trends, rank, window_start
from techtrend.analysis.trends.space import Labels, centres, one_hot
from techtrend.analysis.trends.subtopics import name_subtopics, near_twins, split_clusters
from techtrend.core.documents import DocumentKind
from techtrend.core.edits import Edits
from techtrend.core.interfaces import Encoder
from techtrend.core.notice import Notice
from techtrend.core.settings.patents import PatentSettings

FEWEST_DOCUMENTS = 20
_MANY_UNRANKED = 0.25


@dataclass(frozen=True)
class Parent:
    """What a live run inherits from the one before."""

    members: pd.DataFrame
    """Its documents, each with its cluster_id."""
    clusters: pd.DataFrame
    """Its rows of `trend_clusters`."""
    same_method: bool
    """If not, the documents are clustered afresh, and only ids and names carry over."""


@dataclass(frozen=True)
class Ranking:
    """Each frame's columns are those of its table in `core/tables/trends.py`, by their `analysed_as` names."""

    trends: pd.DataFrame
    clusters: pd.DataFrame
    members: pd.DataFrame
    series: pd.DataFrame
    company_trends: pd.DataFrame
    phrases: pd.DataFrame
    phrase_map: pd.DataFrame
    top_classes: pd.DataFrame
    cluster_sweep: pd.DataFrame
    windows: pd.DataFrame
    subtopics: pd.DataFrame
    findings: pd.DataFrame
    finding_documents: pd.DataFrame
    finding_series: pd.DataFrame
    finding_groups: csr_array
    """Findings by members, of any date. It is not stored."""
    comparison: Comparison
    notices: list[Notice]


def find_trends(
    corpus: Corpus,
    coverage: pd.DataFrame,
    settings: PatentSettings,
    seed: int,
    encoder: Encoder,
    edits: Edits,
    parent: Parent | None = None,
    *,
    in_field: bool = False,
) -> Ranking:
    """Needs at least FEWEST_DOCUMENTS. `coverage` is the view of that name. In a field, searches are the coverage."""
    documents, landmarks = corpus.documents, choose_landmarks(corpus.documents)
    end = data_end(documents["publication_date"])
    recent = (documents["publication_date"] >= window_start(end)).to_numpy()
    earlier_ids = pd.Series(None, documents.index, dtype=object)
    if parent:
        earlier_ids = documents["document_id"].map(parent.members.set_index("document_id")["cluster_id"])

    sweep = pd.DataFrame()
    if published := settings.clustering == "phrases":
        spoken = [own or [title.lower()] for own, title in zip(corpus.phrases, documents["title"], strict=True)]
        clustering, sweep = cluster_phrases(spoken, encoder, seed)
    else:
        inherited = pd.factorize(earlier_ids, sort=True)[0] if parent and parent.same_method else None
        clustering = cluster_documents(corpus.vectors, landmarks, settings.most_trends, seed, inherited)

    def wordings_of(labels: Labels) -> list[Wording]:
        return _wordings(corpus, labels, landmarks, recent, encoder)

    wordings = wordings_of(clustering.labels)
    clusters = _identify(corpus, clustering, wordings, earlier_ids, parent)
    clusters["twin_id"] = None if published else _twin_ids(clusters, corpus, clustering.labels, parent, encoder)
    clusters = apply_edits(clusters, edits)
    own = clusters[clusters["cluster_id"] == clusters["trend_id"]].reset_index(drop=True)
    labels = pd.Index(own["trend_id"]).get_indexer(clusters["trend_id"])[clustering.labels]
    # The user's own name, or merge, is taken to fit.
    own = own.assign(mixed=own["mixed"] & (own["trend_name"] == own["name"]), name=own["trend_name"])
    if len(own) < len(clusters):
        own["key_phrases"] = [words.key_phrases for words in wordings_of(labels)]

    loads = coverage.set_index("load_id")
    strata, from_search = like_coverage(documents, clustering.labels, loads)
    members = documents.assign(
        label=labels,
        cluster_id=clusters["cluster_id"].to_numpy()[clustering.labels],
        stratum=strata,
        closeness=_closeness(corpus, labels),
        recent=recent,
        stratum_is_search=from_search,
    )
    members["counted"] = in_field | ~decided_by_search(members)
    # By cluster and not by trend, so that an edit changes no measurement.
    comparison = compare(members.assign(label=clustering.labels), corpus.vectors, choose_periods(documents, end))
    parts = (
        clustering.labels if published else split_clusters(corpus.vectors, clustering.labels, comparison.compared, seed)
    )
    members["subtopic"], subtopics = name_subtopics(parts, labels, own, wordings_of)
    members["subtopic_id"], members["period"] = members["subtopic"].map(subtopics["subtopic_id"]), comparison.period
    named, edit = own[["trend_id", "name", "mixed", "muted"]], partial(edit_findings, clusters=clusters, edits=edits)
    changes = find_changes(corpus, members, named, subtopics, comparison, encoder, edit)
    notices = unknown_references(edits, [*clusters["cluster_id"], *clusters["name"], *changes.references])

    known = Known(members, corpus.vectors, end)
    by_subtopic = one_hot(members["subtopic"].to_numpy(), len(subtopics))
    sets = [(one_hot(labels), "trend"), (by_subtopic, "subtopic"), (changes.groups, changes.findings["kind"])]
    of_trends, of_subtopics, of_findings = forecast(known, corpus.kind, sets)

    trends = measure_trends(known, labels, clustering.other_seeds).join([changes.trends, of_trends])
    trends = trends.join(own[["trend_id", "name", "key_phrases", "mixed"]])
    files = loads["origin"].str.replace(r"^/.*/", "", regex=True).to_dict()
    weighed = evidence.weigh_evidence(trends, members, files, corpus.kind)
    trends = trends.join([evidence.describe_trends(members), weighed]).assign(
        rank=rank(trends[~own["muted"]], settings.rank_by), status=trends["status"].mask(own["muted"], "muted")
    )

    def by_id(rows: pd.DataFrame) -> pd.DataFrame:
        return rows.drop(columns="label").assign(trend_id=own["trend_id"].to_numpy()[rows["label"].to_numpy(int)])

    return Ranking(
        trends=trends.sort_values("rank", ignore_index=True),
        clusters=clusters,
        members=by_id(members),
        series=by_id(evidence.share_series(members, end)),
        company_trends=by_id(evidence.company_trends(members, end)),
        phrases=_phrase_rows(corpus),
        phrase_map=by_id(phrase_map(corpus.phrases, labels.tolist(), encoder, plain=published)),
        top_classes=evidence.top_classes(documents),
        cluster_sweep=sweep,
        windows=_windows(members, end).assign(**changes.window, titles_only=corpus.titles_only),
        subtopics=subtopics.join([changes.subtopics, of_subtopics]),
        findings=changes.findings.join(of_findings),
        finding_documents=changes.documents,
        finding_series=changes.series,
        finding_groups=changes.groups,
        comparison=comparison,
        notices=[*notices, *_coverage_notices(members, corpus.kind)],
    )


def _coverage_notices(members: pd.DataFrame, kind: DocumentKind) -> Iterator[Notice]:
    if (sources := members["stratum"][members["recent"]].nunique()) > 1:
        message = (
            f"The {kind.name} come from {sources} unlike sources, which `techtrend sql 'FROM coverage'` lists."
            " Growth is measured within each, so that no source's start, end or size makes a trend rise."
        )
        yield Notice("info", kind.name, message)
    ended = members["publication_date"][~members.groupby("stratum")["recent"].transform("any")]
    if len(ended) >= _MANY_UNRANKED * len(members):
        message = (
            f"{len(ended):,} of the {len(members):,} {kind.many} come from exports that end before the three years that"
            f" are ranked. Load newer ones, or rank these with `--as-of {data_end(ended):%Y-%m-%d}`."
        )
        yield Notice("warning", kind.name, message)
    uncounted = ~members["counted"][members["recent"]]
    if uncounted.mean() >= _MANY_UNRANKED:
        message = (
            f"{uncounted.sum():,} of the {len(uncounted):,} recent {kind.many} come from searches by subject,"
            " which make no trend rise beside companies' portfolios. To rank such a subject, use"
            " `techtrend init --field NAME`."
        )
        yield Notice("warning", kind.name, message)


def _identify(
    corpus: Corpus, clustering: Clustering, wordings: list[Wording], earlier_ids: pd.Series, parent: Parent | None
) -> pd.DataFrame:
    labels = clustering.labels
    earlier_names = parent.clusters.set_index("cluster_id")["name"].to_dict() if parent else {}
    typical = pd.Series(_closeness(corpus, labels)).groupby(labels).idxmax()
    ids = lasting_ids(labels, earlier_ids, corpus.documents["document_id"][typical].tolist(), set(earlier_names))
    names = distinct_names(wordings, [earlier_names.get(cluster) for cluster in ids], np.bincount(labels).tolist())
    mixed = [is_mixed(name, wording) for name, wording in zip(names, wordings, strict=True)]
    phrases = [wording.key_phrases for wording in wordings]
    return pd.DataFrame({"cluster_id": ids, "name": names, "mixed": mixed, "key_phrases": phrases})


def _wordings(corpus: Corpus, labels: Labels, landmarks: NDArray, recent: NDArray, encoder: Encoder) -> list[Wording]:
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


def _closeness(corpus: Corpus, labels: Labels) -> np.ndarray:
    return np.einsum("ij,ij->i", corpus.vectors, centres(corpus.vectors, labels)[labels]).astype(float).round(4)


def _phrase_rows(corpus: Corpus) -> pd.DataFrame:
    counts = [len(own) for own in corpus.phrases]
    return pd.DataFrame(
        {
            "document_id": corpus.documents["document_id"].repeat(counts),
            "phrase": [phrase for own in corpus.phrases for phrase in own],
            "rank": [place for count in counts for place in range(1, count + 1)],
        }
    ).reset_index(drop=True)


def _windows(members: pd.DataFrame, end: pd.Timestamp) -> pd.DataFrame:
    row = {
        "first_date": members["publication_date"].min(),
        "recent_start": window_start(end),
        "data_end": end,
        "documents": len(members),
        "recent_documents": members["recent"].sum(),
    }
    return pd.DataFrame([row])
