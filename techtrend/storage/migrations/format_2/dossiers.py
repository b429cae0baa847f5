"""Each finding's verdict, sub-topics and documents to read."""

from duckdb import DuckDBPyConnection

_STATEMENTS = """
    CREATE TABLE computed.finding_verdicts (finding_id VARCHAR NOT NULL, stage VARCHAR NOT NULL, stage_sentence VARCHAR
        NOT NULL, certainty_sentence VARCHAR NOT NULL, news_sentence VARCHAR, filers_before INTEGER, filers_recent
        INTEGER, run_id INTEGER NOT NULL);
    CREATE TABLE computed.finding_reading (finding_id VARCHAR NOT NULL, rank INTEGER NOT NULL, reason VARCHAR NOT NULL,
        document_id VARCHAR NOT NULL, source_id VARCHAR, title VARCHAR, organisation VARCHAR, publication_date DATE,
        url VARCHAR, cited_by INTEGER, family_size INTEGER, legal_status VARCHAR, run_id INTEGER NOT NULL);
    CREATE TABLE computed.finding_subtopics (finding_id VARCHAR NOT NULL, name VARCHAR NOT NULL, documents INTEGER NOT
        NULL, documents_before INTEGER, documents_recent INTEGER, run_id INTEGER NOT NULL);
"""


def migrate(connection: DuckDBPyConnection) -> None:
    connection.execute(_STATEMENTS)
