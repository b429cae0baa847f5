"""How much each of some documents uses each term that their cluster might be named by."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from techtrend.analysis.phrases.spans import Spans
from techtrend.analysis.phrases.vocabulary import GENERIC_WORDS
from techtrend.analysis.trends.corpus import PhraseUses

_LOSS_PER_RANK = 0.15


def term_uses(phrases: Sequence[list[str]], titles: Sequence[str]) -> tuple[list[str], csr_array]:
    """The terms, and documents by terms: 1 for a term in the title or the first phrase, and less in a later one.

    The terms are the phrases, and the last two words of longer ones.
    """
    uses = PhraseUses.of(phrases)
    by_use = uses.distinct[np.argsort(-np.bincount(uses.phrase, minlength=len(uses.distinct)), kind="stable")].tolist()
    longer = (words for phrase in by_use if len(words := phrase.rsplit(" ", 2)) == 3)
    written = [*by_use, *(f"{one} {two}" for _, one, two in longer if not {one, two} <= GENERIC_WORDS)]
    keys = pd.Series(Spans.of(written).whole()).drop_duplicates()
    within = Spans.of(uses.distinct).holding(keys.to_numpy())[uses.phrase].tocoo()
    in_title = Spans.of(titles).holding(keys.to_numpy()).tocoo()

    # The title comes first and the phrases in their order, so a document's first use of a term is its best.
    rows, terms = np.r_[in_title.row, uses.row[within.row]], np.r_[in_title.col, within.col]
    weights = np.r_[in_title.data, 1 / (1 + _LOSS_PER_RANK * uses.rank[within.row])]
    first = ~pd.Series(rows.astype(np.int64) * len(keys) + terms).duplicated().to_numpy()
    matrix = csr_array((weights[first], (rows[first], terms[first])), shape=(len(phrases), len(keys)))
    return [written[place] for place in keys.index.tolist()], matrix
