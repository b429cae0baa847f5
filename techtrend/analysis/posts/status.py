"""Whether each technology's share is rising or falling, and the series behind that."""

import numpy as np
import pandas as pd

from techtrend.analysis.posts.data_set import LEAST_POSTS, DataSet, recent_change

_STATUSES = ("rising", "steady", "unclear", "falling", "too little evidence")
_LEAST_CHANGE = 0.05
_STEADY_WITHIN = 0.2
_Z = 1.96


def status_rows(data_set: DataSet) -> pd.DataFrame:
    """Rows of `demand` without the forecast, risers first. A share rises if it grew by 5% and by more than chance."""
    finished = data_set.finished()
    measured = finished if len(finished.counts) else data_set
    recent = recent_change(measured)
    change, margin = recent["change"], _Z * recent["error"]
    moved = abs(change) > np.maximum(margin, _LEAST_CHANGE)
    unknown = change.isna() | (~moved & (recent["posts"] < LEAST_POSTS)) | (measured is data_set)
    status = np.select(
        [unknown, moved & (change > 0), moved, abs(change) + margin < _STEADY_WITHIN],
        ["too little evidence", "rising", "falling", "steady"],
        "unclear",
    )
    rows = recent[["posts", "share"]].assign(
        status=status,
        past_growth=np.expm1(change.mask(unknown)),
        data_set=data_set.name,
        share_of=data_set.share_of,
        period=data_set.period,
        last_date=finished.counts.index[-1].end_time.normalize() if measured is finished else pd.NaT,
        order=[_STATUSES.index(name) for name in status],
    )
    rows = rows.sort_values(["order", "past_growth"], ascending=[True, False], kind="stable")
    return rows.drop(columns="order").rename_axis("technology").reset_index()


def series_rows(data_set: DataSet) -> pd.DataFrame:
    """Rows of `demand_series`."""
    periods, technologies = data_set.counts.shape
    rows = pd.DataFrame(
        {
            "technology": data_set.counts.columns.repeat(periods),
            "date": np.tile(data_set.counts.index.start_time, technologies),
            "posts": data_set.counts.to_numpy().ravel("F"),
            "share": data_set.shares.to_numpy().ravel("F"),
            "complete": np.tile(data_set.complete, technologies),
        }
    )
    return rows.dropna(subset="posts")
