"""A change, and a finding's subject and filers, in words. Everything is built from the documents themselves."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from techtrend.analysis.phrases.candidates import phrase_key
from techtrend.analysis.phrases.vocabulary import GENERIC_WORDS
from techtrend.analysis.trends.corpus import Corpus
from techtrend.analysis.trends.evidence import commonest
from techtrend.analysis.trends.fit import part_titled
from techtrend.core.documents import DocumentKind
from techtrend.core.interfaces import Vectors

_REAL_PART, _FEWEST_FOR_A_PART = 0.1, 2
_MOST, _NEARLY_ALL = 0.5, 0.9
_NAMED = 3
_LONGEST_TITLE = 130
# A phrase that is in this part of all titles says nothing of one finding.
_THE_FIELDS_NAME, _TITLES_READ = 1 / 3, 100


def change_sentence(name: str, change: Any, kind: DocumentKind, whole: str) -> str:
    """`change` is a row of `measure_change`, and `whole` what the shares are of, such as "the portfolio"."""
    before, recent = int(change.documents_before), int(change.documents_recent)
    shares = f"from {_percent(change.share_before)} to {_percent(change.share_recent)} of {whole}"
    if before == recent:
        return f"{name} stayed at {kind.counted(before)}, and went {shares}."
    together = (recent > before) == (change.share_recent > change.share_before)
    return f"{name} went from {kind.counted(before)} to {recent:,}, {'and' if together else 'but'} {shares}."


def companion_phrases(
    phrases: Sequence[Sequence[str]], spellings: Sequence[str], everywhere: Counter[str], titles: Sequence[str]
) -> list[str]:
    """Phrases of two words or more that many of a finding's documents use and few others do, no two sharing a word.

    `phrases` are those of each of its documents, while `everywhere` and `titles` are of all the documents.
    """
    uses = Counter(phrase for own in phrases for phrase in own if " " in phrase)
    sample = titles[:: len(titles) // _TITLES_READ + 1]
    telling = [phrase for phrase in uses if uses[phrase] > 1 and part_titled(phrase, sample) < _THE_FIELDS_NAME]
    ranked = sorted(telling, key=lambda phrase: (-(uses[phrase] ** 1.5) / everywhere[phrase] ** 0.5, phrase))
    own_words = [set(phrase_key(spelling).split()) for spelling in spellings]
    chosen: list[str] = []
    said: set[str] = set()
    for phrase in ranked:
        words = set(phrase_key(phrase).split())
        restates = any(own <= words or words <= own for own in own_words)
        if not restates and not words & said and not words <= GENERIC_WORDS:
            chosen.append(phrase)
            said |= words - GENERIC_WORDS
    return chosen[:5]


def real_parts(filers: list[tuple[str, int]], total: int) -> list[tuple[str, int]]:
    """The leading filers that are worth naming."""
    return [(name, count) for name, count in filers[:_NAMED] if count >= max(_FEWEST_FOR_A_PART, _REAL_PART * total)]


def describe(corpus: Corpus, rows: NDArray, phrases: Sequence[str], *, gained: bool, one_filer: bool) -> str:
    """`rows` are the finding's documents of the period in which it is larger. `one_filer` is true of a portfolio."""
    documents, kind = corpus.documents.iloc[rows], corpus.kind
    these = f"{'recent' if gained else 'earlier'} {kind.many}"
    sentences = [f"Its {these} also mention {_listed(phrases[:_NAMED])}."] if phrases else []
    sentences.append(f"A typical title is “{typical_title(documents, corpus.vectors[rows])}”.")
    if filers := commonest(documents["companies"]):
        sentences.append(who_is_behind(filers, documents, these, one_filer=one_filer))
    elif not phrases:
        sentences.append(f"No organisation is named on its {these}.")
    return " ".join(sentences)


def typical_title(documents: pd.DataFrame, vectors: Vectors) -> str:
    """Of the short English titles, if there are any, that of the document nearest to the others."""
    titles = documents["title"].astype("str")
    readable = documents["english_title"].to_numpy(bool) & (titles.str.len() <= _LONGEST_TITLE).to_numpy()
    title = " ".join(titles.iloc[np.argmax(vectors @ vectors.mean(axis=0) + readable)].split())
    # An export that drops the Korean half of a title leaves that half's hyphens.
    title = re.sub(r"^[- ]+", "", title)
    if len(title) > _LONGEST_TITLE:
        title = title[:_LONGEST_TITLE].rpartition(" ")[0] + " …"
    return (title.capitalize() if title.isupper() else title).rstrip(".")


def who_is_behind(filers: list[tuple[str, int]], documents: pd.DataFrame, these: str, *, one_filer: bool) -> str:
    """`filers` are the `documents`' own counts, the largest first. `these` is such as "recent families"."""
    total, (leader, held) = len(documents), filers[0]
    if one_filer and held >= _NEARLY_ALL * total:
        years = documents["publication_date"].dt.year.value_counts().sort_index(ascending=False)
        whose = f"{leader}'s" if held == total else "its"
        return f"Of {whose} {total:,} {these}, {years.max():,} came out in {years.idxmax()}."
    if held == total:
        return f"All {total:,} {these} come from {leader.rstrip('.')}."
    leaders = _listed([f"{name} ({count:,})" for name, count in real_parts(filers, total)])
    if held >= _MOST * total or (leaders and len(filers) <= _NAMED):
        return f"The {total:,} {these} are led by {leaders}."
    organisations = f"{len(filers):,} organisations{' working partly together' * (len(filers) > total)}"
    if leaders:
        return f"The {total:,} {these} come from {organisations}, led by {leaders}."
    if held > _FEWEST_FOR_A_PART:
        return f"The {total:,} {these} are spread over {organisations}; {leader} has most, with {held:,}."
    return f"No organisation stands out among the {total:,} {these}."


def _listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def _percent(share: float) -> str:
    if share == 0:
        return "0%"
    if share < 0.0005:
        return "under 0.1%"
    return f"{share:.1%}".replace(".0%", "%") if share < 0.0995 else f"{share:.0%}"
