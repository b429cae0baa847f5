"""What a field takes in, and where our company stands among its rivals."""

from techtrend.core.tables import Column, Table

FIELD_EDGES = Table(
    "field_edges",
    "computed",
    "one patent family or headline that fell just inside or just outside a field",
    (
        Column("kind", "VARCHAR", "patents or news", required=True),
        Column("inside", "BOOLEAN", "which side of the line it fell on", required=True),
        Column("closeness", "DOUBLE", "to the field's meaning; the line lies between the two sides", required=True),
        Column("title", "VARCHAR", "its title", required=True),
        Column("url", "VARCHAR", "where it is"),
    ),
    newest_by=("kind",),
)

FILING_GAPS = Table(
    "filing_gaps",
    "computed",
    "one trend in which rivals file and our company does not, or hardly; none unless a company is marked as ours",
    (
        Column("trend_id", "VARCHAR", "a row of `trends`", required=True),
        Column("name", "VARCHAR", "the trend's name", required=True),
        Column("status", "VARCHAR", "the trend's status", required=True),
        Column("our_families", "INTEGER", "ours, in the recent window", required=True),
        Column("rival_families", "INTEGER", "everyone else's, in the recent window", required=True),
        Column("rivals", "VARCHAR[]", "the largest first", required=True),
    ),
    key=("trend_id",),
)

NEW_ENTRANTS = Table(
    "new_entrants",
    "computed",
    "one company whose first families in an established trend were published in the last two years of the data",
    (
        Column("company", "VARCHAR", "subsidiaries rolled up", required=True),
        Column("trend_id", "VARCHAR", "a row of `trends`", required=True),
        Column("name", "VARCHAR", "the trend's name", required=True),
        Column("first_seen", "DATE", "its first publication in the trend", required=True),
        Column("families", "INTEGER", "its families in the trend", required=True),
        Column("we_file", "BOOLEAN", "whether our company files there too", required=True),
    ),
    key=("company", "trend_id"),
)
