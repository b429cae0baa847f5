"""Findings and sub-topics, and the measured change of each trend."""

from duckdb import DuckDBPyConnection

_STATEMENTS = """
    CREATE TABLE computed.findings (finding_id VARCHAR NOT NULL, rank INTEGER NOT NULL, kind VARCHAR NOT NULL, name
        VARCHAR NOT NULL, direction VARCHAR NOT NULL, confidence VARCHAR NOT NULL, documents_before INTEGER,
        documents_recent INTEGER, share_before DOUBLE, share_recent DOUBLE, sentence VARCHAR NOT NULL, description
        VARCHAR, trend_id VARCHAR, key_phrases VARCHAR[], filers INTEGER, companies VARCHAR[], q_value DOUBLE, novelty
        VARCHAR, run_id INTEGER NOT NULL);
    CREATE TABLE computed.finding_documents (finding_id VARCHAR NOT NULL, document_id VARCHAR NOT NULL, period VARCHAR
        NOT NULL, run_id INTEGER NOT NULL);
    CREATE TABLE computed.finding_series (finding_id VARCHAR NOT NULL, period_start DATE NOT NULL, period_end DATE NOT
        NULL, documents INTEGER NOT NULL, all_documents INTEGER NOT NULL, share DOUBLE, complete BOOLEAN NOT NULL,
        run_id INTEGER NOT NULL);
    CREATE TABLE computed.subtopics (trend_id VARCHAR NOT NULL, subtopic_id VARCHAR NOT NULL, name VARCHAR NOT NULL,
        documents_before INTEGER, documents_recent INTEGER, mixed BOOLEAN, run_id INTEGER NOT NULL);
    ALTER TABLE computed.trends ADD COLUMN documents_before INTEGER;
    ALTER TABLE computed.trends ADD COLUMN documents_recent INTEGER;
    ALTER TABLE computed.trends ADD COLUMN share_before DOUBLE;
    ALTER TABLE computed.trends ADD COLUMN share_recent DOUBLE;
    ALTER TABLE computed.trends ADD COLUMN mixed BOOLEAN;
    ALTER TABLE computed.trends ADD COLUMN sentence VARCHAR;
    ALTER TABLE computed.trend_windows ADD COLUMN document_kind VARCHAR;
    ALTER TABLE computed.trend_windows ADD COLUMN period_before_start DATE;
    ALTER TABLE computed.trend_windows ADD COLUMN period_recent_start DATE;
    ALTER TABLE computed.trend_windows ADD COLUMN period_end DATE;
    ALTER TABLE computed.trend_windows ADD COLUMN documents_before INTEGER;
    ALTER TABLE computed.trend_windows ADD COLUMN documents_recent INTEGER;
    ALTER TABLE computed.trend_windows ADD COLUMN overall_growth DOUBLE;
    ALTER TABLE computed.trend_windows ADD COLUMN documents_needed INTEGER;
    ALTER TABLE computed.trend_windows ADD COLUMN titles_only BOOLEAN;
    ALTER TABLE computed.trend_windows ADD COLUMN clustered_with VARCHAR;
    ALTER TABLE computed.trend_windows ADD COLUMN changed_since_clustered INTEGER;
    ALTER TABLE computed.trend_patents ADD COLUMN subtopic_id VARCHAR;
    ALTER TABLE computed.trend_patents ADD COLUMN period VARCHAR;
    ALTER TABLE computed.trend_clusters ADD COLUMN twin_id VARCHAR;
    ALTER TABLE computed.trend_clusters ADD COLUMN key_phrases VARCHAR[];
    UPDATE computed.trend_windows SET document_kind = 'patents';
"""


def migrate(connection: DuckDBPyConnection) -> None:
    connection.execute(_STATEMENTS)
