"""Looking up one subject. A topic is narrower than a field: "solid-state batteries" is not every battery."""

import numpy as np
import pandas as pd

from techtrend.analysis.news.wordlists import FUNCTION_WORDS
from techtrend.analysis.phrases.matching import holds
from techtrend.core.interfaces import Encoder

_WITH_ACRONYM, _WITH_EVERY_WORD, _BY_MEANING_ALONE = 0.25, 0.4, 0.62
_DEFINING_SHARE = 0.1
_MOST_EMBEDDED, _MOST_RANKED = 600, 150
_SHOWN_YEARS = 10


def on_topic(texts: pd.Series, topic: str, encoder: Encoder) -> pd.Series:
    """The closeness of each text that is on the topic, the closest first. `texts` are oldest first.

    A text is on it if it holds the very phrase, or holds its rarest word or its initials and is close in meaning. Of a
    common phrase only the newest uses are given a closeness, and come first.
    """
    words = [word for word in topic.lower().replace("-", " ").split() if word not in FUNCTION_WORDS] or [topic]
    # Plain substrings first: they are several times faster to look for, and leave few texts.
    lowered = texts.astype("str").str.lower()
    stems = {word: lowered.str.contains(word[: max(3, len(word) - 3)], regex=False, na=False) for word in words}
    rarest = min(words, key=lambda word: stems[word].sum())
    initials = "".join(word[0] for word in words).upper() if len(words) > 2 else ""
    shortened = texts.str.contains(rf"\b{initials}s?\b", na=False) if initials.isalpha() else texts.isna() & False

    near = texts[stems[rarest] | shortened]
    exact = holds(near, [topic])
    # The encoder knows no new abbreviation, but texts that give it beside the phrase show what it stands for here.
    defining = (exact & shortened[near.index]).sum()
    if defining > 1 or defining > _DEFINING_SHARE * exact.sum():
        exact |= shortened[near.index]
    held = sum(holds(near, [word]).astype(int) for word in words)
    line = pd.Series(np.where(held == len(words), _WITH_EVERY_WORD, _BY_MEANING_ALONE), near.index)
    line = line.mask(shortened[near.index], _WITH_ACRONYM)[~exact & (holds(near, [rarest]) | shortened[near.index])]
    # Spread over time, so that where there are too many to embed no period is favoured.
    likeliest = line.sample(frac=1, random_state=0).sort_values(kind="stable").head(_MOST_EMBEDDED)

    embedded = near[[*likeliest.index, *near.index[exact][-_MOST_RANKED:]]]
    vectors = encoder([topic, *embedded.str.slice(0, 400)])
    closeness = pd.Series(vectors[1:] @ vectors[0], embedded.index).reindex(near.index)
    return closeness[exact | (closeness >= line.reindex(near.index))].sort_values(ascending=False, kind="stable")


def yearly_share(dates: pd.Series, matches: pd.Index) -> pd.DataFrame:
    """Per calendar year, of the last ten that have any text: the matches, all texts, and the share."""
    totals = dates.dt.year.value_counts().sort_index().tail(_SHOWN_YEARS)
    found = dates[matches].dt.year.value_counts().reindex(totals.index, fill_value=0)
    return pd.DataFrame({"matches": found, "total": totals, "share": found / totals}).rename_axis("year").reset_index()
