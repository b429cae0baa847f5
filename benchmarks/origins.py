"""A history at one past year-end: the groups that the product finds then, their features and how they turned out."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, vstack

from benchmarks.first_ranking import expected_growth
from benchmarks.histories import History
from techtrend.analysis.forecast.features import BASELINES, FEATURES, feature_table
from techtrend.analysis.forecast.known import Groups, Known
from techtrend.analysis.forecast.outcomes import holding_phrases, nearest_centres, outcome_end, outcomes
from techtrend.analysis.trends.coverage import like_coverage
from techtrend.analysis.trends.grading import can_be_graded, trend_outcomes
from techtrend.analysis.trends.grouping import group_documents
from techtrend.analysis.trends.pipeline import find_trends
from techtrend.analysis.trends.ranking import data_end
from techtrend.analysis.trends.space import one_hot
from techtrend.core.documents import DOCUMENT_KINDS
from techtrend.core.edits import Edits
from techtrend.core.fingerprint import code_fingerprint
from techtrend.core.settings import Settings
from techtrend.pretrained.encoder import CachedEncoder
from techtrend.tasks.documents.reading import read_corpus, read_vectors

FIRST_RANKING = "version 0.1"
_YEARS = 15
_FEWEST_RECENT, _LARGE = 100, 15_000


@dataclass(frozen=True)
class Origin:
    history: History
    year: int
    shuffled: bool

    def table(self):
        """A row for each group. Its `kind` is trend, subtopic, phrase, or "seed N" for another seed's cluster."""
        if not self._file("groups").exists():
            self._replay()
        groups = pd.read_parquet(self._file("groups"))
        file = self._file(code_fingerprint("analysis/forecast/features.py", "analysis/forecast/known.py"))
        if not file.exists():
            self._features(groups["members"]).to_parquet(file)
        return groups.drop(columns="members").join(pd.read_parquet(file))

    @property
    def day(self):
        return pd.Timestamp(self.year, 12, 31)

    def _file(self, name):
        return self.history.folder / f"{self.year}{'-shuffled' * self.shuffled}-{name}.parquet"

    def _until(self, day):
        """Later documents are embedded apart, so that they have no part in the known ones' vectors."""
        documents = _dated(self.history, self.shuffled)
        documents = documents[documents["publication_date"] <= day]
        parts = documents.groupby(documents["publication_date"] > self.day)
        return documents, np.vstack([read_vectors(self.history.context, own) for _, own in parts])

    def _features(self, members):
        documents, vectors = self._until(self.day)
        documents = documents.join(pd.read_parquet(self._file("members")))
        starts, columns = np.cumsum([0, *map(len, members)]), np.concatenate(members.tolist())
        matrix = csr_array((np.ones(len(columns)), columns, starts), shape=(len(members), len(documents)))
        groups = Groups(Known(documents, vectors, data_end(documents["publication_date"])), matrix)
        return feature_table(groups, BASELINES | FEATURES).assign(recent_documents=groups.size)

    def _replay(self):
        settings, (known, _) = Settings(), self._until(self.day)
        corpus = read_corpus(self.history.context, DOCUMENT_KINDS[self.history.kind], known, ())
        encoder = CachedEncoder(settings.encoder, self.history.cache)
        inputs = self.history.coverage, settings.patents, settings.seed, encoder, Edits()
        grouping = group_documents(corpus, *inputs)
        found = find_trends(grouping, *inputs)
        members = found.members
        trends = pd.Index(found.trends["trend_id"]).get_indexer(members["trend_id"])
        parts = np.where(members["subtopic"] >= 0, members["subtopic"], len(found.subtopics) + trends)
        partitions = {
            "trend": trends,
            "subtopic": np.unique(parts, return_inverse=True)[1],
            **{f"seed {number}": labels for number, labels in enumerate(grouping.clustering.other_seeds, 1)},
        }
        members[["stratum", "counted", "cluster_id"]].to_parquet(self._file("members"))
        self._graded(found, partitions).to_parquet(self._file("groups"))

    def _graded(self, found, partitions):
        (documents, vectors), loads = self._until(outcome_end(self.day)), self.history.coverage.set_index("load_id")
        later, tables, matrices = np.full(len(documents) - len(found.members), -1), {}, {}
        for kind, known in partitions.items():
            labels = np.concatenate([known, later])
            placed = nearest_centres(vectors, labels)
            if kind == "trend":
                table = trend_outcomes(documents, vectors, labels, found.trends["key_phrases"], loads, self.day)
                documents = documents.assign(stratum=like_coverage(documents, placed, loads)[0])
            else:
                table = outcomes(one_hot(placed, known.max() + 1), documents, self.day)
            table[FIRST_RANKING] = expected_growth(known, found.members)
            # The parts after the sub-topics are undivided trends.
            count = len(found.subtopics) if kind == "subtopic" else len(table)
            tables[kind], matrices[kind] = table[:count], one_hot(known)[:count]

        phrases = np.flatnonzero(found.findings["kind"] == "phrase")
        holding = holding_phrases(documents, ([name] for name in found.findings["name"].iloc[phrases]), self.day)
        tables["phrase"], matrices["phrase"] = outcomes(holding, documents, self.day), found.finding_groups[phrases]

        table = pd.concat([rows.assign(kind=kind) for kind, rows in tables.items()], ignore_index=True)
        table["members"] = vstack(list(matrices.values())).tolil().rows
        findings = set(map(tuple, found.finding_groups.tolil().rows))
        is_finding = table["members"].map(tuple).isin(findings) & ~table["kind"].str.startswith("seed")
        return table.assign(is_finding=is_finding).astype({"hit": float, "phrase_hit": float})


def origins(history, shuffled):
    """The last fifteen year-ends that can be graded and have enough recent documents.

    To save time, the largest histories are replayed at every third, and shuffled ones at a third of those.
    """
    dates = history.documents["publication_date"]
    years, end = dates.dt.year, data_end(dates)
    gradable = [
        int(year)
        for year in sorted(set(years))
        if year >= years.min() + 2
        and years.between(year - 2, year).sum() >= _FEWEST_RECENT
        and can_be_graded(pd.Timestamp(year, 12, 31), end)
    ][-_YEARS:]
    gradable = gradable[:: -3 if len(dates) > _LARGE else -1][::-1]
    return [Origin(history, year, shuffled) for year in (gradable[::-3] if shuffled else gradable)]


@lru_cache(maxsize=1)
def _dated(history, shuffled):
    documents = history.documents
    if shuffled:
        dates = np.random.default_rng(0).permutation(documents["publication_date"])
        documents = documents.assign(publication_date=dates).sort_values(["publication_date", "document_id"])
    return documents.reset_index(drop=True)
