"""Strata of like coverage: families that were gathered the same way from first to last."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from techtrend.analysis.patents.space import Labels

_JUNCTION_FAMILIES = 300
_LIKE_MIX = 0.5
# A company whose absence from this many expected families cannot be chance was cut off, not idle.
_MISSING_FAMILIES = 25
_DATES = re.compile(r"\d{4}-?\d\d-?\d\d")


def like_coverage(families: pd.DataFrame, labels: Labels, queries: Mapping[int, str]) -> Labels:
    """Each family's stratum. `families` is in order of publication, and `queries` has each load's search, if known.

    Loads are one stratum if they answer the same search, hold the same families where their dates overlap, or follow
    one another with a like mix of companies and trends. A family in several strata counts in the largest.
    """
    days = families["publication_date"].to_numpy().astype("datetime64[D]").astype(int)
    companies = pd.factorize(families["company"])[0]
    rows_of: defaultdict[str | int, list[int]] = defaultdict(list)
    search = {load: _DATES.sub("", query) for load, query in queries.items()}
    for row, loads in enumerate(families["load_ids"].tolist()):
        for load in loads.tolist():
            rows_of[search.get(load, load)].append(row)

    chains: list[NDArray] = []
    for rows in sorted(map(np.unique, rows_of.values()), key=lambda rows: (np.median(rows), len(rows))):
        likeness = [_likeness(chain, rows, days, labels, companies) for chain in chains]
        if max(likeness, default=0) >= _LIKE_MIX:
            best = int(np.argmax(likeness))
            chains[best] = np.union1d(chains[best], rows)
        else:
            chains.append(rows)

    strata = np.zeros(len(families), dtype=np.intp)
    for stratum, rows in enumerate(sorted(chains, key=len)):
        strata[rows] = stratum
    return pd.factorize(_without_cut_companies(strata, companies))[0]


def _likeness(earlier: NDArray, later: NDArray, days: NDArray, labels: Labels, companies: NDArray) -> float:
    start, end = max(days[earlier[0]], days[later[0]]), min(days[earlier[-1]], days[later[-1]])
    one, other = (rows[(days[rows] >= start) & (days[rows] <= end)] for rows in (earlier, later))
    if shared := len(np.intersect1d(one, other, assume_unique=True)):
        return shared / max(len(one), len(other))
    if np.median(days[later]) < np.quantile(days[earlier], 0.9):
        return 0.0
    last, first = earlier[-_JUNCTION_FAMILIES:], later[:_JUNCTION_FAMILIES]
    return min(_mix_cosine(kinds[last], kinds[first]) for kinds in (labels, companies))


def _mix_cosine(one: NDArray, other: NDArray) -> float:
    """The cosine of two distributions, estimated so that a small sample does not look narrow."""
    counts = [Counter(kinds[kinds >= 0].tolist()) for kinds in (one, other)]
    sizes = [max(count.total(), 1) for count in counts]
    together = sum(number * counts[1][kind] for kind, number in counts[0].items()) / (sizes[0] * sizes[1])
    narrowness = [
        sum(number * (number - 1) for number in count.values()) / max(size * (size - 1), 1)
        for count, size in zip(counts, sizes, strict=True)
    ]
    # Where even the narrower of the two should share next to nothing with a like sample, sharing nothing is no sign.
    if max(narrowness) * sizes[0] * sizes[1] < 5 or max(narrowness) < 0.02:
        return 1.0
    return together / np.sqrt(np.prod([own or max(narrowness) for own in narrowness]))


def _without_cut_companies(strata: Labels, companies: NDArray) -> Labels:
    """A large filer that starts or stops dead within a stratum gets its own: its export had other dates."""
    result = strata.copy()
    for stratum in np.unique(strata):
        rows = np.flatnonzero(strata == stratum)
        places = pd.Series(np.arange(len(rows))).groupby(companies[rows]).agg(["min", "max", "size"])
        span = places["max"] - places["min"] + 1
        density = places["size"] / span
        absent = np.maximum(places["min"], len(rows) - 1 - places["max"])
        large = (density >= 0.1) & (places["size"] >= _MISSING_FAMILIES) & (places.index >= 0)
        for company in places.index[large & (density * absent >= _MISSING_FAMILIES)]:
            result[rows[companies[rows] == company]] = result.max() + 1
    return result
