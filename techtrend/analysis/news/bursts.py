"""Bursts of terms and companies, each with its name, dates, state and stories."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy import sparse

from techtrend.analysis.news.corpus import Corpus, day_numbers, to_dates
from techtrend.analysis.news.detection import detect_bursts
from techtrend.analysis.news.phrases import fragments, name_bursts
from techtrend.analysis.news.terms import Occurrences
from techtrend.analysis.news.tokens import Floats, Ints, ranges
from techtrend.core.companies import Company
from techtrend.core.settings.news import NewsSettings

STATES = ("under way", "fading", "over")
LEAST_INTEREST = 1 / 16
"""Four half-lives: an older burst no longer gets its company selected."""
_STORIES_AT_A_TIME = 200_000


@dataclass(frozen=True)
class Bursts:
    table: pd.DataFrame
    """Heaviest first, indexed by `burst_id`. Its `score` is the part of the weight that counts in rankings."""
    evidence: pd.DataFrame
    """One row per `burst_id` and `story`, the most typical first, with the story's part of the `score`."""
    stories: sparse.csr_array
    """Bursts by stories, in the table's order."""


def story_interest(corpus: Corpus, since: date | None, settings: NewsSettings) -> Floats:
    """How much each story counts in rankings."""
    if since:
        return (corpus.day >= day_numbers(pd.Series([since]))[0]).astype(float)
    return 0.5 ** ((corpus.day[-1] - corpus.day) / settings.half_life_days)


def collect_bursts(
    corpus: Corpus, mentions: Occurrences, companies: Sequence[Company], since: date | None, settings: NewsSettings
) -> Bursts:
    # A missed company drops out of every later step, while a false one only ranks low, so companies get more leeway.
    lenient = settings.model_copy(update={"chance_share": 5 * settings.chance_share})
    of_companies, company_stories = _described(corpus, mentions, lenient)
    of_companies["company"] = of_companies["term"] = [companies[number].name for number in of_companies.term_id]
    of_terms, term_stories = _described(corpus, corpus.terms.occurrences, settings)
    of_terms["term"] = name_bursts(corpus, of_terms)
    table = pd.concat([of_companies, of_terms], ignore_index=True).astype({"term": "str", "company": "str"})
    stories = sparse.vstack([company_stories, term_stories], format="csr")

    interest = story_interest(corpus, since, settings)
    table["interest"] = stories @ interest / table.stories
    table["score"] = table.weight * table.interest
    table = table[~fragments(table, stories) & ((table.interest > 0) | (since is None))]
    table = table.sort_values(["weight", "term", "start_date"], ascending=[False, True, True])
    stories = stories[table.index.to_numpy()]
    table = table.set_axis(pd.RangeIndex(1, len(table) + 1, name="burst_id")).assign(method=settings.method)

    burst, story = stories.nonzero()
    evidence = pd.DataFrame(
        {
            "burst_id": burst + 1,
            "story": story,
            "score": (table.weight / table.stories).to_numpy()[burst] * interest[story],
            "typicality": (_typicality(corpus, burst, story) + 1e-6) * interest[story].clip(min=1e-3),
        }
    )
    return Bursts(table, evidence.sort_values(["burst_id", "typicality"], ascending=[True, False]), stories)


def _described(
    corpus: Corpus, occurrences: Occurrences, settings: NewsSettings
) -> tuple[pd.DataFrame, sparse.csr_array]:
    bursts, timeline = detect_bursts(occurrences, corpus.timeline, settings), corpus.timeline
    story = occurrences.story[ranges(bursts.first_row.to_numpy(), bursts.stop_row.to_numpy())]
    burst = np.repeat(np.arange(len(bursts)), bursts.stories)
    stories = sparse.csr_array((np.ones(len(story)), (burst, story)), shape=(len(bursts), len(corpus.day)))
    start, end = (corpus.day[occurrences.story[rows]] for rows in (bursts.first_row, bursts.stop_row - 1))
    busiest = sparse.csr_array(
        (np.ones(len(story)), (burst, timeline.period[story])), shape=(len(bursts), len(timeline.first_day))
    ).argmax(axis=1)
    peak = np.maximum(timeline.first_day[busiest], start)
    dates = {"start_date": to_dates(start), "end_date": to_dates(end), "peak_date": to_dates(peak)}
    return bursts.assign(**dates, state=_states(corpus, bursts, burst, story, start, end)), stories


def _states(corpus: Corpus, bursts: pd.DataFrame, burst: Ints, story: Ints, start: Ints, end: Ints) -> np.ndarray:
    """Judged by the latest news: as many days as a quarter of the burst's length, but from a week to two months.

    A burst is over if it does not reach into those days, and fading if its share in them is under half its average.
    """
    window = np.maximum(np.clip((end - start) // 4, 7, 60), corpus.timeline.days)
    latest = corpus.day[-1] - window + 1
    recent = np.bincount(burst, corpus.day[story] >= latest[burst], minlength=len(bursts))
    days = corpus.day[corpus.terms.counted]
    recent_share = recent / (len(days) - np.searchsorted(days, np.maximum(latest, start))).clip(min=1)
    average_share = bursts.stories / (np.searchsorted(days, end, side="right") - np.searchsorted(days, start))
    return np.select([recent_share >= average_share / 2, recent > 0], STATES[:2], STATES[2])


def _typicality(corpus: Corpus, burst: Ints, story: Ints) -> Floats:
    """Per burst and story: how many distinctive terms the story shares with the burst's other stories (TF-IDF)."""
    occurrences = corpus.terms.occurrences
    rarity = np.log(len(corpus.day) / np.bincount(occurrences.term).clip(min=1))
    single = corpus.terms.lengths[occurrences.term] == 1
    term, holder = occurrences.term[single], occurrences.story[single]
    words = sparse.csr_array((rarity[term], (holder, term)), shape=(len(corpus.day), len(rarity)))
    typicality = np.empty(len(story))
    for start, stop in pairwise([*np.unique(np.searchsorted(burst, burst[::_STORIES_AT_A_TIME])), len(burst)]):
        used = words[story[start:stop]].tocoo()
        pair, _ = pd.factorize(burst[start:stop][used.row].astype(np.int64) * len(rarity) + used.col)
        shared = np.bincount(used.row, used.data * np.sqrt(np.bincount(pair)[pair] - 1), minlength=stop - start)
        typicality[start:stop] = shared / np.sqrt(np.bincount(used.row, minlength=stop - start).clip(min=4))
    return typicality
