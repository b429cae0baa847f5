"""The news on each finding."""

from duckdb import DuckDBPyConnection

_STATEMENTS = """
    CREATE TABLE computed.finding_news (finding_id VARCHAR NOT NULL, headlines INTEGER NOT NULL, news_growth DOUBLE,
        run_id INTEGER NOT NULL);
    CREATE TABLE computed.finding_headlines (finding_id VARCHAR NOT NULL, published_at TIMESTAMP NOT NULL, title VARCHAR
        NOT NULL, url VARCHAR, phrase VARCHAR, run_id INTEGER NOT NULL);
"""


def migrate(connection: DuckDBPyConnection) -> None:
    connection.execute(_STATEMENTS)
