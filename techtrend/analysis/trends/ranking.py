"""Each trend's size, growth, status and rank."""

import numpy as np
import pandas as pd

from techtrend.analysis.trends.growth import WINDOW_YEARS, count_by_quarter, expected_growth, share_ratio
from techtrend.analysis.trends.space import Labels

FEWEST_TO_CALL = 10
"""A trend with fewer documents in a window moves by luck."""
TOO_LITTLE = "too little evidence"
_SHORTEST_SPAN_DAYS = 365
_STEADY = 0.25


def data_end(dates: pd.Series) -> pd.Timestamp:
    """The last publication, passing over a few strays that come long after all the others."""
    days = dates.sort_values().to_numpy()
    in_year_before = np.arange(1, len(days) + 1) - np.searchsorted(days, days - np.timedelta64(365, "D"))
    return pd.Timestamp(days[in_year_before >= min(FEWEST_TO_CALL, in_year_before.max() / 10)][-1])


def window_start(end: pd.Timestamp, windows: int = 1) -> pd.Timestamp:
    return end - pd.DateOffset(years=WINDOW_YEARS * windows) + pd.Timedelta(days=1)


def measure_trends(members: pd.DataFrame, other_seeds: list[Labels]) -> pd.DataFrame:
    """One row for each label, from the documents' publication_date, label, stratum, recent and counted."""
    labels, strata, recent, counted = (members[name].to_numpy() for name in ("label", "stratum", "recent", "counted"))
    dates = members["publication_date"]
    end = data_end(dates)

    def growth_of(groups: Labels) -> pd.DataFrame:
        return expected_growth(*(count_by_quarter(groups, strata, dates, end, weights) for weights in (1, counted)))

    counts = count_by_quarter(labels, strata, dates, end)
    trends = growth_of(labels).assign(
        documents=np.bincount(labels),
        recent_documents=np.bincount(labels, recent).astype(int),
        past_growth=share_ratio(counts[:, :, :4].sum(axis=2), counts[:, :, 4:12].sum(axis=2)) - 1,
    )
    trends["share"] = trends["recent_documents"] / recent.sum()
    for column in ("growth", "growth_low", "growth_high"):
        trends[column] = np.minimum(trends[column], 1 / trends["share"] - 1)

    agreeing = []
    for other in other_seeds:
        # The other clustering's growth for this trend: that of the clusters which hold its documents.
        growth = np.log1p(growth_of(other)["growth"].to_numpy())
        weight = np.where(recent, 1, 0.1)
        theirs = np.bincount(labels, growth[other] * weight) / np.bincount(labels, weight)
        own = np.log1p(trends["growth"])
        agreeing.append((theirs * own >= 0.4 * own**2) | (np.abs(theirs - own) < 0.03))
    trends["seed_agreement"] = np.mean(agreeing, axis=0)

    agreed, few = (
        trends.pop("sure") & (trends["seed_agreement"] == 1),
        np.bincount(labels, recent & counted) < FEWEST_TO_CALL,
    )
    brief = (end - dates.min()).days < _SHORTEST_SPAN_DAYS
    verdicts = {
        "fading": ~np.array(brief) & agreed & (trends["growth"] < 0) & (counts.sum(axis=(1, 2)) >= FEWEST_TO_CALL),
        TOO_LITTLE: few | brief,
        "rising": agreed & (trends["growth"] > 0),
        "steady": (trends["growth_low"] > -_STEADY) & (trends["growth_high"] < _STEADY),
    }
    trends["status"] = np.select(list(verdicts.values()), list(verdicts), "unclear")
    return trends


def as_shown(trends: pd.DataFrame) -> pd.DataFrame:
    """The ranked trends in order. One with too little evidence is shown without its forecast."""
    ranked = trends.dropna(subset="rank").sort_values("rank")
    ranked.loc[ranked["status"] == TOO_LITTLE, ["growth", "growth_low", "growth_high"]] = None
    return ranked


def rank(trends: pd.DataFrame, by: str) -> pd.Series:
    """From 1. By growth, trends with too little evidence come after all the others."""
    if by == "size":
        order = np.argsort(-trends["documents"].to_numpy(), kind="stable")
    else:
        order = np.lexsort((-trends["documents"], -trends["growth"], trends["status"] == TOO_LITTLE))
    return pd.Series(np.arange(1, len(trends) + 1), trends.index[order], dtype="Int64")
