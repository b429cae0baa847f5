"""From grouped documents to the tables of ranked trends and findings."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from techtrend.analysis.findings.change import Comparison
from techtrend.analysis.findings.pipeline import find_changes
from techtrend.analysis.forecast.model import forecast
from techtrend.analysis.trends import evidence
from techtrend.analysis.trends.corpus import Corpus
from techtrend.analysis.trends.editing import edit_findings, unknown_references
from techtrend.analysis.trends.grouping import Grouping, wordings_of
from techtrend.analysis.trends.phrase_map import phrase_map
from techtrend.analysis.trends.ranking import data_end, measure_sizes, rank, seed_agreement, window_start
from techtrend.analysis.trends.space import one_hot
from techtrend.analysis.trends.subtopics import name_subtopics, split_clusters
from techtrend.core.documents import DocumentKind
from techtrend.core.edits import Edits
from techtrend.core.interfaces import Encoder
from techtrend.core.notice import Notice
from techtrend.core.settings.patents import PatentSettings

FEWEST_DOCUMENTS = 20
_MANY_UNRANKED = 0.25
_OF_SUBTOPICS = ["trend_id", "subtopic_id", "name", "mixed"]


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


def rank_by_forecast(grouping: Grouping, by: str) -> pd.DataFrame:
    """By label: the trends with their sizes, their forecast and their rank."""
    known, own, labels = grouping.known, grouping.trends, grouping.known.documents["label"].to_numpy()
    [expected] = forecast(known, grouping.corpus.kind, [(one_hot(labels), "trend")])
    trends = measure_sizes(known, labels).join([expected, own[["trend_id", "name", "key_phrases", "mixed"]]])
    compared = np.bincount(labels, grouping.comparison.compared * grouping.comparison.can_be_judged)
    return trends.assign(rank=rank(trends.assign(compared=compared)[~own["muted"]], by))


def find_trends(
    grouping: Grouping, coverage: pd.DataFrame, settings: PatentSettings, seed: int, encoder: Encoder, edits: Edits
) -> Ranking:
    """Adds the sub-topics, the findings and the evidence to a grouping of at least FEWEST_DOCUMENTS."""
    corpus, known, comparison, own = grouping.corpus, grouping.known, grouping.comparison, grouping.trends
    members, end, clusters = known.documents.copy(deep=False), known.day, grouping.clusters
    labels, published = members["label"].to_numpy(), settings.clustering == "phrases"
    if kept := grouping.refresh:
        members["subtopic"], subtopics = kept.subtopic, kept.parent.subtopics[_OF_SUBTOPICS]
        agreement = own["trend_id"].map(kept.parent.trends.set_index("trend_id")["seed_agreement"])
    else:
        parts = grouping.clustering.labels
        parts = parts if published else split_clusters(corpus.vectors, parts, comparison.compared, seed)
        wordings = partial(wordings_of, corpus, grouping.landmarks, members["recent"].to_numpy(), encoder)
        members["subtopic"], subtopics = name_subtopics(parts, labels, own, wordings)
        agreement = seed_agreement(known, labels, grouping.clustering.other_seeds)
    members["subtopic_id"], members["period"] = members["subtopic"].map(subtopics["subtopic_id"]), comparison.period

    named, edit = own[["trend_id", "name", "mixed", "muted"]], partial(edit_findings, clusters=clusters, edits=edits)
    changes = find_changes(corpus, members, named, subtopics, comparison, encoder, edit)
    notices = unknown_references(edits, [*clusters["cluster_id"], *clusters["name"], *changes.references])
    by_subtopic = one_hot(members["subtopic"].to_numpy(), len(subtopics))
    sets = [(by_subtopic, "subtopic"), (changes.groups, changes.findings["kind"])]
    of_subtopics, of_findings = forecast(known, corpus.kind, sets)

    trends = rank_by_forecast(grouping, settings.rank_by).join(changes.trends)
    files = coverage.set_index("load_id")["origin"].str.replace(r"^/.*/", "", regex=True).to_dict()
    weighed = evidence.weigh_evidence(trends, members, files, corpus.kind)
    trends = trends.join([evidence.describe_trends(members), weighed]).assign(
        seed_agreement=agreement,
        status=trends["status"].mask(own["muted"], "muted"),
    )

    def by_id(rows: pd.DataFrame) -> pd.DataFrame:
        return rows.drop(columns="label").assign(trend_id=own["trend_id"].to_numpy()[rows["label"].to_numpy(int)])

    # Before the rows of phrases are made, since each takes much memory.
    places = phrase_map(corpus.phrase_uses, labels, encoder, plain=published)
    return Ranking(
        trends=trends.sort_values("rank", ignore_index=True),
        clusters=clusters,
        members=by_id(members),
        series=by_id(evidence.share_series(members, end)),
        company_trends=by_id(evidence.company_trends(members, end)),
        phrases=_phrase_rows(corpus),
        phrase_map=by_id(places),
        top_classes=evidence.top_classes(members),
        cluster_sweep=grouping.sweep,
        windows=_windows(members, end).assign(
            **changes.window, titles_only=corpus.titles_only, changed_since_clustered=kept.changed if kept else 0
        ),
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


def _phrase_rows(corpus: Corpus) -> pd.DataFrame:
    uses = corpus.phrase_uses
    ids, phrases = corpus.documents["document_id"].array, pd.array(uses.distinct, dtype="str")
    rows = {"document_id": ids.take(uses.row), "phrase": phrases.take(uses.phrase), "rank": uses.rank + 1}
    return pd.DataFrame(rows, copy=False)


def _windows(members: pd.DataFrame, end: pd.Timestamp) -> pd.DataFrame:
    row = {
        "first_date": members["publication_date"].min(),
        "recent_start": window_start(end),
        "data_end": end,
        "documents": len(members),
        "recent_documents": members["recent"].sum(),
    }
    return pd.DataFrame([row])
