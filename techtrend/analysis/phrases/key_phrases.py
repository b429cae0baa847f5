"""Each text's key phrases, by maximal marginal relevance."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from techtrend.analysis.phrases.candidates import Candidate, find_candidates, phrase_key, published_candidates
from techtrend.core.interfaces import Encoder, Vectors
from techtrend.core.settings.patents import PatentSettings

if TYPE_CHECKING:
    from spacy.language import Language

# Candidates beyond this many more than are wanted are dropped unembedded, which costs no accuracy.
_SPARE_CANDIDATES = 4


class Shortlist(NamedTuple):
    phrases: list[str]
    priors: list[float]
    """Added to each phrase's cosine to its text."""


def shortlists(texts: Sequence[str], tagger: "Language", settings: PatentSettings) -> list[Shortlist]:
    if settings.phrase_rule == "published":
        return [Shortlist(found, [0.0] * len(found)) for found in published_candidates(texts, tagger)]
    return [_most_promising(found, settings.phrases) for found in find_candidates(texts, tagger)]


def _most_promising(candidates: list[Candidate], wanted: int) -> Shortlist:
    best = sorted(candidates, key=_prior, reverse=True)[: wanted + _SPARE_CANDIDATES]
    return Shortlist([candidate.phrase for candidate in best], [_prior(candidate) for candidate in best])


def choose_phrases(
    shortlists: Sequence[Shortlist], documents: Vectors, encoder: Encoder, wanted: int, diversity: float
) -> tuple[list[list[str]], list[Vectors]]:
    """Each text's phrases, the best first, and their vectors."""
    distinct = dict.fromkeys(phrase.lower() for phrases, _ in shortlists for phrase in phrases)
    vectors, row = encoder(list(distinct)), {phrase: index for index, phrase in enumerate(distinct)}
    chosen, chosen_vectors = [], []
    for (phrases, priors), document in zip(shortlists, documents, strict=True):
        own = vectors[[row[phrase.lower()] for phrase in phrases]]
        order = maximal_marginal_relevance(own @ document + priors, own @ own.T, wanted, diversity)
        chosen.append([phrases[index] for index in order])
        chosen_vectors.append(own[order])
    return chosen, chosen_vectors


def maximal_marginal_relevance(relevance: NDArray, similarity: NDArray, wanted: int, diversity: float) -> list[int]:
    """The most relevant first, then each time the best trade of relevance against likeness to those already kept."""
    kept: list[int] = []
    gain, likeness = (1 - diversity) * relevance, np.zeros(len(relevance))
    for _ in range(min(wanted, len(relevance))):
        best = int((gain - diversity * likeness).argmax())
        likeness = np.maximum(likeness, similarity[best]) if kept else similarity[best]
        gain[best] = -np.inf
        kept.append(best)
    return kept


class Glossary:
    """One spelling for each phrase of a corpus, with the acronyms that the corpus defines spelled out."""

    def __init__(self, phrases: Iterable[str], definitions: Iterable[dict[str, str]], stop: Iterable[str] = ()) -> None:
        meanings: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for defined in definitions:
            for acronym, meaning in defined.items():
                meanings[acronym][meaning] += 1
        self.acronyms = {acronym: usual for acronym, counts in meanings.items() if (usual := _usual_meaning(counts))}
        self._stop = [f" {phrase_key(self._spelled_out(phrase, {}))} " for phrase in stop]
        self._spelling: dict[str, str | None] = {}
        self._plain = {phrase: self._standard(phrase, {}) for phrase, _ in Counter(phrases).most_common()}

    def merged(self, phrases: list[str], defined: dict[str, str]) -> list[str]:
        """One text's phrases in the corpus's spelling. Its own definition of an acronym overrides the usual one."""
        standard = (self._standard(p, defined) if defined and not p.islower() else self._plain[p] for p in phrases)
        return [phrase for phrase in dict.fromkeys(standard) if phrase]

    def stops(self, phrase: str) -> bool:
        return any(stop in f" {phrase_key(phrase)} " for stop in self._stop)

    def _standard(self, phrase: str, defined: dict[str, str]) -> str | None:
        full = self._spelled_out(phrase, defined)
        return self._spelling.setdefault(phrase_key(full), None if self.stops(full) else full)

    def _spelled_out(self, phrase: str, defined: dict[str, str]) -> str:
        if phrase.islower():
            return phrase
        return " ".join(defined.get(word) or self.acronyms.get(word, word) for word in phrase.split())


def _usual_meaning(counts: Counter[str]) -> str | None:
    """None for an acronym that the corpus uses for several things."""
    [(commonest, _)] = counts.most_common(1)
    agreeing = sum(count for meaning, count in counts.items() if phrase_key(meaning) == phrase_key(commonest))
    return commonest if agreeing >= 2 / 3 * counts.total() else None


def _prior(candidate: Candidate) -> float:
    """Logistic weights from Inspec's development documents, in units of cosine."""
    words = candidate.phrase.replace("-", " ").split()
    return (
        0.28 * math.log(candidate.uses)
        - 0.04 * math.log1p(candidate.position)
        + 0.12 * candidate.in_title
        - 0.5 * (len(words) == 1)
        - 0.12 * (len(words) > 3)
        + 0.16 * math.log(max(map(len, words)))
    )
