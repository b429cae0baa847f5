"""What changed: measured gains and losses, the recent period against the one before."""

from techtrend.core.tables import Column, Table

_FINDING_ID = Column("finding_id", "VARCHAR", "the same from run to run while it says the same", required=True)
COUNTS = (
    Column("documents_before", "INTEGER", "its compared documents in the earlier period of `trend_windows`"),
    Column("documents_recent", "INTEGER", "its compared documents in the recent period"),
)
SHARES = (
    Column("share_before", "DOUBLE", "its share of the earlier period's compared documents; 0.08 is 8%"),
    Column("share_recent", "DOUBLE", "its share of the recent period's"),
)
FORECAST = (
    Column("p_new_high", "DOUBLE", "chance that its next three years' share tops both of the last two windows' by 25%"),
    Column("growth", "DOUBLE", "the forecast's median change of its share from the last three years; 0.25 is +25%"),
    Column("growth_low", "DOUBLE", "lower end of the range that holds the outcome nine times in ten"),
    Column("growth_high", "DOUBLE", "upper end of that range"),
)

FINDINGS = Table(
    "findings",
    "computed",
    "one technology whose share of the documents changed; no two say the same thing",
    (
        _FINDING_ID,
        Column("rank", "INTEGER", "1 matters most. Of one direction, the clear ones come first", required=True),
        Column("kind", "VARCHAR", "trend, subtopic or phrase: whichever states it best", required=True),
        Column("name", "VARCHAR", "the technology", required=True),
        Column("direction", "VARCHAR", "gained or lost", required=True),
        Column("confidence", "VARCHAR", "clear, at a false discovery rate of 10%; or possible", required=True),
        *COUNTS,
        *SHARES,
        Column("sentence", "VARCHAR", "the change, in counts and shares", required=True),
        Column("description", "VARCHAR", "what it is and who drives it, from its own documents"),
        Column("trend_id", "VARCHAR", "the trend that it is, is part of, or mostly falls in"),
        Column("key_phrases", "VARCHAR[]", "its name's spellings, then the phrases that go with it"),
        Column("filers", "INTEGER", "distinct filers in the period in which it is larger"),
        Column("companies", "VARCHAR[]", "those that hold a real part of it then, the largest first"),
        Column("q_value", "DOUBLE", "the false discovery rate at which it would just be clear"),
        Column("novelty", "VARCHAR", "of a clear one: new or newly clear since the last live run, else null"),
        *FORECAST,
    ),
    key=("finding_id",),
)

FINDING_DOCUMENTS = Table(
    "finding_documents",
    "computed",
    "one document that a finding counts",
    (
        _FINDING_ID,
        Column("document_id", "VARCHAR", "a family's or a paper's id; `family_id` in `trend_patents`", required=True),
        Column("period", "VARCHAR", "before or recent", required=True),
    ),
    key=("finding_id", "document_id"),
)

FINDING_SERIES = Table(
    "finding_series",
    "computed",
    "one finding in one calendar year",
    (
        _FINDING_ID,
        Column("period_start", "DATE", "the first day", required=True),
        Column("period_end", "DATE", "the last day", required=True),
        Column("documents", "INTEGER", "its documents first published then", required=True),
        Column("all_documents", "INTEGER", "all documents first published then, in the compared loads", required=True),
        Column("share", "DOUBLE", "with the mix of loads held fixed, so not always documents / all_documents"),
        Column("complete", "BOOLEAN", "false if the year is not yet fully published or loaded", required=True),
    ),
    key=("finding_id", "period_start"),
)

SUBTOPICS = Table(
    "subtopics",
    "computed",
    "one part of a large trend; `trend_patents.subtopic_id` gives its documents",
    (
        Column("trend_id", "VARCHAR", "a row of `trends`", required=True),
        Column("subtopic_id", "VARCHAR", "within the run", required=True),
        Column("name", "VARCHAR", "from its phrases", required=True),
        *COUNTS,
        Column("mixed", "BOOLEAN", "true if no name fits most of its documents"),
        *FORECAST,
    ),
    key=("subtopic_id",),
)

FINDING_TABLES = (FINDINGS, FINDING_DOCUMENTS, FINDING_SERIES, SUBTOPICS)
