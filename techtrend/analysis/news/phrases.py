"""Whole phrases rather than their fragments."""

from itertools import combinations

import numpy as np
import pandas as pd
from scipy import sparse

from techtrend.analysis.news.corpus import Corpus, day_numbers
from techtrend.analysis.news.terms import LONGEST_PHRASE
from techtrend.analysis.news.tokens import Ints, Mask, phrase_of, ranges

_USUAL_NEIGHBOUR = 0.6
_USES_READ = 100
_PAIRS_AT_A_TIME = 10_000


def name_bursts(corpus: Corpus, bursts: pd.DataFrame) -> pd.Series:
    """Each term as its burst's stories write it, with any word that they mostly put next to it: "737 Max" for "Max"."""
    tokens, terms = corpus.tokens, corpus.terms
    sizes = bursts.stories.to_numpy()
    read = np.minimum(sizes, _USES_READ)
    burst = np.repeat(np.arange(len(bursts)), read)
    evenly = ranges(np.zeros_like(read), read) * sizes[burst] // read[burst]
    start = terms.occurrences.position[bursts.first_row.to_numpy()[burst] + evenly]
    lengths, enough = terms.lengths[bursts.term_id], _USUAL_NEIGHBOUR * read
    for leftward in (True, False) * (LONGEST_PHRASE - 1):
        neighbour = start - 1 if leftward else start + lengths[burst]
        pair, _ = pd.factorize(burst * len(tokens.words) + tokens.word[neighbour])
        usual = (np.bincount(pair)[pair] >= enough[burst]) & terms.joinable[neighbour]
        grows = (np.bincount(burst, usual, minlength=len(bursts)) > 0) & (lengths < LONGEST_PHRASE)
        kept = usual | ~grows[burst]
        burst, start, lengths = burst[kept], (start - leftward * grows[burst])[kept], lengths + grows
    return pd.Series(tokens.texts(burst, start, lengths), dtype="str")


def fragments(bursts: pd.DataFrame, stories: sparse.csr_array) -> Mask:
    """Term bursts half of whose rise is that of a longer phrase ("Kong" in "Hong Kong"), or of a namesake.

    Of two namesakes the company's burst stays, else the heavier.
    """
    words = pd.Series([tuple(phrase_of(term).split()) for term in bursts.term], dtype=object)
    part, whole = _contained(bursts, words)
    sizes, lengths = bursts.stories.to_numpy(), words.map(len).to_numpy()
    needed = (sizes - bursts.expected_stories.to_numpy()) / 2
    priority = bursts.weight.mask(bursts.company.notna(), np.inf).rank(method="first").to_numpy()
    better = (lengths[whole] > lengths[part]) | (priority[whole] > priority[part])
    possible = better & (sizes[whole] >= needed[part])
    part, whole = part[possible], whole[possible]
    shared = np.empty(len(part))
    for start in range(0, len(part), _PAIRS_AT_A_TIME):
        pairs = slice(start, start + _PAIRS_AT_A_TIME)
        shared[pairs] = (stories[part[pairs]] * stories[whole[pairs]]).sum(axis=1)
    return bursts.index.isin(part[shared >= needed[part]])


def _contained(bursts: pd.DataFrame, words: pd.Series) -> tuple[Ints, Ints]:
    """The pairs of bursts at the same time in which the first is a term's, and its words stand in the second's."""
    number = {phrase: place for place, phrase in enumerate(words)}
    inner = (
        (whole, number[phrase[start:stop]])
        for whole, phrase in enumerate(words)
        for start, stop in combinations(range(len(phrase) + 1), 2)
        if phrase[start:stop] in number
    )
    whole, wanted = np.fromiter(inner, dtype=np.dtype((np.int64, 2))).T
    # One axis for phrase and then day, so that a search finds a phrase's bursts within some dates.
    start, end = day_numbers(bursts.start_date), day_numbers(bursts.end_date)
    own = np.array([number[phrase] for phrase in words], dtype=np.int64) << 32
    parts = np.flatnonzero(bursts.company.isna())
    parts = parts[np.argsort((own + start)[parts], kind="stable")]
    first = np.searchsorted(np.maximum.accumulate((own + end)[parts]), (wanted << 32) + start[whole])
    stop = np.searchsorted((own + start)[parts], (wanted << 32) + end[whole], side="right")
    return parts[ranges(first, stop)], whole.repeat(stop - first)
