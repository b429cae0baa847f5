"""Bursting organisations that the company list does not know."""

import json
from collections.abc import Callable, Collection
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from techtrend.analysis.news import wordlists
from techtrend.analysis.news.bursts import LEAST_INTEREST, Bursts
from techtrend.analysis.news.corpus import Corpus
from techtrend.analysis.news.terms import Occurrences
from techtrend.analysis.news.tokens import phrase_of, ranges, words_of

if TYPE_CHECKING:
    from spacy.language import Language

_CANDIDATES = 80
_HEADLINES_EACH = 8


def unknown_organisations(
    corpus: Corpus, bursts: Bursts, mentions: Occurrences, known: Collection[str], tagger: Callable[[], Language]
) -> pd.DataFrame:
    """Leading bursts of a name that spaCy takes for an organisation in their typical headlines.

    It reads headlines badly, so wording such as "Acme raises" or "Acme CEO" lowers the agreement that is needed.
    `tagger` is called only if there is a candidate, since loading spaCy takes longer than all the rest.
    """
    names = _candidates(corpus, bursts, mentions, known)
    sample = bursts.evidence[bursts.evidence.burst_id.isin(names.index)].groupby("burst_id").head(_HEADLINES_EACH)
    titles = pd.Series(corpus.stories.title.iloc[sample.story].to_numpy(), sample.burst_id)
    documents = tagger().pipe(titles) if len(titles) else []
    labels = [
        next((entity.label_ for entity in document.ents if phrase_of(term) in phrase_of(entity.text)), "")
        for term, document in zip(names.term[titles.index], documents, strict=True)
    ]
    votes = pd.Series(labels, titles.index, dtype="str")
    organisation, other = (
        votes.isin(kinds).groupby("burst_id").mean().reindex(names.index) for kinds in (["ORG"], ["GPE", "NORP", "LOC"])
    )
    found = names[(organisation > other) & (organisation + 2 * names.acts.clip(upper=0.3) >= 0.8)]
    found = found.sort_values("burst_weight", ascending=False, kind="stable").rename(columns={"term": "name"})
    return found.assign(
        rank=range(1, len(found) + 1),
        headline=titles.groupby("burst_id").first().reindex(found.index),
        watchlist_entry=[f"[[watchlist]]\nname = {json.dumps(name, ensure_ascii=False)}" for name in found.name],
    ).reset_index()


def _candidates(corpus: Corpus, bursts: Bursts, mentions: Occurrences, known: Collection[str]) -> pd.DataFrame:
    """Unknown terms that are nearly always capitalised. `acts` is the share of uses before a word like "says"."""
    tokens, table = corpus.tokens, bursts.table
    names_a_company = np.zeros(len(corpus.day))
    names_a_company[mentions.story] = 1
    table = table.assign(with_company=bursts.stories @ names_a_company / table.stories)
    table = table[table.company.isna() & (table.interest >= LEAST_INTEREST)]

    burst_id = table.index.repeat(table.stories)
    position = corpus.terms.occurrences.position[ranges(table.first_row.to_numpy(), table.stop_row.to_numpy())]
    after = position + corpus.terms.lengths[table.term_id].repeat(table.stories)
    uses = pd.DataFrame(
        {
            "capitalised": tokens.capitalised[tokens.spelling[position]],
            "acts": tokens.among(wordlists.WHAT_COMPANIES_DO_AND_HAVE)[tokens.word[after]],
        }
    )
    table = table.join(uses.groupby(burst_id).mean()).assign(burst_weight=table.groupby("term").score.transform("sum"))
    # A product is always named beside its maker, and seldom acts.
    table = table[(table.capitalised >= 0.9) & (table.acts > 0) & ((table.with_company < 0.8) | (table.acts >= 0.2))]
    table = table.sort_values("score", ascending=False, kind="stable").drop_duplicates("term")
    listed = {phrase_of(name) for name in (*known, *wordlists.PUBLIC_BODIES)}
    # "Carta CEO" is Carta, and "Apple Card" is Apple.
    unknown = [
        not listed & {phrase_of(term), phrase_of(words_of(term)[0])}
        and words_of(term)[-1] not in wordlists.WHAT_COMPANIES_DO_AND_HAVE
        for term in table.term
    ]
    return table.loc[unknown].head(_CANDIDATES)
