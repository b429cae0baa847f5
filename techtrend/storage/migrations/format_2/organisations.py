"""Organisations, their merges, leaders and countries."""

from duckdb import DuckDBPyConnection

_STATEMENTS = """
    CREATE TABLE computed.organisations (name VARCHAR NOT NULL, kind VARCHAR NOT NULL, country VARCHAR, spellings
        VARCHAR[] NOT NULL, documents INTEGER NOT NULL, run_id INTEGER NOT NULL);
    CREATE TABLE computed.organisation_merges (organisation VARCHAR NOT NULL, spelling VARCHAR NOT NULL, joined_to
        VARCHAR NOT NULL, rule VARCHAR NOT NULL, run_id INTEGER NOT NULL);
    CREATE TABLE computed.leaders (subject VARCHAR NOT NULL, subject_id VARCHAR NOT NULL, rank INTEGER NOT NULL,
        organisation VARCHAR NOT NULL, kind VARCHAR NOT NULL, documents INTEGER NOT NULL, documents_before INTEGER NOT
        NULL, documents_recent INTEGER NOT NULL, share_before DOUBLE, share_recent DOUBLE, movement VARCHAR, run_id
        INTEGER NOT NULL);
    CREATE TABLE computed.concentration (subject VARCHAR NOT NULL, subject_id VARCHAR NOT NULL, period VARCHAR NOT
        NULL, documents INTEGER NOT NULL, named INTEGER NOT NULL, organisations INTEGER NOT NULL, top_five_share
        DOUBLE, effective_organisations DOUBLE, by_companies INTEGER NOT NULL, by_universities INTEGER NOT NULL,
        by_government INTEGER NOT NULL, by_people INTEGER NOT NULL, run_id INTEGER NOT NULL);
    CREATE TABLE computed.countries (subject VARCHAR NOT NULL, subject_id VARCHAR NOT NULL, role VARCHAR NOT NULL,
        country VARCHAR NOT NULL, country_name VARCHAR NOT NULL, documents INTEGER NOT NULL, documents_before INTEGER
        NOT NULL, documents_recent INTEGER NOT NULL, share_before DOUBLE, share_recent DOUBLE, by_priority INTEGER,
        run_id INTEGER NOT NULL);
"""


def migrate(connection: DuckDBPyConnection) -> None:
    connection.execute(_STATEMENTS)
