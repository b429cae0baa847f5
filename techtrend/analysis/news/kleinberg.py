"""Kleinberg's two-state automaton for batches, solved exactly for all terms at once."""

from typing import NamedTuple

import numpy as np

from techtrend.analysis.news.timeline import Cells
from techtrend.analysis.news.tokens import Floats, Ints, run_starts

_HIGHEST_SHARE = 0.9999


class Spans(NamedTuple):
    """Bursts, each as its first and last cell."""

    first: Ints
    last: Ints
    weight: Floats


def kleinberg(cells: Cells, periods: int, ratio: float, gamma: float) -> Spans:
    """The stretches that the cheapest path spends in the high state, whose share is `ratio` times the usual one.

    Viterbi needs only the high state's lead in cost. The lead is at most 0 after a step, since moving down is free, and
    at least minus the price of moving up. A run of empty periods lowers it in one step, so the work is one step a cell.
    """
    price = gamma * np.log(periods)
    starts = run_starts(cells.term)
    sizes = np.diff(starts, append=len(cells.term))
    usual = np.minimum(cells.share[starts], _HIGHEST_SHARE)
    raised = np.minimum(ratio * usual, _HIGHEST_SHARE)
    per_hit, per_miss = (np.repeat(np.log(odds), sizes) for odds in (raised / usual, (1 - raised) / (1 - usual)))
    gain = cells.count * per_hit + np.maximum(cells.through - cells.before - cells.count, 0) * per_miss
    gap = (cells.before - np.roll(cells.through, 1)) * per_miss

    lead, continued = np.empty(len(gain)), np.zeros(len(gain), dtype=bool)
    order = np.argsort(-sizes, kind="stable")
    cell = starts[order]
    lead[cell] = current = gain[cell] - price
    for longer in np.searchsorted(-sizes[order], -np.arange(1, sizes.max(initial=0))):
        cell = cell[:longer] + 1
        carried = np.minimum(current[:longer], 0) + gap[cell]
        continued[cell] = carried > -price
        lead[cell] = current = np.maximum(carried, -price) + gain[cell]

    # Traced back, a burst runs from where the path last paid to move up, to the last cell where it leads.
    leading, entries = np.flatnonzero(lead > 0), np.flatnonzero(~continued)
    entry = entries[np.searchsorted(entries, leading, side="right") - 1]
    groups = run_starts(entry)
    first, last = entry[groups], np.maximum.reduceat(leading, groups)
    return Spans(first, last, price + np.add.reduceat(lead[leading], groups))


def kleinberg_levels(cells: Cells, periods: int, ratios: tuple[float, ...], gamma: float) -> Spans:
    """A low ratio finds slow swells, and a high one finds a sudden story within days. Overlapping bursts become one,
    with the weight of the ratio that explains it best."""
    levels = [kleinberg(cells, periods, ratio, gamma) for ratio in ratios]
    first, last, weight = map(np.concatenate, zip(*levels, strict=True))
    level = np.repeat(np.arange(len(ratios)), [len(spans.first) for spans in levels])
    order = np.argsort(first, kind="stable")
    first, reach = first[order], np.maximum.accumulate(last[order])
    new = first > np.append(-1, reach)[:-1]
    weights = np.zeros((new.sum(), len(ratios)))
    np.add.at(weights, (np.cumsum(new) - 1, level[order]), weight[order])
    return Spans(first[new], reach[np.roll(new, -1)], weights.max(axis=1))
