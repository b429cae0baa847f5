"""Strata of like coverage: documents that were gathered the same way from first to last."""

import re
from collections import Counter, defaultdict

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from techtrend.analysis.trends.space import Labels

_JUNCTION_DOCUMENTS = 300
_LIKE_MIX = 0.5
# A company whose absence from this many expected documents cannot be chance was cut off, not idle.
_MISSING_DOCUMENTS = 25
# A load is companies' portfolios if its ten leading applicants hold this much of it.
_FEW_FILERS = 0.8
_PORTFOLIO_DOCUMENTS = 100
_DATES = re.compile(r"\d{4}-?\d\d-?\d\d")


def like_coverage(documents: pd.DataFrame, labels: Labels, loads: pd.DataFrame) -> tuple[Labels, NDArray[np.bool_]]:
    """Each document's stratum, and whether that came from a search by subject and not by company.

    `documents` is in order of publication, and `loads` is the `coverage` view by load_id.

    Loads are one stratum if they answer the same search, hold the same documents where their dates overlap, or follow
    one another with a like mix of companies and trends. A document in several strata counts in the largest.
    """
    days = documents["publication_date"].to_numpy().astype("datetime64[D]").astype(int)
    companies = pd.factorize(documents["company"])[0]
    rows_of: defaultdict[str | int, list[int]] = defaultdict(list)
    search = {load: _DATES.sub("", query) for load, query in loads["query"].dropna().items()}
    by_company = set(loads.index[loads["leading_share"] >= _FEW_FILERS])
    in_portfolio = np.zeros(len(documents))
    for row, own in enumerate(documents["load_ids"].tolist()):
        for load in own.tolist():
            rows_of[search.get(load, load)].append(row)
            in_portfolio[row] = in_portfolio[row] or load in by_company

    chains: list[NDArray] = []
    for rows in sorted(map(np.unique, rows_of.values()), key=lambda rows: (np.median(rows), len(rows))):
        likeness = [_likeness(chain, rows, days, labels, companies) for chain in chains]
        if max(likeness, default=0) >= _LIKE_MIX:
            best = int(np.argmax(likeness))
            chains[best] = np.union1d(chains[best], rows)
        else:
            chains.append(rows)

    strata = np.zeros(len(documents), dtype=np.intp)
    for stratum, rows in enumerate(sorted(chains, key=len)):
        strata[rows] = stratum
    from_search = (2 * np.bincount(strata, in_portfolio) < np.bincount(strata))[strata]
    return pd.factorize(_without_cut_companies(strata, companies))[0], from_search


def decided_by_search(members: pd.DataFrame) -> pd.Series:
    """The documents of a search by subject, in the trends of which that search supplies most.

    Someone chose the search for its subject, so beside whole portfolios it may describe that trend but not make it
    rise. Where little but searches is loaded, they are all there is to go by.
    """
    recent = members.loc[members["recent"], ["label", "stratum", "stratum_is_search"]]
    if (~recent["stratum_is_search"]).sum() < min(_PORTFOLIO_DOCUMENTS, 0.1 * len(recent)):
        return pd.Series(False, members.index)
    supplied = recent.groupby("label")["stratum"].value_counts(normalize=True)
    dominant = pd.MultiIndex.from_frame(members[["label", "stratum"]]).isin(supplied.index[supplied > 0.5])
    return members["stratum_is_search"] & dominant


def _likeness(earlier: NDArray, later: NDArray, days: NDArray, labels: Labels, companies: NDArray) -> float:
    start, end = max(days[earlier[0]], days[later[0]]), min(days[earlier[-1]], days[later[-1]])
    one, other = (rows[(days[rows] >= start) & (days[rows] <= end)] for rows in (earlier, later))
    same = len(np.intersect1d(one, other, assume_unique=True)) / max(len(one), len(other), 1)
    # An update may also hold a few known documents, as when an old application is granted. It is judged by the others.
    later = np.setdiff1d(later, earlier, assume_unique=True)
    if same >= _LIKE_MIX or not len(later) or np.median(days[later]) < np.quantile(days[earlier], 0.9):
        return same
    last, first = earlier[-_JUNCTION_DOCUMENTS:], later[:_JUNCTION_DOCUMENTS]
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
        large = (density >= 0.1) & (places["size"] >= _MISSING_DOCUMENTS) & (places.index >= 0)
        for company in places.index[large & (density * absent >= _MISSING_DOCUMENTS)]:
            result[rows[companies[rows] == company]] = result.max() + 1
    return result
