"""From a corpus of documents to the tables of ranked trends."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from techtrend.analysis.trends import evidence
from techtrend.analysis.trends.clusters import Clustering, choose_landmarks, cluster_documents
from techtrend.analysis.trends.corpus import Corpus
from techtrend.analysis.trends.coverage import decided_by_search, like_coverage
from techtrend.analysis.trends.editing import apply_edits
from techtrend.analysis.trends.lineage import lasting_ids
from techtrend.analysis.trends.naming import Wording, distinct_names, word_clusters
from techtrend.analysis.trends.phrase_map import phrase_map
from techtrend.analysis.trends.published import cluster_phrases
from techtrend.analysis.trends.ranking import data_end, measure_trends, rank, window_start
from techtrend.analysis.trends.space import Labels, centres
from techtrend.core.documents import DocumentKind
from techtrend.core.edits import Edits
from techtrend.core.interfaces import Encoder
from techtrend.core.notice import Notice
from techtrend.core.settings.patents import PatentSettings

FEWEST_DOCUMENTS = 20
# A trend is named more for what is filed now than for what was filed long ago.
_WEIGHT_OF_OLDER = 0.5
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

    titles = documents["title"].str.lower().to_numpy()

    def wordings_of(labels: Labels) -> list[Wording]:
        # A small inherited trend may have no landmark, so each trend's newest document speaks too.
        rows = np.union1d(landmarks, len(labels) - 1 - np.unique(labels[::-1], return_index=True)[1])
        # Siblings under one title speak once, or a firm that files an invention five times would name the trend.
        rows = rows[~pd.DataFrame({"title": titles[rows], "label": labels[rows]}).duplicated(keep="last")]
        return word_clusters(corpus, rows, labels[rows], np.where(recent[rows], 1, _WEIGHT_OF_OLDER), encoder)

    wordings = wordings_of(clustering.labels)
    clusters, notices = apply_edits(_identify(corpus, clustering, wordings, earlier_ids, parent), edits)
    own = clusters[clusters["cluster_id"] == clusters["trend_id"]].reset_index(drop=True)
    labels = pd.Index(own["trend_id"]).get_indexer(clusters["trend_id"])[clustering.labels]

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
    trends = measure_trends(members, clustering.other_seeds)
    files = loads["origin"].str.replace(r"^/.*/", "", regex=True).to_dict()
    trends = trends.join(
        [evidence.describe_trends(members), evidence.weigh_evidence(trends, members, files, corpus.kind)]
    ).assign(
        trend_id=own["trend_id"],
        name=own["trend_name"],
        key_phrases=[words.key_phrases for words in (wordings if len(own) == len(clusters) else wordings_of(labels))],
        rank=rank(trends[~own["muted"]], settings.rank_by),
        status=trends["status"].mask(own["muted"], "muted"),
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
        windows=_windows(members, end),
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
    return pd.DataFrame({"cluster_id": ids, "name": names})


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
