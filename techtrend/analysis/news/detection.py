"""From the stories that hold each term to that term's bursts."""

import numpy as np
import pandas as pd

from techtrend.analysis.news.kleinberg import Spans, kleinberg_levels
from techtrend.analysis.news.macd import macd
from techtrend.analysis.news.terms import FEWEST_STORIES, Occurrences
from techtrend.analysis.news.timeline import Cells, Timeline, count_cells, period_for
from techtrend.analysis.news.tokens import Floats, Ints, Mask
from techtrend.core.settings.news import NewsSettings

# Kleinberg's automaton adds up evidence over periods, however thin. MACD smooths shares, which must be steady.
_STORIES_PER_PERIOD = {"kleinberg": 10, "macd": 300}


def lay_timeline(day: Ints, feed: Ints, counted: Mask, settings: NewsSettings) -> Timeline:
    days = settings.period_days or period_for(day[counted], _STORIES_PER_PERIOD[settings.method])
    return Timeline.of(day, feed, counted, days)


def detect_bursts(occurrences: Occurrences, timeline: Timeline, settings: NewsSettings) -> pd.DataFrame:
    """One row per burst. `first_row` and `stop_row` are its slice of the occurrences."""
    rows = np.arange(len(occurrences.term))
    cells = count_cells(occurrences, timeline)
    trials = len(cells.term)
    spans = _spans(cells, timeline, settings, trials)
    if timeline.by_feed.shape[0] > 1:
        # Baselines by feed cost more, so they are worked out only for the terms that seem to burst.
        rows = np.flatnonzero(np.isin(occurrences.term, cells.term[spans.first]))
        _, renumbered = np.unique(occurrences.term[rows], return_inverse=True)
        suspects = Occurrences(renumbered, occurrences.story[rows], occurrences.position[rows])
        cells = count_cells(suspects, timeline, by_feed=True)
        spans = _spans(cells, timeline, settings, trials)
    first, last, weight = spans
    first_row = rows[cells.first_row[first]]
    stop_row = rows[cells.first_row[last]] + cells.count[last]
    bursts = pd.DataFrame(
        {
            "term_id": occurrences.term[first_row],
            "first_row": first_row,
            "stop_row": stop_row,
            "weight": weight,
            "stories": stop_row - first_row,
            "expected_stories": (cells.through[last] - cells.before[first]) * cells.share[first],
        }
    )
    return bursts[bursts.stories >= FEWEST_STORIES].reset_index(drop=True)


def _spans(cells: Cells, timeline: Timeline, settings: NewsSettings, trials: int) -> Spans:
    periods = len(timeline.first_day)
    if settings.method == "macd":
        spans, evidence = macd(cells, periods)
    else:
        spans = kleinberg_levels(cells, periods, settings.ratios, settings.gamma)
        evidence, trials = spans.weight, trials * len(settings.ratios)
    real = _beyond_chance(evidence, trials, settings.chance_share)
    return Spans(spans.first[real], spans.last[real], spans.weight[real])


def _beyond_chance(evidence: Floats, trials: int, chance_share: float) -> Mask:
    """Benjamini and Hochberg's rule. A burst can start at any of `trials` places, and from each, chance reaches a
    log-likelihood ratio of w with a probability of at most exp(-w)."""
    if chance_share >= 1:
        return np.ones(len(evidence), dtype=bool)
    strongest = np.sort(evidence)[::-1]
    tolerable = trials * np.exp(-strongest) <= chance_share * np.arange(1, len(evidence) + 1)
    return evidence >= strongest[tolerable].min(initial=np.inf)
