"""Which documents are on a subject: by its words, and by Rocchio feedback from the documents that use them.

A subject is narrower than a field: "solid-state batteries" is not every battery. The numbers are cosines of the default
encoder, chosen on the development subjects of benchmarks/dossier.py.
"""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from techtrend.analysis.dossier.subtopics import title_terms
from techtrend.analysis.news.wordlists import FUNCTION_WORDS
from techtrend.analysis.phrases.candidates import phrase_key
from techtrend.analysis.phrases.matching import holds
from techtrend.analysis.trends.space import unit
from techtrend.core.interfaces import Encoder, Vectors

_LINE, _WEIGHT_OF_WORDS, _WEIGHT_OF_BACKGROUND = 0.46, 0.2, 0.75
_UNRELATED, _SUBJECT_AS_EXAMPLES = 0.25, 2
_LINE_WITHOUT_EXAMPLES, _ENOUGH_EXAMPLES, _FEWEST_EXAMPLES = 0.66, 40, 3
_NEAREST, _SAME_NAME, _STAND_IN, _RELATED = 100, 0.8, 0.7, 0.5
_MOST_NAMES = 5
_DEFINING_SHARE = 0.1


@dataclass(frozen=True)
class Matches:
    """Each array has one entry for each document."""

    subject: str
    other_names: list[str]
    """Terms of the documents that mean the same, and so count as the words."""
    related: list[str]
    """Terms that are near, and do not."""
    score: NDArray[np.float32]
    inside: NDArray[np.bool_]
    by_words: NDArray[np.bool_]
    in_title: NDArray[np.bool_]
    stand_in: str | None
    """The nearest of `related`, if it is near enough to follow where the subject is `hardly_named`."""

    @property
    def hardly_named(self) -> bool:
        return bool((self.inside & self.by_words).sum() < _FEWEST_EXAMPLES)


def words_of(subject: str) -> list[str]:
    return [word for word in subject.lower().replace("-", " ").split() if word not in FUNCTION_WORDS] or [subject]


def initials_of(subject: str, texts: pd.Series) -> pd.Series:
    """The texts that hold the initials of a subject of three words or more, in capitals."""
    initials = "".join(word[0] for word in words_of(subject)).upper()
    if len(initials) < 3 or not initials.isalpha():
        return pd.Series(False, texts.index)
    # Plain letters first, which are much faster to look for.
    likely = texts[texts.str.contains(initials, regex=False, na=False)]
    return likely.str.contains(rf"\b{initials}s?\b").reindex(texts.index, fill_value=False)


def spelled_out(with_phrase: pd.Series, with_initials: pd.Series) -> bool:
    """The encoder knows no new abbreviation, but texts that give it beside the phrase show what it stands for here."""
    both = (with_phrase & with_initials).sum()
    return bool(both > 1 or both > _DEFINING_SHARE * with_phrase.sum())


def find_matches(documents: pd.DataFrame, vectors: Vectors, subject: str, encoder: Encoder) -> Matches:
    """`documents` have a title, english_title and text."""
    words = words_of(subject)
    parts = [*words, *(" ".join(words[:gap] + words[gap + 1 :]) for gap in range(len(words)))] * (len(words) > 1)
    embedded = encoder([subject.lower(), *parts])
    cosines = vectors @ embedded.T
    direct = cosines[:, 0]
    other_names, related = _nearest_terms(documents.iloc[np.argsort(-direct)[:_NEAREST]], subject, embedded[0], encoder)
    in_title, phrase, every_word = _word_matches(documents, subject, other_names)
    wording = (in_title.astype(np.float32) + phrase + every_word) / 3

    weights = wording * np.clip(direct - _UNRELATED, 0, None)
    examples = np.flatnonzero(weights)
    own_weight = _SUBJECT_AS_EXAMPLES * weights[examples].mean() if len(examples) else 1
    centre = (weights[examples] @ vectors[examples] + own_weight * embedded[0]) / (weights.sum() + own_weight)
    # A handful of documents are no background: they may all be on the subject.
    background = np.ones(len(vectors), np.float32) @ vectors / (len(vectors) + _NEAREST)
    direction = unit((centre - _WEIGHT_OF_BACKGROUND * background)[None])[0].astype(np.float32)
    # A document that is nearer to "batteries" than to "solid-state batteries" is likely on some other battery.
    nearer_to_a_part = cosines.max(axis=1) - direct
    score = vectors @ direction + _WEIGHT_OF_WORDS * wording - nearer_to_a_part

    # With few examples, the nearest documents are often on a neighbouring subject, so they must be nearer.
    support = min(math.log1p(len(examples)) / math.log1p(_ENOUGH_EXAMPLES), 1)
    line = _LINE_WITHOUT_EXAMPLES - support * (_LINE_WITHOUT_EXAMPLES - _LINE)
    # One word of an abstract may be said in passing.
    inside = (score >= line) | in_title | (phrase & (len(words) > 1))
    stand_in = next(iter(related.index[related >= _STAND_IN]), None)
    return Matches(subject, other_names, related.index.tolist(), score, inside, every_word, in_title, stand_in)


def _nearest_terms(
    nearest: pd.DataFrame, subject: str, vector: Vectors, encoder: Encoder
) -> tuple[list[str], pd.Series]:
    """Those that mean the same, and the closeness of those that are only near. A part or longer form is neither."""
    own = set(phrase_key(subject).split())
    terms = [term for term in title_terms(nearest) if not (own <= (its := set(phrase_key(term).split())) or its <= own)]
    closeness = pd.Series(encoder(terms) @ vector, terms).sort_values(ascending=False, kind="stable")
    spelled = [{"".join(word[0] for word in words_of(term))} == own for term in closeness.index]
    same = (closeness >= _SAME_NAME) | pd.Series(spelled, closeness.index, dtype=bool)
    near = ~same & (closeness >= _RELATED)
    return closeness.index[same][:_MOST_NAMES].tolist(), closeness[near].head(_MOST_NAMES)


def _word_matches(documents: pd.DataFrame, subject: str, other_names: list[str]) -> list[NDArray[np.bool_]]:
    """The documents with a name in the title, with one anywhere, and with one or with all the subject's words."""
    texts, names = documents["text"], [subject, *other_names]
    phrase, shortened = holds(texts, names), initials_of(subject, texts)
    in_title = holds(documents["title"], names)
    if spelled_out(phrase, shortened):
        phrase, in_title = phrase | shortened, in_title | initials_of(subject, documents["title"])
    for word in sorted(words_of(subject), key=len, reverse=True):
        texts = texts[holds(texts, [word])]
    every_word = phrase | in_title | documents.index.isin(texts.index)
    return [found.to_numpy(bool) for found in (in_title, phrase | in_title, every_word)]
