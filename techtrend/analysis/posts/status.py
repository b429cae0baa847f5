"""What is rising and what is falling, and the curves that show it."""

import numpy as np
import pandas as pd

from techtrend.analysis.posts.panel import LEAST_POSTS, Panel, recent_change

_STATUSES = ("rising", "steady", "unclear", "falling", "too little evidence")
_LEAST_CHANGE = 0.05
_STEADY_WITHIN = 0.2
_Z = 1.96


def standings(panel: Panel) -> pd.DataFrame:
    """Rows of `demand` without the forecast, risers first. A share rises if it grew by 5% and by more than chance."""
    finished = panel.finished()
    measured = finished if len(finished.counts) else panel
    recent = recent_change(measured)
    change, margin = recent["change"], _Z * recent["error"]
    moved = abs(change) > np.maximum(margin, _LEAST_CHANGE)
    unknown = change.isna() | (~moved & (recent["posts"] < LEAST_POSTS)) | (measured is panel)
    status = np.select(
        [unknown, moved & (change > 0), moved, abs(change) + margin < _STEADY_WITHIN],
        ["too little evidence", "rising", "falling", "steady"],
        "unclear",
    )
    rows = recent[["posts", "share"]].assign(
        status=status,
        past_growth=np.expm1(change.mask(unknown)),
        data_set=panel.name,
        share_of=panel.share_of,
        period=panel.period,
        last_date=finished.counts.index[-1].end_time.normalize() if measured is finished else pd.NaT,
        order=[_STATUSES.index(name) for name in status],
    )
    rows = rows.sort_values(["order", "past_growth"], ascending=[True, False], kind="stable")
    return rows.drop(columns="order").rename_axis("technology").reset_index()


def curves(panel: Panel) -> pd.DataFrame:
    """Rows of `demand_series`."""
    periods, technologies = panel.counts.shape
    rows = pd.DataFrame(
        {
            "technology": panel.counts.columns.repeat(periods),
            "date": np.tile(panel.counts.index.start_time, technologies),
            "posts": panel.counts.to_numpy().ravel("F"),
            "share": panel.shares.to_numpy().ravel("F"),
            "complete": np.tile(panel.complete, technologies),
        }
    )
    return rows.dropna(subset="posts")
