"""A change, and a finding's subject and filers, in words. Everything is built from the documents themselves."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from techtrend.analysis.phrases.candidates import phrase_key
from techtrend.analysis.phrases.vocabulary import GENERIC_WORDS
from techtrend.analysis.trends.corpus import Corpus
from techtrend.core.documents import DocumentKind

_REAL_PART, _FEWEST_FOR_A_PART = 0.1, 2
_MOST, _NEARLY_ALL = 0.5, 0.9
_NAMED = 3
_LONGEST_TITLE = 130


def change_sentence(name: str, change: Any, kind: DocumentKind, whole: str) -> str:
    """`change` is a row of `measure_change`, and `whole` what the shares are of, such as "the portfolio"."""
    before, recent = int(change.documents_before), int(change.documents_recent)
    shares = f"from {_percent(change.share_before)} to {_percent(change.share_recent)} of {whole}"
    if before == recent:
        return f"{name} stayed at {kind.counted(before)}, and went {shares}."
    together = (recent > before) == (change.share_recent > change.share_before)
    return f"{name} went from {kind.counted(before)} to {recent:,}, {'and' if together else 'but'} {shares}."


def companion_phrases(corpus: Corpus, rows: NDArray, spellings: Sequence[str], everywhere: Counter[str]) -> list[str]:
    """Phrases of two words or more that many of these documents use and few others do, no two sharing a word."""
    uses = Counter(phrase for row in rows for phrase in corpus.phrases[row] if " " in phrase)
    ranked = sorted(uses, key=lambda phrase: (-(uses[phrase] ** 1.5) / everywhere[phrase] ** 0.5, phrase))
    own_words = [set(phrase_key(spelling).split()) for spelling in spellings]
    chosen: list[str] = []
    said: set[str] = set()
    for phrase in ranked:
        words = set(phrase_key(phrase).split())
        restates = any(own <= words or words <= own for own in own_words)
        if uses[phrase] > 1 and not restates and not words & said and not words <= GENERIC_WORDS:
            chosen.append(phrase)
            said |= words - GENERIC_WORDS
    return chosen[:5]


def filer_counts(companies: Iterable[Sequence[str]]) -> list[tuple[str, int]]:
    counts = Counter(company for own in companies for company in own)
    return sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))


def real_parts(filers: list[tuple[str, int]], total: int) -> list[tuple[str, int]]:
    """The leading filers that are worth naming."""
    return [(name, count) for name, count in filers[:_NAMED] if count >= max(_FEWEST_FOR_A_PART, _REAL_PART * total)]


def describe(corpus: Corpus, rows: NDArray, phrases: Sequence[str], *, gained: bool, one_filer: bool) -> str:
    """`rows` are the finding's documents of the period in which it is larger. `one_filer` is true of a portfolio."""
    documents, kind = corpus.documents.iloc[rows], corpus.kind
    these = f"{'recent' if gained else 'earlier'} {kind.many}"
    sentences = [f"Its {these} also speak of {_listed(phrases[:_NAMED])}."] if phrases else []
    vectors = corpus.vectors[rows]
    titles = documents["title"].astype("str")
    readable = documents["english_title"].to_numpy(bool) & (titles.str.len() <= _LONGEST_TITLE).to_numpy()
    typical = " ".join(titles.iloc[np.argmax(vectors @ vectors.mean(axis=0) + readable)].split())
    if len(typical) > _LONGEST_TITLE:
        typical = typical[:_LONGEST_TITLE].rpartition(" ")[0] + " …"
    typical = typical.capitalize() if typical.isupper() else typical
    sentences.append(f"A typical {'one' if phrases else 'title'} is “{typical.rstrip('.')}”.")
    if filers := filer_counts(documents["companies"]):
        sentences.append(_who(filers, documents, these, one_filer))
    elif not phrases:
        sentences.append(f"The export does not say who is behind its {these}.")
    return " ".join(sentences)


def _who(filers: list[tuple[str, int]], documents: pd.DataFrame, these: str, one_filer: bool) -> str:
    total, (leader, held) = len(documents), filers[0]
    if one_filer and held >= _NEARLY_ALL * total:
        years = documents["publication_date"].dt.year.value_counts().sort_index(ascending=False)
        return f"Of {leader}'s {total:,} {these}, {years.max():,} came out in {years.idxmax()}."
    if held == total:
        return f"All {total:,} {these} come from {leader.rstrip('.')}."
    leaders = _listed([f"{name} ({count:,})" for name, count in real_parts(filers, total)])
    if held >= _MOST * total or (leaders and len(filers) <= _NAMED):
        return f"Of the {total:,} {these}, the largest part comes from {leaders}."
    if leaders:
        return f"The {total:,} {these} come from {len(filers):,} organisations, led by {leaders}."
    if held > _FEWEST_FOR_A_PART:
        return f"The {total:,} {these} are spread over {len(filers):,} organisations; {leader} has most, with {held:,}."
    return f"No organisation stands out among the {total:,} {these}."


def _listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def _percent(share: float) -> str:
    if share == 0:
        return "0%"
    if share < 0.0005:
        return "under 0.1%"
    return f"{share:.1%}".replace(".0%", "%") if share < 0.0995 else f"{share:.0%}"
