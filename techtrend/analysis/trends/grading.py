"""Grading the trends of a past date by what was published afterwards, beside naive ways to pick five of them."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from techtrend.analysis.forecast.features import BASELINES, FEATURES, feature_table
from techtrend.analysis.forecast.known import Groups, Known
from techtrend.analysis.forecast.outcomes import holding_phrases, nearest_centres, outcome_end, outcomes
from techtrend.analysis.learning.metrics import Measure, brier, coverage, mean, score_rows
from techtrend.analysis.trends.coverage import like_coverage
from techtrend.analysis.trends.ranking import FEWEST_TO_CALL
from techtrend.analysis.trends.space import Labels, one_hot
from techtrend.core.interfaces import Vectors

OURS, RANDOM, LIKE_SIZE = "techtrend", "random", "random of like size"
CALLS = 5
GRADERS = {"hit": "hit_rate", "phrase_hit": "phrase_hit_rate"}
"""Each grader's column, and its metric in `scores`."""
_NEAREST_IN_SIZE = 6
# Resampling two or three years gives intervals such as "40% to 40%" from ten calls.
_FEWEST_YEARS = 4
# A window counts as published once the data comes this near to its end.
_SLACK = pd.Timedelta(days=45)


def can_be_graded(call_date: pd.Timestamp, data_end: pd.Timestamp) -> bool:
    return outcome_end(call_date) - _SLACK <= data_end


def trend_outcomes(
    documents: pd.DataFrame,
    vectors: Vectors,
    labels: Labels,
    key_phrases: pd.Series,
    loads: pd.DataFrame,
    day: pd.Timestamp,
) -> pd.DataFrame:
    """By label: the `outcomes` of the documents nearest each trend, and `phrase_hit` for those that hold its phrases.

    `documents` are in order of publication, and those after `day` have the label -1. `loads` is `coverage` by load_id.
    """
    placed = nearest_centres(vectors, labels)
    documents = documents.assign(stratum=like_coverage(documents, placed, loads)[0])
    by_phrases = outcomes(holding_phrases(documents, key_phrases, day), documents, day)
    return outcomes(one_hot(placed, len(key_phrases)), documents, day).assign(phrase_hit=by_phrases["hit"])


def rival_scores(known: Known, labels: Labels, count: int) -> pd.DataFrame:
    """By label: a column for each naive ranking and each feature alone. The highest ranks first."""
    return feature_table(Groups(known, one_hot(labels, count)), BASELINES | FEATURES)


def callable_trends(graded: pd.DataFrame) -> pd.DataFrame:
    """Those that were ranked, with enough documents both as they were clustered and as the grader placed them.

    They are ranked again from 1.
    """
    enough = graded[["recent_documents", "documents_before"]].min(axis=1) >= FEWEST_TO_CALL
    kept = graded[enough & graded["rank"].notna()].sort_values("rank")
    return kept.assign(rank=range(1, len(kept) + 1))


def top_calls(graded: pd.DataFrame, rivals: pd.DataFrame) -> pd.DataFrame:
    """Each model's calls among one date's `callable_trends`. `rivals` has their scores, under the same index.

    `hit` and `phrase_hit` are 1 or 0. For the two random baselines they are the chance of a hit, which needs no draws.
    """
    table = graded.astype(dict.fromkeys(GRADERS, float))
    ours, hits, log_size = table.head(CALLS), table[list(GRADERS)], np.log(table["documents_before"])
    alike = [(log_size.drop(row) - log_size[row]).abs().nsmallest(_NEAREST_IN_SIZE).index for row in ours.index]
    picks = {
        OURS: ours,
        LIKE_SIZE: pd.DataFrame([hits.loc[rows].mean() for rows in alike]),
        RANDOM: pd.DataFrame([hits.mean()] * len(ours)),
        **{name: table.loc[scores[table.index].nlargest(CALLS).index] for name, scores in rivals.items()},
    }
    calls = pd.concat(rows.assign(model=model, rank=range(1, len(rows) + 1)) for model, rows in picks.items())
    return calls.assign(call_date=table["call_date"].iloc[0]).reset_index(drop=True)


def hit_rates(calls: pd.DataFrame, subject: str) -> pd.DataFrame:
    """Rows of `scores`. One date's calls stand or fall together, so the intervals resample whole years."""
    return pd.concat(
        score_rows(
            "trends",
            subject,
            {str(model): {metric: mean(own[column]) for column, metric in GRADERS.items()}},
            own["call_date"].dt.year if own["call_date"].dt.year.nunique() >= _FEWEST_YEARS else None,
        )
        for model, own in calls.groupby("model", sort=False)
    )


def forecast_measures(graded: pd.DataFrame, base_rate: ArrayLike) -> dict[str, Measure]:
    """How often the range held, and the Brier score of the chance over that of always saying `base_rate`."""
    growth = graded["share_after"] / graded["share_before"] - 1
    return {
        "range_coverage": coverage(growth, graded["growth_low"], graded["growth_high"]),
        "relative_brier": brier(graded["hit"], graded["p_new_high"]).over(brier(graded["hit"], base_rate)),
    }


def named_calls(calls: pd.DataFrame) -> pd.DataFrame:
    """Rows of `trend_calls`: the calls that name a trend."""
    named = calls[~calls["model"].isin([RANDOM, LIKE_SIZE])]
    return named.astype({"documents_before": int, **dict.fromkeys(GRADERS, bool)})
