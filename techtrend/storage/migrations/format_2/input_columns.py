"""Prices keep a file's splits, and patents what an export says of citations, family, status and applicants."""

from duckdb import DuckDBPyConnection


def migrate(connection: DuckDBPyConnection) -> None:
    connection.execute("""
        ALTER TABLE observed.prices ADD COLUMN split_ratio DOUBLE;
        ALTER TABLE observed.patents ADD COLUMN cited_by INTEGER;
        ALTER TABLE observed.patents ADD COLUMN family_size INTEGER;
        ALTER TABLE observed.patents ADD COLUMN legal_status VARCHAR;
        ALTER TABLE observed.patents ADD COLUMN priority_country VARCHAR;
        ALTER TABLE observed.patents ADD COLUMN family_countries VARCHAR[];
        ALTER TABLE observed.patents ADD COLUMN inventor_applicants VARCHAR[];
    """)
