"""The chance that a candidate's name is a specific technology, and how well it fits the candidate's documents."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import expit

from techtrend.analysis.findings.change import Comparison
from techtrend.analysis.phrases.candidates import phrase_key
from techtrend.analysis.trends.corpus import Corpus
from techtrend.analysis.trends.fit import MOST_CHECKED, describes
from techtrend.analysis.trends.space import unit
from techtrend.analysis.trends.technologies import saved_weights, technology_score
from techtrend.core.documents import PATENTS
from techtrend.core.interfaces import Encoder, Vectors

_FROM_NOWHERE, _VERY_SURE = 4, 12
_FROM_PART_TO_FIELD = 0.39, 0.48
# Another name for the same thing has this cosine to the first, and this part of its documents inside the cluster.
_OTHER_NAME, _MOSTLY_INSIDE = 0.62, 0.5


@dataclass(frozen=True)
class Named:
    """Candidates with what they are judged by. Each part has a row for each of them."""

    rows: pd.DataFrame
    documents: csr_array
    """By the corpus's documents: 1 for each of its own that is compared."""
    meanings: Vectors
    """Of the names."""
    subjects: Vectors
    """The mean vector of its documents, less that of all the compared ones."""

    @classmethod
    def of(
        cls, rows: pd.DataFrame, groups: csr_array, corpus: Corpus, comparison: Comparison, encoder: Encoder
    ) -> Named:
        compared = comparison.compared.astype(np.float32)
        # In single precision, or the product would copy all the vectors into double.
        documents = (groups[rows.index.to_numpy()] * compared).tocsr().astype(np.float32)
        documents.eliminate_zeros()
        centres = documents @ corpus.vectors / documents.sum(axis=1)[:, None]
        meanings = encoder(rows["name"].str.lower().tolist())
        return cls(rows, documents, meanings, centres - compared @ corpus.vectors / compared.sum())

    def only(self, kept: NDArray[np.bool_]) -> Named:
        return Named(self.rows[kept], self.documents[kept], self.meanings[kept], self.subjects[kept])


def documents_of(groups: csr_array) -> list[NDArray]:
    """For each row, its documents' places in the corpus, in order."""
    return [np.sort(groups.indices[start:end]) for start, end in pairwise(groups.indptr)]


def chance_specific(named: Named, corpus: Corpus, encoder: Encoder) -> NDArray[np.float64]:
    """A logistic regression on `name_features`, fitted by `benchmarks/technology_names.py`."""
    weights = pd.Series(saved_weights()["features"])
    features = name_features(named, corpus, encoder)
    chance = expit(features[weights.index] @ weights).to_numpy()
    # A name that is near the whole corpus in meaning, on documents from all over it, is the field's own and no news.
    generality = named.meanings @ unit(corpus.vectors.mean(axis=0)[None])[0] - features["focus"].to_numpy()
    news = np.interp(generality, _FROM_PART_TO_FIELD, [1, 0])
    # A name with a year is an event's.
    return chance * news * ~named.rows["name"].str.contains(r"\b(?:19|20)\d\d\b").to_numpy()


def name_features(named: Named, corpus: Corpus, encoder: Encoder) -> pd.DataFrame:
    rows, subjects, names = named.rows, named.subjects, named.rows["name"]
    one_word = ~names.str.contains("[ -]") & names.str[1:].str.islower()
    # The encoder cannot know a new coinage. A compound that comes from almost nowhere, in numbers, is likely to be one.
    coined = ~one_word & (rows["ratio"] >= _FROM_NOWHERE) & (rows["surprise"] >= _VERY_SURE)
    # The mean of n unrelated vectors lies about √(1/n) from the corpus's by chance.
    focus = np.einsum("ij,ij->i", subjects, subjects) - 0.5 / named.documents.sum(axis=1)
    features = {
        "constant": 1,
        "patents": corpus.kind == PATENTS,
        "name": technology_score(names.tolist(), named.meanings, encoder),
        "one_word": one_word,
        "coined": coined,
        "technique": rows.groupby(names.map(phrase_key))["used_as_technique"].transform("max"),
        "whole": np.sqrt(rows["whole"].clip(0, 0.6)),
        "aptness": np.einsum("ij,ij->i", unit(subjects), named.meanings),
        "focus": np.sqrt(focus.clip(0, 0.25)),
    }
    return pd.DataFrame(features, rows.index, dtype=float)


def part_fitting(named: Named, wanted: NDArray[np.bool_], corpus: Corpus, comparison: Comparison) -> NDArray:
    """The part of its documents that each `wanted` name describes, in the period in which it has the larger share.

    A cluster's documents may call it by several names: phrases that mean nearly the same and are mostly used inside it.
    """
    texts, rows, parts = corpus.documents["text"].array, named.rows, np.zeros(len(wanted))
    inside = (named.documents[wanted] @ named.documents.T).toarray() / named.documents.sum(axis=1)
    other_names = (inside >= _MOSTLY_INSIDE) & (named.meanings[wanted] @ named.meanings.T > _OTHER_NAME)
    other_names &= (rows["kind"] == "phrase").to_numpy()
    names, members = rows["name"].to_numpy(), documents_of(named.documents)
    for place, candidate, similar in zip(np.flatnonzero(wanted), rows[wanted].itertuples(), other_names, strict=True):
        own = members[place][(comparison.recent if candidate.gained else comparison.before)[members[place]]]
        own = own[:: len(own) // MOST_CHECKED + 1]
        is_phrase = candidate.kind == "phrase"
        spellings, others = (candidate.spellings, []) if is_phrase else ([candidate.name], names[similar])
        parts[place] = describes(spellings, named.meanings[place], texts[own].to_numpy(), corpus.vectors[own], others)
    return parts
