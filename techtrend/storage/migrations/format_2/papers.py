"""Scientific papers."""

from duckdb import DuckDBPyConnection

_STATEMENTS = """
    CREATE TABLE observed.papers (paper_id VARCHAR, title VARCHAR NOT NULL, published DATE NOT NULL, date_precision
        VARCHAR, abstract VARCHAR, venue VARCHAR, affiliations VARCHAR[], doi VARCHAR, url VARCHAR, categories
        VARCHAR[], cited_by INTEGER, company_affiliations VARCHAR[], sample VARCHAR, sampled_from INTEGER, harvest
        VARCHAR, load_id INTEGER NOT NULL, known_from DATE);
"""


def migrate(connection: DuckDBPyConnection) -> None:
    connection.execute(_STATEMENTS)
