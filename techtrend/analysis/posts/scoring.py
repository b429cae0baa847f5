"""Setting past forecasts against what followed."""

import pandas as pd

from techtrend.analysis.learning import metrics
from techtrend.analysis.posts.data_set import DataSet
from techtrend.analysis.posts.status import series_rows

TASK = "demand"
_CASE = ["origin_date", "technology", "target_date"]


def with_outcomes(forecasts: pd.DataFrame, then: DataSet, now: DataSet) -> pd.DataFrame:
    """The forecasts made from `then` whose outcome `now` knows, with the scales that MASE divides by."""
    origin = then.counts.index[-1]
    # A total that was estimated may have been rebased since.
    rebased = now.totals.get(origin, float("nan")) / then.totals[origin]
    actual = series_rows(now.only(now.counts.columns.intersection(then.counts.columns))).dropna()
    actual = actual.assign(
        target_date=actual["date"], actual_posts=actual["posts"], actual_share=actual["share"] * rebased
    )
    rows = forecasts.merge(actual[["technology", "target_date", "actual_posts", "actual_share"]].dropna())
    return rows.assign(
        data_set=now.name,
        origin_date=origin.end_time.normalize(),
        posts_scale=rows["technology"].map(then.counts.diff().abs().mean()),
        share_scale=rows["technology"].map(then.shares.diff().abs().mean()),
    )


def score(rows: pd.DataFrame) -> pd.DataFrame:
    """Rows of `scores` for one data set. The intervals resample whole origins."""
    wide = rows.pivot(index=_CASE, columns="model").swaplevel(axis=1)
    frames = []
    for unit, subject in (("share", "shares"), ("posts", "posts")):
        measures = {model: _measures(wide[model], unit) for model in rows["model"].unique()}
        for own in measures.values():
            own["relative_mase"] = own["mase"].over(measures["last-value"]["mase"])
        origins = wide.index.get_level_values("origin_date")
        frames.append(metrics.score_rows(TASK, f"{rows['data_set'].iloc[0]}: {subject}", measures, origins))
    return pd.concat(frames, ignore_index=True)


def _measures(rows: pd.DataFrame, unit: str) -> dict[str, metrics.Measure]:
    actual, median = rows[f"actual_{unit}"], rows[f"{unit}_p50"]
    return {
        "mse": metrics.mse(actual, median),
        "rmse": metrics.rmse(actual, median),
        "mae": metrics.mae(actual, median),
        "mpe": metrics.mpe(actual, median),
        "mase": metrics.mase(actual, median, rows[f"{unit}_scale"]),
        "coverage": metrics.coverage(actual, rows[f"{unit}_p10"], rows[f"{unit}_p90"]),
    }
