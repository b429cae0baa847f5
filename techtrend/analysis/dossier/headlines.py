"""The headlines on a subject. An archive is too large to embed, so only those that share a telling word are."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from techtrend.analysis.dossier.matching import initials_of, spelled_out, words_of
from techtrend.analysis.phrases.matching import holds
from techtrend.analysis.trends.attention import news_growth
from techtrend.core.interfaces import Embed, Encoder

_WITH_INITIALS, _WITH_EVERY_WORD, _BY_MEANING_ALONE = 0.25, 0.4, 0.62
_MOST_RANKED, _MOST_DOUBTFUL = 150, 250
_QUARTER_DAYS = 91


def headlines_on(titles: pd.Series, subject: str, encoder: Encoder) -> pd.Series:
    """The closeness of each headline that is on the subject, the closest first. `titles` are oldest first.

    One is on it if it holds the very phrase, or holds its rarest word or its initials and is close in meaning. Of a
    common phrase all uses count, but only the newest are given a closeness, and come first. Where a common word
    leaves many in doubt, rough vectors judge all but those nearest to the line.
    """
    words = words_of(subject)
    rarest = min((holds(titles, [word]) for word in words), key=pd.Series.sum)
    shortened = initials_of(subject, titles)
    near = titles[rarest | shortened]
    exact = holds(near, [subject])
    if spelled_out(exact, shortened[near.index]):
        exact |= shortened[near.index]
    every_word = np.logical_and.reduce([holds(near, [word]) for word in words])
    line = pd.Series(np.where(every_word, _WITH_EVERY_WORD, _BY_MEANING_ALONE), near.index)
    line = line.mask(shortened[near.index], _WITH_INITIALS)

    closeness, doubtful = pd.Series(np.nan, near.index), near.index[~exact]
    if len(doubtful) > _MOST_DOUBTFUL:
        closeness[doubtful] = _closeness(near[doubtful], subject, encoder.rough)
        doubtful = (closeness - line)[doubtful].abs().nsmallest(_MOST_DOUBTFUL).index
    embedded = [*doubtful, *near.index[exact][-_MOST_RANKED:]]
    closeness[embedded] = _closeness(near[embedded], subject, encoder)
    return closeness[exact | (closeness >= line)].sort_values(ascending=False, kind="stable")


def _closeness(titles: pd.Series, subject: str, embed: Embed) -> NDArray[np.float32]:
    vectors = embed([subject, *titles.str.slice(0, 400)])
    return vectors[1:] @ vectors[0]


def last_year(all_dates: pd.Series, own_dates: pd.Series) -> tuple[int, float]:
    """A subject's headlines in the last year of the news, and the growth of their share on the year before, or NaN."""
    last = all_dates.max().normalize()
    own, totals = (
        np.bincount((last - dates.dt.normalize()).dt.days // _QUARTER_DAYS, minlength=8)
        for dates in (own_dates, all_dates)
    )
    return int(own[:4].sum()), news_growth(own, totals)[0]
