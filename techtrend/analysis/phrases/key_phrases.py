"""Each text's key phrases, by maximal marginal relevance."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from techtrend.analysis.phrases.candidates import Candidate, find_candidates, published_candidates
from techtrend.core.interfaces import Embed, Tagger, Vectors

if TYPE_CHECKING:
    from spacy.language import Language

# Candidates beyond this many more than are wanted are dropped unembedded, which costs no accuracy.
_SPARE_CANDIDATES = 8


class Shortlist(NamedTuple):
    phrases: list[str]
    priors: list[float]
    """Added to each phrase's cosine to its text."""


def shortlists(texts: Sequence[str], tagger: Tagger, wanted: int) -> list[Shortlist]:
    return [_most_promising(found, wanted) for found in find_candidates(texts, tagger)]


def published_shortlists(texts: Sequence[str], tagger: Language) -> list[Shortlist]:
    return [Shortlist(found, [0.0] * len(found)) for found in published_candidates(texts, tagger)]


def _most_promising(candidates: list[Candidate], wanted: int) -> Shortlist:
    scored = sorted(((candidate.phrase, _prior(candidate)) for candidate in candidates), key=lambda pair: -pair[1])
    best = scored[: wanted + _SPARE_CANDIDATES]
    return Shortlist([phrase for phrase, _ in best], [prior for _, prior in best])


def choose_phrases(
    shortlists: Sequence[Shortlist], documents: Vectors, embed: Embed, wanted: int, diversity: float
) -> tuple[list[list[str]], Vectors]:
    """Each text's phrases, the best first; and their vectors, as texts by phrases by width, padded with zeros."""
    counts = np.array([len(phrases) for phrases, _ in shortlists])
    filled = np.arange(counts.max(initial=1)) < counts[:, None]
    distinct: dict[str, int] = {}
    rows, priors = np.full(filled.shape, -1), np.full(filled.shape, -np.inf)
    rows[filled] = [distinct.setdefault(phrase.lower(), len(distinct)) for own, _ in shortlists for phrase in own]
    priors[filled] = [prior for _, own in shortlists for prior in own]
    vectors = np.vstack([embed(list(distinct)), np.zeros_like(documents[:1])])[rows]
    relevance = np.einsum("ijk,ik->ij", vectors, documents) + priors
    order = maximal_marginal_relevance(relevance, vectors @ vectors.transpose(0, 2, 1), wanted, diversity)
    chosen = [
        [own[place] for place in best[: len(own)]] for (own, _), best in zip(shortlists, order.tolist(), strict=True)
    ]
    return chosen, vectors[np.arange(len(order))[:, None], order] * filled[:, :wanted, None]


def maximal_marginal_relevance(relevance: NDArray, similarity: NDArray, wanted: int, diversity: float) -> NDArray:
    """The most relevant first, then each time the best trade of relevance against likeness to those already kept.

    Each text has a row of `relevance`, padded with minus infinity, and a square of `similarity`.
    """
    texts, kept = np.arange(len(relevance)), list[NDArray]()
    gain, likeness = max(1 - diversity, 1e-9) * relevance, np.zeros(relevance.shape)
    for _ in range(min(wanted, relevance.shape[1])):
        best = (gain - diversity * likeness).argmax(axis=1)
        likeness = np.maximum(likeness, similarity[texts, best]) if kept else similarity[texts, best]
        gain[texts, best] = -np.inf
        kept.append(best)
    return np.stack(kept, axis=1)


def _prior(candidate: Candidate) -> float:
    """Logistic weights from Inspec's development documents, in units of cosine."""
    by_place = 0.44 * math.log(candidate.uses) - 0.08 * math.log1p(candidate.position) + 0.24 * candidate.in_title
    return by_place + _prior_of_form(candidate.phrase)


@lru_cache(maxsize=100_000)
def _prior_of_form(phrase: str) -> float:
    words = phrase.replace("-", " ").split()
    return 0.32 * math.log(max(map(len, words))) - 0.97 * (len(words) == 1) - 0.16 * (len(words) > 3)
