"""Bursting organisations that the company list does not know."""

import json
from collections.abc import Callable, Collection
from typing import TYPE_CHECKING

import pandas as pd

from techtrend.analysis.news.bursts import Bursts
from techtrend.analysis.news.corpus import Corpus
from techtrend.analysis.news.terms import Occurrences
from techtrend.analysis.news.tokens import words_of

if TYPE_CHECKING:
    from spacy.language import Language

_CANDIDATES = 60
_HEADLINES_EACH = 8
_LEAST_AGREEMENT = 0.5


def unknown_organisations(
    corpus: Corpus, bursts: Bursts, mentions: Occurrences, known: Collection[str], tagger: Callable[[], "Language"]
) -> pd.DataFrame:
    """Leading bursts of a capitalised term that spaCy takes for an organisation in half of its typical headlines.

    `tagger` is called only if there is a candidate, since loading spaCy takes longer than all the rest.
    """
    known_phrases = {" ".join(words_of(name)) for name in known}
    table = bursts.table[bursts.table.company.isna() & bursts.table.term.str.contains(r"^\S*\p{Lu}")]
    named = pd.Series(bursts.stories[:, mentions.story].astype(bool).sum(axis=1), bursts.table.index)
    table = table[(named[table.index] < 0.8 * table.stories) & (table.interest >= 1 / 16)]
    table = table.loc[[" ".join(words_of(term)) not in known_phrases for term in table.term]]
    table = table.assign(burst_weight=table.groupby("term").score.transform("sum"))
    table = table.sort_values("score", ascending=False, kind="stable").drop_duplicates("term").head(_CANDIDATES)

    sample = bursts.evidence[bursts.evidence.burst_id.isin(table.index)].groupby("burst_id").head(_HEADLINES_EACH)
    titles = pd.Series(corpus.stories.title.iloc[sample.story].to_numpy(), sample.burst_id)
    documents = tagger().pipe(titles) if len(titles) else []
    votes = [
        any(
            entity.label_ == "ORG" and entity.text.casefold().removeprefix("the ").removesuffix("'s") == term.casefold()
            for entity in document.ents
        )
        for term, document in zip(table.term[titles.index], documents, strict=True)
    ]
    agreement = pd.Series(votes, titles.index, dtype=float).groupby("burst_id").mean()
    found = table[agreement.reindex(table.index) >= _LEAST_AGREEMENT].sort_values("burst_weight", ascending=False)
    return (
        found[["term", "burst_weight", "stories"]]
        .rename(columns={"term": "name"})
        .assign(
            rank=range(1, len(found) + 1),
            headline=titles.groupby("burst_id").first().reindex(found.index),
            watchlist_entry=[f"[[watchlist]]\nname = {json.dumps(term, ensure_ascii=False)}" for term in found.term],
        )
        .reset_index()
    )
