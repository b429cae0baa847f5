"""The headlines on a subject. An archive is too large to embed, so only those that share a telling word are."""

import numpy as np
import pandas as pd

from techtrend.analysis.dossier.matching import initials_of, spelled_out, words_of
from techtrend.analysis.phrases.matching import holds
from techtrend.analysis.trends.attention import news_growth
from techtrend.core.interfaces import Encoder

_WITH_INITIALS, _WITH_EVERY_WORD, _BY_MEANING_ALONE = 0.25, 0.4, 0.62
_MOST_RANKED = 150
_QUARTER_DAYS = 91


def headlines_on(titles: pd.Series, subject: str, encoder: Encoder) -> pd.Series:
    """The closeness of each headline that is on the subject, the closest first. `titles` are oldest first.

    One is on it if it holds the very phrase, or holds its rarest word or its initials and is close in meaning. Of a
    common phrase all uses count, but only the newest are given a closeness, and come first.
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

    embedded = near[[*near.index[~exact], *near.index[exact][-_MOST_RANKED:]]]
    vectors = encoder([subject, *embedded.str.slice(0, 400)])
    closeness = pd.Series(vectors[1:] @ vectors[0], embedded.index).reindex(near.index)
    return closeness[exact | (closeness >= line)].sort_values(ascending=False, kind="stable")


def last_year(all_dates: pd.Series, own_dates: pd.Series) -> tuple[int, float]:
    """A subject's headlines in the last year of the news, and the growth of their share on the year before, or NaN."""
    last = all_dates.max().normalize()
    own, totals = (
        np.bincount((last - dates.dt.normalize()).dt.days // _QUARTER_DAYS, minlength=8)
        for dates in (own_dates, all_dates)
    )
    return int(own[:4].sum()), news_growth(own, totals)[0]
