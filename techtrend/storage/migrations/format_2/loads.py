"""A load records what it changed and which file it was, and rows that a correction took back are kept."""

from duckdb import DuckDBPyConnection


def migrate(connection: DuckDBPyConnection) -> None:
    connection.execute(r"""
        ALTER TABLE loads ADD COLUMN rows_new INTEGER;
        ALTER TABLE loads ADD COLUMN rows_changed INTEGER;
        ALTER TABLE loads ADD COLUMN rows_already_there INTEGER;
        ALTER TABLE loads ADD COLUMN file_hash VARCHAR;
        ALTER TABLE loads ADD COLUMN options VARCHAR;
        ALTER TABLE loads ADD COLUMN follows_load_id INTEGER;
        UPDATE loads SET file_hash = '' WHERE regexp_matches(origin, '^([/\\]|[A-Za-z]:[/\\])');
        CREATE TABLE replaced_rows (load_id INTEGER NOT NULL, replaced_by INTEGER NOT NULL, content VARCHAR NOT NULL);
    """)
