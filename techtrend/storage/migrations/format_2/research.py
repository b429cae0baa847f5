"""Patents beside papers."""

from duckdb import DuckDBPyConnection

_STATEMENTS = """
    CREATE TABLE computed.finding_timelines (finding_id VARCHAR NOT NULL, source VARCHAR NOT NULL, year INTEGER NOT
        NULL, matches INTEGER NOT NULL, total INTEGER NOT NULL, share DOUBLE NOT NULL, run_id INTEGER NOT NULL);
    CREATE TABLE computed.finding_leads (finding_id VARCHAR NOT NULL, leader VARCHAR, lead_years INTEGER, sentence
        VARCHAR NOT NULL, run_id INTEGER NOT NULL);
    CREATE TABLE computed.research_gaps (rank INTEGER NOT NULL, name VARCHAR NOT NULL, papers_before INTEGER,
        papers_recent INTEGER, share_before DOUBLE, share_recent DOUBLE, period_before_start DATE, period_recent_start
        DATE, period_end DATE, families_searched INTEGER, patents_end DATE, example VARCHAR, url VARCHAR, run_id
        INTEGER NOT NULL);
"""


def migrate(connection: DuckDBPyConnection) -> None:
    connection.execute(_STATEMENTS)
