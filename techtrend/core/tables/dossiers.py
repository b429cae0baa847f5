"""What a finding's panel shares with a dossier: its verdict, its sub-topics and what to read."""

from techtrend.core.tables import Column, Table
from techtrend.core.tables.findings import COUNTS

_FINDING_ID = Column("finding_id", "VARCHAR", "a row of `findings`", required=True)

FINDING_VERDICTS = Table(
    "finding_verdicts",
    "computed",
    "one finding's stage, and how sure that is",
    (
        _FINDING_ID,
        Column("stage", "VARCHAR", "emerging, growing, mature, declining or too little evidence", required=True),
        Column("stage_sentence", "VARCHAR", "the part of the rule that gave the stage", required=True),
        Column("certainty_sentence", "VARCHAR", "how far chance or one filer could explain it", required=True),
        Column("news_sentence", "VARCHAR", "whether the talk runs ahead of the work; null with no news"),
        Column("filers_before", "INTEGER", "distinct organisations in the earlier period, if most documents name one"),
        Column("filers_recent", "INTEGER", "in the recent period"),
    ),
    key=("finding_id",),
)

FINDING_READING = Table(
    "finding_reading",
    "computed",
    "one of up to ten documents to read on a finding",
    (
        _FINDING_ID,
        Column("rank", "INTEGER", "the order in which to read them", required=True),
        Column("reason", "VARCHAR", "why it was chosen", required=True),
        Column("document_id", "VARCHAR", "a family's or a paper's id", required=True),
        Column("source_id", "VARCHAR", "the patent or record whose text was read"),
        Column("title", "VARCHAR", "as the source gives it"),
        Column("organisation", "VARCHAR", "its first applicant or affiliation, unless that is a person"),
        Column("publication_date", "DATE", "when it became public"),
        Column("url", "VARCHAR", "its page at the source"),
        Column("cited_by", "INTEGER", "citations on the day of the load; null in a replay"),
        Column("family_size", "INTEGER", "likewise"),
        Column("legal_status", "VARCHAR", "likewise"),
    ),
    key=("finding_id", "rank"),
)

FINDING_SUBTOPICS = Table(
    "finding_subtopics",
    "computed",
    "one term that many of a finding's titles use",
    (
        _FINDING_ID,
        Column("name", "VARCHAR", "the term", required=True),
        Column("documents", "INTEGER", "the finding's documents that use it, of any date", required=True),
        *COUNTS,
    ),
    key=("finding_id", "name"),
)

DOSSIER_TABLES = (FINDING_VERDICTS, FINDING_READING, FINDING_SUBTOPICS)
