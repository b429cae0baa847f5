import duckdb
import pandas as pd

from techtrend.analysis.prices.signals import with_outlook
from techtrend.storage.migrations.format_2 import price_gate


def test_a_new_call_lets_a_gated_company_back_in_whatever_its_reason_says():
    signals = pd.DataFrame({"ticker": ["A", "B"], "selected": False, "gated": [True, None], "reason": "Reworded."})
    calls = pd.DataFrame({"ticker": ["A", "B"], "outlook": "up"})
    found = with_outlook(signals, calls, ["A", "B"], gate=True)
    assert found["selected"].tolist() == [True, False]
    assert not found["gated"].any()


def test_the_migration_finds_the_gated_rows_of_format_1():
    gated = "Bursting. Left out by the published method's price gate: its outlook is down."
    with duckdb.connect() as connection:
        connection.execute("CREATE SCHEMA computed; CREATE TABLE computed.company_signals (outlook TEXT, reason TEXT)")
        rows = [("down", gated), ("down", "Bursting."), (None, "Bursting.")]
        connection.executemany("INSERT INTO computed.company_signals VALUES (?, ?)", rows)
        price_gate.migrate(connection)
        found = connection.execute("SELECT gated FROM computed.company_signals").fetchall()
    assert found == [(True,), (False,), (None,)]
