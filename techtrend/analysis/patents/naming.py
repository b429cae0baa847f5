"""Each cluster's key phrases, and a plain name of its own."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from techtrend.analysis.patents.candidates import phrase_key
from techtrend.analysis.patents.space import Labels, centres, unit
from techtrend.analysis.patents.vocabulary import GENERIC_HEADS, GENERIC_WORDS
from techtrend.core.interfaces import Encoder, Vectors

_CONSIDERED = 24
_KEY_PHRASES = 8


def key_phrases(phrases: Sequence[list[str]], vectors: Vectors, labels: Labels, encoder: Encoder) -> list[list[str]]:
    """For each cluster, the phrases that many of its families use, that few others do, and that mean what it means."""
    terms, uses = _uses(phrases)
    membership = csr_array((np.ones(len(labels)), (labels, np.arange(len(labels)))))
    inside, everywhere = (membership @ uses).tocsr(), uses.sum(axis=0)
    worth = np.array([_worth(term) for term in terms])
    whole: defaultdict[int, set[str]] = defaultdict(set)
    for label, own in zip(labels.tolist(), phrases, strict=True):
        whole[label].update(own)

    shortlists = []
    for label, (start, end) in enumerate(zip(inside.indptr[:-1], inside.indptr[1:], strict=True)):
        columns, weight = inside.indices[start:end], inside.data[start:end]
        score = weight**0.7 * (weight / (everywhere[columns] + 1)) ** 0.6 * worth[columns]
        ranked = ((terms[columns[place]], score[place]) for place in np.lexsort((columns, -score)))
        shortlists.append([pair for pair in ranked if pair[0] in whole[label]][:_CONSIDERED])

    embedded = encoder([term.lower() for shortlist in shortlists for term, _ in shortlist])
    parts = np.split(embedded, np.cumsum([len(shortlist) for shortlist in shortlists]))
    meanings = unit(centres(vectors, labels) - 0.5 * unit(vectors.mean(axis=0, keepdims=True)))
    chosen = []
    for shortlist, part, meaning in zip(shortlists, parts, meanings, strict=False):
        score = np.array([score for _, score in shortlist]) * np.maximum(part @ meaning, 0.01) ** 2
        chosen.append([shortlist[place][0] for place in np.argsort(-score, kind="stable")][:_KEY_PHRASES])
    return chosen


def distinct_names(phrases: list[list[str]], earlier: Sequence[str | None], sizes: Sequence[int]) -> list[str]:
    """A cluster keeps its earlier name while that is still among its key phrases. Larger clusters choose first."""
    names: dict[int, str] = {}
    taken: set[frozenset[str]] = set()
    for label in sorted(range(len(phrases)), key=lambda label: (earlier[label] is None, -sizes[label])):
        options, former = list(_names(phrases[label])), earlier[label]
        if former and phrase_key(former.split(" and ")[0]) in map(phrase_key, phrases[label]):
            options.insert(0, former)
        options += [f"{options[0]} {number}" for number in range(2, len(phrases) + 2)]
        name = next(option for option in options if _words(option) not in taken)
        taken.add(_words(name))
        names[label] = name[0].upper() + name[1:] if name.split()[0].islower() else name
    return [names[label] for label in range(len(phrases))]


def _names(phrases: list[str]) -> Iterator[str]:
    yield from (phrase for phrase in phrases[:3] if " " in phrase)
    yield from (f"{phrases[0]} and {other}" for other in phrases[1:] if not _words(other) & _words(phrases[0]))
    yield from phrases or ["unnamed"]


def _words(name: str) -> frozenset[str]:
    return frozenset(phrase_key(name).split()) - GENERIC_HEADS


def _worth(term: str) -> float:
    """A technology is seldom one word, or five, and never ends in "information"."""
    words = term.split()
    generic = sum(word in GENERIC_WORDS for word in words) / len(words)
    return {1: 0.4, 2: 1.0, 3: 1.1}.get(len(words), 0.9) * (1 - 0.5 * generic)


def _uses(phrases: Sequence[list[str]]) -> tuple[list[str], csr_array]:
    """Families by phrases: how much each family uses each, whole or within a longer one. Its first count most."""
    terms = sorted(Counter(phrase for own in phrases for phrase in own))
    column = {phrase_key(term): place for place, term in enumerate(terms)}
    within = {}
    for term in terms:
        words = phrase_key(term).split()
        spans = (" ".join(words[start:end]) for end in range(len(words) + 1) for start in range(end))
        within[term] = [column[span] for span in spans if span in column]
    cells = [
        (row, place, 1 / (1 + 0.15 * rank))
        for row, own in enumerate(phrases)
        for place, rank in {p: rank for rank, term in reversed(list(enumerate(own))) for p in within[term]}.items()
    ]
    found = pd.DataFrame(cells, columns=["row", "place", "weight"]).astype({"row": int, "place": int, "weight": float})
    return terms, csr_array((found["weight"], (found["row"], found["place"])), shape=(len(phrases), len(terms)))
