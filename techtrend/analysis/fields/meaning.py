"""How close texts are to a subject that is described in a sentence."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from techtrend.analysis.news.tokens import tokenize, words_of
from techtrend.analysis.news.wordlists import FUNCTION_WORDS
from techtrend.core.interfaces import Encoder, Vectors

# Cosines of the default encoder, chosen on thirteen fields that have CPC classes of their own (docs/fields.md).
_PLAINLY_INSIDE, _PLAINLY_OUTSIDE = 0.36, 0.2
_WEIGHT_OF_EXAMPLES = 0.75
# The sentence counts as this many examples, and no background as this many texts, so that a handful decide nothing.
_SENTENCE_AS_EXAMPLES, _PRIOR_BACKGROUND = 5, 30
_NEAR_WORD, _FEWEST_USES = 0.45, 4


def field_closeness(vectors: Vectors, subject: Vectors) -> NDArray[np.floating]:
    """Cosine to the sentence, moved toward the texts that plainly match it and away from those that plainly do not.

    A field's texts seldom use its name: a patent on cathodes may never say "energy storage".
    """
    direct = vectors @ subject
    weights = np.clip(direct - _PLAINLY_INSIDE, 0, None)
    if not weights.any():
        return direct
    own_weight = _SENTENCE_AS_EXAMPLES * weights[weights > 0].mean()
    examples = (weights @ vectors + own_weight * subject) / (weights.sum() + own_weight)
    outside = direct < _PLAINLY_OUTSIDE
    # In the export of a field's own search, the few distant texts are its fringe and no background, so they weigh less.
    background = max(outside.sum(), len(vectors) / 2) + _PRIOR_BACKGROUND
    direction = examples - outside.astype(np.float32) @ vectors / background
    learnt = vectors @ (direction / np.linalg.norm(direction)).astype(np.float32)
    return (1 - _WEIGHT_OF_EXAMPLES) * direct + _WEIGHT_OF_EXAMPLES * learnt


def worth_embedding(titles: pd.Series, phrases: Sequence[str], encoder: Encoder) -> NDArray[np.bool_]:
    """The headlines with a word that is near one of the phrases. Embedding a whole archive would take minutes."""
    if titles.empty:
        return np.zeros(0, dtype=bool)
    tokens = tokenize(titles)
    telling = tokens.words.str.contains(r"\pL.") & ~tokens.among(FUNCTION_WORDS)
    common = telling & (np.bincount(tokens.word, minlength=len(tokens.words)) >= _FEWEST_USES)
    closeness = np.zeros(len(tokens.words))
    closeness[common] = (encoder(tokens.words[common].tolist()) @ encoder(phrases).T).max(axis=1)
    own = tokens.among([word for phrase in phrases for word in words_of(phrase)])
    near = (closeness >= _NEAR_WORD) | (own & telling & ~common)
    return tokens.any_in_story(near[tokens.word])
