"""Whether the price gate left a company out becomes a column. Format 1 said so only at the end of `reason`."""

from duckdb import DuckDBPyConnection


def migrate(connection: DuckDBPyConnection) -> None:
    connection.execute("ALTER TABLE computed.company_signals ADD COLUMN gated BOOLEAN")
    connection.execute(
        """UPDATE computed.company_signals SET gated = ends_with(reason, 'price gate: its outlook is down.')
        WHERE outlook IS NOT NULL"""
    )
