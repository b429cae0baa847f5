"""The news on each finding."""

from techtrend.core.tables import Column, Table

_FINDING_ID = Column("finding_id", "VARCHAR", "a row of `findings`", required=True)

FINDING_NEWS = Table(
    "finding_news",
    "computed",
    "the news on one finding, where any news is loaded",
    (
        _FINDING_ID,
        Column("headlines", "INTEGER", "headlines on it in the last year", required=True),
        Column("news_growth", "DOUBLE", "as in `trends`; null where there are too few headlines to tell"),
    ),
    key=("finding_id",),
)

FINDING_HEADLINES = Table(
    "finding_headlines",
    "computed",
    "one of the newest headlines of the last year on one finding",
    (
        _FINDING_ID,
        Column("published_at", "TIMESTAMP", "UTC", required=True),
        Column("title", "VARCHAR", "the headline", required=True),
        Column("url", "VARCHAR", "where the story is"),
        Column("phrase", "VARCHAR", "the key phrase that it holds"),
    ),
)

ATTENTION_TABLES = (FINDING_NEWS, FINDING_HEADLINES)
