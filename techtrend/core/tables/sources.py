"""How each data service last answered."""

from techtrend.core.tables import Column, Table

SOURCES = Table(
    "sources",
    "main",
    "one service or feed, as of the last live fetch that asked it",
    (
        Column("kind", "VARCHAR", "the kind of input", required=True),
        Column("source", "VARCHAR", "the service or feed", required=True),
        Column(
            "state",
            "VARCHAR",
            "fresh; catching up, if time or a free quota ran out; or stale, if it failed",
            required=True,
        ),
        Column("asked_at", "TIMESTAMP", "UTC; the last run that asked it", required=True),
        Column("fresh_at", "TIMESTAMP", "UTC; the last fetch in which it did not fail"),
        Column("problem", "VARCHAR", "why it is stale or paused"),
        Column("quota_left", "BIGINT", "requests that the service said were left"),
        Column("paused_until", "TIMESTAMP", "UTC; it asked not to be called before then, or it rests until then"),
        Column("chosen", "BOOLEAN", "whether the user named it; a default source that fails is only a warning"),
        Column("failures", "INTEGER", "fetches in a row that got nothing from it"),
        Column("failing_since", "TIMESTAMP", "UTC; the first of those"),
    ),
    key=("kind", "source"),
)
