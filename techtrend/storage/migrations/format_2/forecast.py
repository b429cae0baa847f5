"""The learned forecast, and the outcomes of its backtest. This runs after `findings`, whose tables it adds to."""

from duckdb import DuckDBPyConnection

_STATEMENTS = """
    ALTER TABLE computed.trends ADD COLUMN p_new_high DOUBLE;
    ALTER TABLE computed.trend_calls ADD COLUMN share_earlier DOUBLE;
    ALTER TABLE computed.trend_calls ADD COLUMN phrase_hit BOOLEAN;
    CREATE TABLE computed.trend_outcomes (call_date DATE NOT NULL, name VARCHAR NOT NULL, rank INTEGER NOT NULL,
        p_new_high DOUBLE, growth DOUBLE, growth_low DOUBLE, growth_high DOUBLE, documents_before INTEGER,
        share_earlier DOUBLE, share_before DOUBLE, share_after DOUBLE, hit BOOLEAN, phrase_hit BOOLEAN,
        run_id INTEGER NOT NULL);
"""


def migrate(connection: DuckDBPyConnection) -> None:
    connection.execute(_STATEMENTS)
    for table in ("findings", "subtopics"):
        for column in ("p_new_high", "growth", "growth_low", "growth_high"):
            connection.execute(f"ALTER TABLE computed.{table} ADD COLUMN {column} DOUBLE")
