"""Patents beside papers, where both are loaded."""

from techtrend.core.tables import Column, Table
from techtrend.core.tables.findings import SHARES

_FINDING_ID = Column("finding_id", "VARCHAR", "a row of `findings`", required=True)

FINDING_TIMELINES = Table(
    "finding_timelines",
    "computed",
    "one finding in one source and calendar year",
    (
        _FINDING_ID,
        Column("source", "VARCHAR", "patents, papers or headlines", required=True),
        Column("year", "INTEGER", "of publication", required=True),
        Column("matches", "INTEGER", "its own documents or, in the other sources, texts that name it", required=True),
        Column("total", "INTEGER", "all of the source's texts of that year", required=True),
        Column("share", "DOUBLE", "of the total; a sample's papers count by their weights", required=True),
    ),
    key=("finding_id", "source", "year"),
)

FINDING_LEADS = Table(
    "finding_leads",
    "computed",
    "which source showed one finding's change first",
    (
        _FINDING_ID,
        Column("leader", "VARCHAR", "patents, papers or headlines; null if none was first, or too few changed"),
        Column("lead_years", "INTEGER", "before the next source; 0 if they changed in the same year"),
        Column("sentence", "VARCHAR", "the year in which each source's share crossed half of its peak", required=True),
    ),
    key=("finding_id",),
)

RESEARCH_GAPS = Table(
    "research_gaps",
    "computed",
    "one technology that clearly gained in papers, and that no patent in scope names; a fact, not a forecast",
    (
        Column("rank", "INTEGER", "in the order of the papers' findings", required=True),
        Column("name", "VARCHAR", "the technology", required=True),
        Column("papers_before", "INTEGER", "among those that were read, in the earlier period"),
        Column("papers_recent", "INTEGER", "in the recent period"),
        *SHARES,
        Column("period_before_start", "DATE", "the first day of the papers' earlier period"),
        Column("period_recent_start", "DATE", "the first day of their recent period"),
        Column("period_end", "DATE", "its last day"),
        Column("families_searched", "INTEGER", "the patent families in scope"),
        Column("patents_end", "DATE", "when the last of them was published"),
        Column("example", "VARCHAR", "the title of a recent paper"),
        Column("url", "VARCHAR", "where that paper is"),
    ),
    key=("rank",),
)

RESEARCH_TABLES = (FINDING_TIMELINES, FINDING_LEADS, RESEARCH_GAPS)
