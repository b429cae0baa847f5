"""The demand step. It imports nothing heavy until it finds posts."""

import pandas as pd

from techtrend.core.notice import Notice
from techtrend.core.step import Step
from techtrend.core.tables.posts import DEMAND, DEMAND_FORECASTS, DEMAND_LINKS, DEMAND_SERIES, POST_LABELS
from techtrend.storage.posts import has_posts
from techtrend.tasks.runtime.context import Context

NO_POSTS = Notice(
    "info",
    None,
    "No dated posts are loaded. Load some with `techtrend ingest posts PATH`, or set demand.tags in techtrend.toml"
    " and run `techtrend ingest posts`.",
)


def forecast_demand(context: Context, data_set: str | None = None) -> Step:
    """Posts are optional, so a home that has none gets empty results and no notice."""
    with context.step("demand") as step:
        for table in (DEMAND, DEMAND_SERIES, DEMAND_FORECASTS, DEMAND_LINKS, POST_LABELS):
            step.frames[table] = pd.DataFrame(columns=table.column_names)
        if has_posts(context.warehouse):
            from techtrend.tasks.demand.outlook import fill_demand

            fill_demand(context, step, data_set)
    return step
