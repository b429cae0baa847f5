"""Grading the top five trends of a past date by what was published afterwards, beside naive ways to pick five."""

import numpy as np
import pandas as pd

from techtrend.analysis.learning.metrics import mean, score_rows
from techtrend.analysis.trends.clusters import choose_landmarks
from techtrend.analysis.trends.features import FEATURES, Known
from techtrend.analysis.trends.growth import WINDOW_YEARS
from techtrend.analysis.trends.ranking import FEWEST_TO_CALL, window_start
from techtrend.analysis.trends.space import Space, centres
from techtrend.core.interfaces import Vectors

OURS, RANDOM, LIKE_SIZE = "techtrend", "random", "random of like size"
_CALLS = 5
_HIT = 1.25
_NEAREST_IN_SIZE = 6
# A window counts as published once the data comes this near to its end.
_SLACK = pd.Timedelta(days=45)


def outcome_end(call_date: pd.Timestamp) -> pd.Timestamp:
    return call_date + pd.DateOffset(years=WINDOW_YEARS)


def can_be_graded(call_date: pd.Timestamp, data_end: pd.Timestamp) -> bool:
    return outcome_end(call_date) - _SLACK <= data_end


def grade_calls(
    trends: pd.DataFrame, members: pd.DataFrame, vectors: Vectors, later: Vectors, call_date: pd.Timestamp
) -> pd.DataFrame:
    """Each model's calls, from a run's trends and their members, their vectors, and the later documents' vectors.

    `hit` is 1 or 0. For the two random baselines it is the chance of a hit, which needs no draws.
    """
    labels = pd.Index(trends["trend_id"]).get_indexer(members["trend_id"])
    known = Known(members, vectors, labels, call_date)
    features = pd.DataFrame({name: feature(known) for name, feature in FEATURES.items()})
    before = np.bincount(labels[members["publication_date"] >= window_start(call_date)], minlength=len(trends))
    landmarks = choose_landmarks(members)
    space = Space.fit(vectors[landmarks])
    joined = (space.place(later) @ centres(space.points_of(vectors, landmarks), labels).T).argmax(axis=1)
    table = trends[["name", "rank"]].assign(
        documents_before=before,
        share_before=before / max(before.sum(), 1),
        share_after=np.bincount(joined, minlength=len(trends)) / len(later),
    )
    table = table[(before >= FEWEST_TO_CALL) & table["rank"].notna()].sort_values(["documents_before", "name"])
    table["hit"] = (table["share_after"] >= _HIT * table["share_before"] - 1e-12).astype(float)

    ours = table.sort_values("rank").head(_CALLS)
    log_size = np.log(table["documents_before"])
    like_size = [
        table["hit"][(log_size.drop(row) - log_size[row]).abs().nsmallest(_NEAREST_IN_SIZE).index].mean()
        for row in ours.index
    ]
    picks = {
        OURS: ours,
        LIKE_SIZE: pd.DataFrame({"hit": like_size}),
        RANDOM: pd.DataFrame({"hit": [table["hit"].mean()] * len(ours)}),
        **{name: table.loc[values.reindex(table.index).nlargest(_CALLS).index] for name, values in features.items()},
    }
    calls = pd.concat(rows.assign(model=model, rank=range(1, len(rows) + 1)) for model, rows in picks.items())
    return calls.assign(call_date=call_date).reset_index(drop=True)


def hit_rates(calls: pd.DataFrame, subject: str) -> pd.DataFrame:
    """Rows of `scores`. One date's calls stand or fall together, so the intervals resample whole years."""
    return pd.concat(
        score_rows("trends", subject, {str(model): {"hit_rate": mean(own["hit"])}}, own["call_date"].dt.year)
        for model, own in calls.groupby("model", sort=False)
    )


def named_calls(calls: pd.DataFrame) -> pd.DataFrame:
    """Rows of `trend_calls`: the calls that name a trend."""
    return calls[~calls["model"].isin([RANDOM, LIKE_SIZE])].astype({"hit": bool, "documents_before": int})
