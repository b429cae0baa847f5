"""Whole phrases rather than their fragments."""

import numpy as np
import pandas as pd
from scipy import sparse

from techtrend.analysis.news.corpus import Corpus
from techtrend.analysis.news.terms import LONGEST_PHRASE
from techtrend.analysis.news.tokens import Mask, phrase_of, ranges

_USUAL_NEIGHBOUR = 0.6


def name_bursts(corpus: Corpus, bursts: pd.DataFrame) -> pd.Series:
    """Each term as its burst's stories write it, with any word that they mostly put next to it: "737 Max" for "Max"."""
    tokens, terms = corpus.tokens, corpus.terms
    burst = np.repeat(np.arange(len(bursts)), bursts.stories)
    start = terms.occurrences.position[ranges(bursts.first_row.to_numpy(), bursts.stop_row.to_numpy())]
    lengths, enough = terms.lengths[bursts.term_id], _USUAL_NEIGHBOUR * bursts.stories.to_numpy()
    for leftward in (True, False) * (LONGEST_PHRASE - 1):
        neighbour = start - 1 if leftward else start + lengths[burst]
        pair, _ = pd.factorize(burst * len(tokens.words) + tokens.word[neighbour])
        usual = (np.bincount(pair)[pair] >= enough[burst]) & terms.joinable[neighbour]
        grows = (np.bincount(burst, usual, minlength=len(bursts)) > 0) & (lengths < LONGEST_PHRASE)
        kept = usual | ~grows[burst]
        burst, start, lengths = burst[kept], (start - leftward * grows[burst])[kept], lengths + grows
    edges = np.searchsorted(burst, np.arange(len(bursts) + 1))
    names = [tokens.text(start[edges[number] : edges[number + 1]], length) for number, length in enumerate(lengths)]
    return pd.Series(names, dtype="str")


def fragments(bursts: pd.DataFrame, stories: sparse.csr_array) -> Mask:
    """Term bursts half of whose rise is that of a longer phrase ("Kong" in "Hong Kong"), or of a namesake.

    Of two namesakes the company's burst stays, else the heavier.
    """
    shared = (stories @ stories.T).tocoo()
    excess = (bursts.stories - bursts.expected_stories).to_numpy()
    is_company = bursts.company.notna().to_numpy()
    standing = bursts.weight.mask(is_company, np.inf).rank(method="first").to_numpy()
    close = ~is_company[shared.row] & (shared.data >= excess[shared.row] / 2)
    phrases = list(map(phrase_of, bursts.term))
    fragment = np.zeros(len(bursts), dtype=bool)
    for part, whole in zip(shared.row[close], shared.col[close], strict=True):
        if phrases[part] in phrases[whole]:
            fragment[part] |= phrases[part] != phrases[whole] or standing[whole] > standing[part]
    return fragment
