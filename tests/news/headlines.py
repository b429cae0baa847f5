"""Synthetic headlines: a steady background, and stories planted in it."""

import numpy as np
import pandas as pd

from techtrend.analysis.news.bursts import collect_bursts
from techtrend.analysis.news.corpus import Corpus
from techtrend.analysis.news.mentions import find_mentions
from techtrend.core.companies import shipped_companies
from techtrend.core.settings.news import NewsSettings

START = pd.Timestamp("2021-01-04")
SYLLABLES = [consonant + vowel for consonant in "bdfklmprtv" for vowel in "aeiou"]
WORDS = np.array([f"{first}{second}x" for first in SYLLABLES for second in SYLLABLES])


def day(number):
    return START + pd.Timedelta(days=number)


def stories(template="{}", *, days=range(400), per_day=20, words=WORDS, source=None, seed=0):
    """Each {} becomes five random words."""
    random = np.random.default_rng([seed, len(template), days[0]])
    dates = START + pd.to_timedelta(np.repeat(days, per_day), unit="D")
    titles = [template.format(" ".join(row)) for row in random.choice(words, (len(dates), 5))]
    return pd.DataFrame({"published_at": dates, "title": titles, "source": source})


def together(*frames):
    return pd.concat(frames, ignore_index=True).sort_values(["published_at", "title"], ignore_index=True)


def bursts_in(*frames, **settings):
    settings = NewsSettings(**settings)
    corpus = Corpus.of(together(*frames), settings)
    mentions = find_mentions(corpus.tokens, corpus.terms.headline, shipped_companies())
    return collect_bursts(corpus, mentions, shipped_companies(), None, settings).table
