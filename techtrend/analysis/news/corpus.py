"""The stories, made ready for the detectors."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from techtrend.analysis.news.detection import lay_timeline
from techtrend.analysis.news.terms import Terms, count_terms
from techtrend.analysis.news.timeline import Timeline
from techtrend.analysis.news.tokens import Ints, Tokens, tokenize
from techtrend.core.settings.news import NewsSettings

_SMALLEST_FEED = 10
_MOST_FEEDS = 2000
_SITE = r"^[a-zA-Z]+://(?:[^/?#]*\.)?(?P<site>[^/?#.]{4,}\.[^/?#]+)"


@dataclass(frozen=True)
class Corpus:
    stories: pd.DataFrame
    """Oldest first."""
    day: Ints
    tokens: Tokens
    terms: Terms
    timeline: Timeline

    @classmethod
    def of(cls, stories: pd.DataFrame, settings: NewsSettings) -> Corpus | None:
        """Takes rows of the `news` view. None if no story counts."""
        if stories.empty:
            return None
        if not stories.published_at.is_monotonic_increasing:
            stories = stories.sort_values(["published_at", "title"])
        stories = stories.reindex(columns=["published_at", "title", "url", "source"]).reset_index(drop=True)
        day = day_numbers(stories.published_at)
        tokens = tokenize(stories.title)
        terms = count_terms(tokens, day)
        if not terms.counted.any():
            return None
        return cls(stories, day, tokens, terms, lay_timeline(day, _feeds(stories, day), terms.counted, settings))


def day_numbers(dates: pd.Series) -> Ints:
    return dates.to_numpy().astype("datetime64[D]").astype(np.int64)


def to_dates(day: Ints) -> np.ndarray:
    return np.asarray(day).astype("datetime64[D]").astype("datetime64[s]")


def _feeds(stories: pd.DataFrame, day: Ints) -> Ints:
    """A number per story. Feeds too small for a baseline of their own share one.

    A story with no source is taken to come from its site's feed if that site makes up 5% of the news while it
    lasts. The many sites that an aggregator links to do not.
    """
    unsourced = stories.source.isna()
    urls = pa.array(stories.url.astype("str").where(unsourced), pa.large_string())
    site, _ = pd.factorize(pc.struct_field(pc.extract_regex(urls, _SITE), "site").to_pandas())
    # The middle half of its stories, since an aggregator may have linked to the site now and then long before.
    middle = pd.Series(day).groupby(site).quantile([0.25, 0.75]).unstack()
    meanwhile = np.searchsorted(day, middle[0.75], side="right") - np.searchsorted(day, middle[0.25])
    halves = np.bincount(site + 1)[middle.index + 1] / 2
    site[~np.isin(site, middle.index[halves >= meanwhile / 20])] = -1

    source, sources = pd.factorize(stories.source)
    feed = np.where(unsourced, len(sources) + 1 + site, source)
    sizes = np.bincount(feed)
    feed[(sizes < max(_SMALLEST_FEED, int(np.sort(sizes)[-_MOST_FEEDS:][0])))[feed]] = len(sources)
    return pd.factorize(feed)[0]
