"""Each trend's size and rank."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from techtrend.analysis.findings.periods import weights_of
from techtrend.analysis.forecast.known import EARLIER, RECENT, Groups, Known
from techtrend.analysis.trends.growth import WINDOW_YEARS, share_ratio
from techtrend.analysis.trends.space import Labels, one_hot
from techtrend.core.tables.findings import FORECAST

FEWEST_TO_CALL = 10
"""A trend with fewer documents in a window moves by luck."""
TOO_LITTLE = "too little evidence"


def data_end(dates: pd.Series) -> pd.Timestamp:
    """The last publication, passing over a few strays that come long after all the others."""
    days = dates.sort_values().to_numpy()
    in_year_before = np.arange(1, len(days) + 1) - np.searchsorted(days, days - np.timedelta64(365, "D"))
    return pd.Timestamp(days[in_year_before >= min(FEWEST_TO_CALL, in_year_before.max() / 10)][-1])


def window_start(end: pd.Timestamp, windows: int = 1) -> pd.Timestamp:
    return end - pd.DateOffset(years=WINDOW_YEARS * windows) + pd.Timedelta(days=1)


def measure_sizes(known: Known, labels: Labels) -> pd.DataFrame:
    """By label: documents, recent_documents, share and past_growth."""
    counts, recent = Groups(known, one_hot(labels)).counts, known.year < WINDOW_YEARS
    standing_for = weights_of(known.documents) * recent
    return pd.DataFrame(
        {
            "documents": np.bincount(labels),
            "recent_documents": np.bincount(labels, recent).astype(int),
            "share": np.bincount(labels, standing_for) / standing_for.sum(),
            "past_growth": share_ratio(counts[:, :, 0], counts[:, :, 1:WINDOW_YEARS].sum(axis=2)) - 1,
        }
    )


def seed_agreement(known: Known, labels: Labels, other_seeds: list[Labels]) -> NDArray:
    """By label: the part of the other clusterings in which its documents' clusters changed as it did."""
    own, weight = Groups(known, one_hot(labels)).change(RECENT, EARLIER), np.where(known.year < WINDOW_YEARS, 1, 0.1)
    agreeing = []
    for other in other_seeds:
        change = Groups(known, one_hot(other)).change(RECENT, EARLIER)
        theirs = np.bincount(labels, change[other] * weight) / np.bincount(labels, weight)
        agreeing.append((theirs * own >= 0.4 * own**2) | (np.abs(theirs - own) < 0.1))
    return np.mean(agreeing, axis=0)


def as_shown(trends: pd.DataFrame) -> pd.DataFrame:
    """The ranked rows of `trends`, in order. One with too few documents is shown without its forecast."""
    ranked = trends.dropna(subset="rank").sort_values("rank")
    thin = (ranked["status"] == TOO_LITTLE) | (ranked["recent_families"] < FEWEST_TO_CALL)
    ranked.loc[thin, [column.name for column in FORECAST]] = None
    return ranked


def rank(trends: pd.DataFrame, by: str) -> pd.Series:
    """From 1. By "growth", in order of the chance of a new high, and last those too small for it to mean much."""
    if by == "size":
        order = np.argsort(-trends["documents"].to_numpy(), kind="stable")
    else:
        thin = trends[["compared", "recent_documents"]].min(axis=1) < FEWEST_TO_CALL
        order = np.lexsort((-trends["documents"], -trends["p_new_high"], thin))
    return pd.Series(np.arange(1, len(trends) + 1), trends.index[order], dtype="Int64")
