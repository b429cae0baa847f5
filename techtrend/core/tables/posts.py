"""Developers' posts and counts of them, and the demand that is read from those."""

from techtrend.core.tables import Column, Table

ALL_POSTS = "(all)"
"""In place of a technology: a count of every post on the site."""
NONE_OF_THESE = "none of these"

_SITE = Column("site", "VARCHAR", "such as stackoverflow, where the source says")
_TECHNOLOGY = Column("technology", "VARCHAR", "a tag, in lower case", required=True)

POSTS = Table(
    "posts",
    "observed",
    "one question or other post; an undated one serves for training only",
    (
        Column("created_at", "TIMESTAMP", "UTC"),
        Column("title", "VARCHAR", "plain text"),
        Column("tags", "VARCHAR[]", "in lower case"),
        Column("post_id", "VARCHAR", "the site's own id"),
        _SITE,
    ),
    known_from="ifnull(created_at::DATE, DATE '0001-01-01')",
)

POST_COUNTS = Table(
    "post_counts",
    "observed",
    "one technology's posts in one day, week or month",
    (
        Column("date", "DATE", "the first day counted", required=True),
        Column("technology", "VARCHAR", f"a tag, in lower case, or {ALL_POSTS} for the site's total", required=True),
        Column("posts", "BIGINT", "how many", required=True),
        Column("last_date", "DATE", "the last day counted"),
        _SITE,
    ),
    known_from="last_date",
)

DEMAND = Table(
    "demand",
    "computed",
    "one technology that developers post about",
    (
        _TECHNOLOGY,
        Column("rank", "INTEGER", "by data set, then status, then past growth: risers first", required=True),
        Column("status", "VARCHAR", "rising, falling, steady, unclear or too little evidence", required=True),
        Column("data_set", "VARCHAR", "the site or file that it was counted in", required=True),
        Column("share_of", "VARCHAR", "what its share is a share of, in words", required=True),
        Column("period", "VARCHAR", "day, week or month", required=True),
        Column("last_date", "DATE", "the end of the last complete period"),
        Column("posts", "DOUBLE", "in the year up to last_date, or as much of it as is loaded"),
        Column("share", "DOUBLE", "over the same time; 0.08 is 8%"),
        Column("past_growth", "DOUBLE", "measured change of that share on the year before; 0.08 is +8%"),
        Column("growth", "DOUBLE", "expected change from the present share to that of the furthest forecast"),
        Column("growth_low", "DOUBLE", "lower end of its 80% band"),
        Column("growth_high", "DOUBLE", "upper end of that band"),
    ),
    key=("technology",),
)

DEMAND_SERIES = Table(
    "demand_series",
    "computed",
    "one technology's day, week or month",
    (
        _TECHNOLOGY,
        Column("date", "DATE", "the period's first day", required=True),
        Column("posts", "DOUBLE", "how many", required=True),
        Column("share", "DOUBLE", "of what `demand.share_of` says; null where there were no posts at all"),
        Column("complete", "BOOLEAN", "false for an unfinished period, from which nothing is learned", required=True),
    ),
    key=("technology", "date"),
)

_FORECAST_COLUMNS = (
    _TECHNOLOGY,
    Column("target_date", "DATE", "the first day of the period that is forecast", required=True),
    Column("model", "VARCHAR", "outlook is the answer; also lstm, arima, linear, last-value, seasonal", required=True),
    Column("posts_p10", "DOUBLE", "one chance in ten of fewer posts"),
    Column("posts_p50", "DOUBLE", "the median", required=True),
    Column("posts_p90", "DOUBLE", "one chance in ten of more"),
    Column("share_p10", "DOUBLE", "one chance in ten of a lower share"),
    Column("share_p50", "DOUBLE", "the median", required=True),
    Column("share_p90", "DOUBLE", "one chance in ten of a higher share"),
    Column("horizon", "INTEGER", "periods after the last complete one", required=True),
)

DEMAND_FORECASTS = Table(
    "demand_forecasts",
    "computed",
    "one model's forecast of one technology's period",
    _FORECAST_COLUMNS,
    key=("technology", "target_date", "model"),
)

DEMAND_BACKTEST = Table(
    "demand_backtest",
    "computed",
    "one forecast of `backtest demand`",
    (
        *_FORECAST_COLUMNS,
        Column("data_set", "VARCHAR", "the site or file", required=True),
        Column("origin_date", "DATE", "the last day that the forecast could see", required=True),
        Column("actual_posts", "DOUBLE", "what followed", required=True),
        Column("actual_share", "DOUBLE", "what followed", required=True),
    ),
    key=("data_set", "origin_date", "technology", "target_date", "model"),
)

DEMAND_LINKS = Table(
    "demand_links",
    "computed",
    "one technology and one patent trend that mean the same",
    (
        _TECHNOLOGY,
        Column("trend_id", "VARCHAR", "the trend", required=True),
        Column("phrase", "VARCHAR", "the trend's name or key phrase that matched", required=True),
    ),
    key=("technology", "trend_id"),
)

POST_LABELS = Table(
    "post_labels",
    "computed",
    "one untagged post, as the classifier labelled it",
    (
        Column("created_at", "TIMESTAMP", "UTC"),
        Column("title", "VARCHAR", "as loaded", required=True),
        Column("technology", "VARCHAR", f"the likeliest one, or '{NONE_OF_THESE}'", required=True),
        Column("chance", "DOUBLE", "that the likeliest one applies, 0..1", required=True),
        Column("technologies", "VARCHAR[]", "every one that it is counted under"),
    ),
)
