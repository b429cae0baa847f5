"""The technical terms of a corpus, and the documents that are about each."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from techtrend.analysis.phrases.plurals import comparison_key
from techtrend.analysis.phrases.vocabulary import GENERIC_HEADS, GENERIC_WORDS, HANDLED_THINGS
from techtrend.analysis.trends.corpus import Corpus
from techtrend.analysis.trends.space import unit

FEWEST_DOCUMENTS = 5
_FEWEST_WHOLE_USES, _FEWEST_TITLES = 2, 2
_MOST_WORDS = 5
_MOSTLY = 0.7
_EMPTY_HEADS = GENERIC_HEADS | (HANDLED_THINGS & GENERIC_WORDS)
_SAME_SUBJECT = 0.3
_WORD = re.compile(r"[^\W_]+|[,;:.()]")
_MEANS = re.compile(r"(?i)\b(?:using|via|based on) (?:\S+ ?){1,5}|\S+ \S+(?=[ -]based)")
_OFTEN_A_MEANS = 0.25
_INITIALS = re.compile(r"[A-Z]{2,6}")


@dataclass(frozen=True)
class Terms:
    spellings: list[list[str]]
    """For each term, the commonest first."""
    documents: csr_array
    """Terms by documents: 1 where the term is in the title, or in one of the key phrases."""
    whole: NDArray[np.float64]
    """The part of a term's documents in which it ends a phrase, and does not merely qualify another noun."""
    used_as_technique: NDArray[np.float64]
    """From 0 to 1: whether titles say "using" it or "based on" it, or the documents give it an acronym."""


def find_terms(corpus: Corpus, compared: NDArray[np.bool_]) -> Terms:
    """The whole key phrases of the `compared` documents. Their dates play no part, so a test of them stays fair."""
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for row in np.flatnonzero(compared):
        for phrase in corpus.phrases[row]:
            spellings["".join(_words(phrase))][phrase] += 1
    spellings.pop("", None)
    keys = sorted(key for key, uses in spellings.items() if uses.total() >= _FEWEST_WHOLE_USES)
    index = {key: place for place, key in enumerate(keys)}

    @lru_cache(maxsize=500_000)
    def held_by(text: str) -> frozenset[int]:
        return frozenset(index[span] for span in _spans(_words(text)) if span in index)

    @lru_cache(maxsize=500_000)
    def ends(phrase: str) -> frozenset[int]:
        words = _words(phrase)
        return frozenset(index[end] for start in range(len(words)) if (end := "".join(words[start:])) in index)

    titles = [_spelled_out(text.partition("\n")[0], corpus.glossary.acronyms) for text in corpus.documents["text"]]
    in_title = _matrix([held_by(title) for title in titles], len(keys))
    in_phrases = _matrix([frozenset().union(*map(held_by, own)) for own in corpus.phrases], len(keys))
    documents = (in_title + in_phrases).sign()
    uses, titled = documents @ compared.astype(float), in_title @ compared.astype(float)
    names = [[phrase for phrase, _ in spellings[key].most_common()] for key in keys]
    as_head = _matrix([frozenset().union(*map(ends, own)) for own in corpus.phrases], len(keys))
    whole = as_head @ compared.astype(float) / np.maximum(uses, 1)

    as_means = _matrix([held_by(" , ".join(_MEANS.findall(title))) for title in titles], len(keys))
    means = as_means @ compared.astype(float)
    technique = np.clip((means - 1) / np.maximum(_OFTEN_A_MEANS * titled, 2), 0, 1)
    shortened = {"".join(_words(meaning)) for meaning in corpus.glossary.acronyms.values()}
    technique[[key in shortened for key in keys]] = 1

    # Drafting style, such as "main body", is common in abstracts but is not what a title names.
    kept = (uses >= FEWEST_DOCUMENTS) & (titled >= _FEWEST_TITLES)
    for term in np.flatnonzero(kept):
        for part in held_by(names[term][0]) - {term}:
            is_fragment = uses[term] >= _MOSTLY * uses[part] and _words(names[term][0])[-1] not in _EMPTY_HEADS
            whole[part] *= not is_fragment
    rows = np.flatnonzero(kept & (whole > 0))
    terms = Terms([names[row] for row in rows], documents[rows], whole[rows], technique[rows])
    return _with_acronyms(terms, corpus)


def _with_acronyms(terms: Terms, corpus: Corpus) -> Terms:
    """Titles seldom define an acronym, so "LLM" joins the term with those initials if their documents are alike."""
    by_initials: defaultdict[str, list[int]] = defaultdict(list)
    for term, (name, *_) in enumerate(terms.spellings):
        by_initials["".join(word[0] for word in _words(name)).upper()].append(term)
    centre = corpus.vectors.mean(axis=0)
    sizes, joined = terms.documents.sum(axis=1), np.arange(len(terms.spellings))
    spellings = [list(own) for own in terms.spellings]
    for term, (name, *_) in enumerate(terms.spellings):
        if _INITIALS.fullmatch(name) and (options := by_initials.get(name)):
            both = [term, *options]
            own, *others = unit(terms.documents[both] @ corpus.vectors / sizes[both, None] - centre)
            if alike := [option for option, other in zip(options, others, strict=True) if other @ own > _SAME_SUBJECT]:
                joined[term] = max(alike, key=sizes.__getitem__)
                spellings[joined[term]].append(name)
    rows = np.unique(joined)
    merging = csr_array((np.ones(len(joined)), (joined, np.arange(len(joined)))), shape=(len(joined),) * 2)[rows]
    documents = (merging @ terms.documents).sign()
    return Terms([spellings[row] for row in rows], documents, terms.whole[rows], terms.used_as_technique[rows])


def _words(text: str) -> list[str]:
    """Joined without spaces, they are the same for "data centers", "data-center" and "datacenter"."""
    return [comparison_key(word) or word for word in _WORD.findall(text.lower())]


def _spans(words: list[str]) -> Iterator[str]:
    for start in range(len(words)):
        span = ""
        for word in words[start : start + _MOST_WORDS]:
            span += word
            yield span


def _spelled_out(title: str, acronyms: Mapping[str, str]) -> str:
    return re.sub(r"\b([A-Z]\w*[A-Z])s?\b", lambda word: acronyms.get(word[1], word[0]), title)


def _matrix(held: Sequence[frozenset[int]], terms: int) -> csr_array:
    starts = np.cumsum([0, *map(len, held)])
    columns = np.fromiter((term for own in held for term in own), np.intp, starts[-1])
    return csr_array((np.ones(len(columns), np.float32), columns, starts), shape=(len(held), terms)).T.tocsr()
