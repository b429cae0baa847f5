"""The technical terms of a corpus, and the documents that are about each."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import compress

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from techtrend.analysis.phrases.spans import Spans, plain_words
from techtrend.analysis.phrases.vocabulary import GENERIC_HEADS, GENERIC_WORDS, HANDLED_THINGS
from techtrend.analysis.trends.corpus import Corpus
from techtrend.analysis.trends.space import in_parts, unit

FEWEST_DOCUMENTS = 5
_FEWEST_WHOLE_USES, _FEWEST_TITLES = 2, 2
_MOSTLY = 0.7
_TITLES_AT_ONCE = 100_000
_EMPTY_HEADS = GENERIC_HEADS | (HANDLED_THINGS & GENERIC_WORDS)
_SAME_SUBJECT = 0.3
_MEANS_WORD = re.compile(r"(?i)using|via|based")
_ACRONYM = re.compile(r"\b([A-Z]\w*[A-Z])s?\b")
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
    phrases, counted = corpus.phrase_uses, compared.astype(np.float32)
    by_phrase, spans = phrases.matrix(len(corpus)), Spans.of(phrases.distinct)
    written = pd.DataFrame({"key": spans.whole(), "uses": counted @ by_phrase}).query("key != 0 and uses > 0")
    written = written[written.groupby("key")["uses"].transform("sum") >= _FEWEST_WHOLE_USES]
    written = written.sort_values("uses", ascending=False, kind="stable")
    term_of, keys = pd.factorize(written["key"].to_numpy())
    names: list[list[str]] = [[] for _ in keys]
    for term, phrase in zip(term_of.tolist(), phrases.distinct[written.index], strict=True):
        names[term].append(phrase)

    titles = [_spelled_out(text.partition("\n")[0], corpus.glossary.acronyms) for text in corpus.documents["text"]]
    in_title = vstack([Spans.of(titles[part]).holding(keys) for part in in_parts(len(titles), _TITLES_AT_ONCE)], "csr")
    within = spans.holding(keys)
    documents = (in_title + by_phrase @ within).sign().T.tocsr()
    uses, titled = documents @ counted, counted @ in_title
    whole = counted @ (by_phrase @ spans.holding(keys, at_end=True)).sign() / np.maximum(uses, 1)

    as_means = [" , ".join(_MEANS.findall(title)) for title in compress(titles, compared) if _MEANS_WORD.search(title)]
    means = Spans.of(as_means).holding(keys).sum(axis=0)
    technique = np.clip((means - 1) / np.maximum(_OFTEN_A_MEANS * titled, 2), 0, 1)
    technique[np.isin(keys, Spans.of(list(corpus.glossary.acronyms.values())).whole())] = 1

    # Drafting style, such as "main body", is common in abstracts but is not what a title names.
    kept = (uses >= FEWEST_DOCUMENTS) & (titled >= _FEWEST_TITLES)
    longer = np.array(
        [term for term in np.flatnonzero(kept) if plain_words(names[term][0])[-1] not in _EMPTY_HEADS], int
    )
    holder, part = within[written.drop_duplicates("key").index.to_numpy()[longer]].nonzero()
    whole[part[(longer[holder] != part) & (uses[longer[holder]] >= _MOSTLY * uses[part])]] = 0
    rows = np.flatnonzero(kept & (whole > 0))
    terms = Terms([names[row] for row in rows], documents[rows], whole[rows], technique[rows])
    return _with_acronyms(terms, corpus)


def _with_acronyms(terms: Terms, corpus: Corpus) -> Terms:
    """Titles seldom define an acronym, so "LLM" joins the term with those initials if their documents are alike."""
    by_initials: defaultdict[str, list[int]] = defaultdict(list)
    for term, (name, *_) in enumerate(terms.spellings):
        by_initials["".join(word[0] for word in plain_words(name)).upper()].append(term)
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


def _spelled_out(title: str, acronyms: Mapping[str, str]) -> str:
    return _ACRONYM.sub(lambda word: acronyms.get(word[1], word[0]), title)
