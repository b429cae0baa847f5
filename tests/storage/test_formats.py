"""Each file in formats/ rebuilds a warehouse as that format wrote it, with one synthetic row in every table."""

import shutil
from pathlib import Path

import duckdb
import pytest

import techtrend
from techtrend.storage import schema
from techtrend.storage.publish import publish_snapshot
from techtrend.storage.warehouse import Warehouse

FORMATS = Path(__file__).with_name("formats")
COLUMNS = """SELECT table_schema, table_name, column_name, data_type, is_nullable
    FROM information_schema.columns ORDER BY ALL"""


def write_format(home, version):
    home.create()
    with duckdb.connect(home.warehouse) as connection:
        connection.execute((FORMATS / f"{version}.sql").read_text())
        tables = connection.execute("SELECT schema_name || '.' || table_name FROM duckdb_tables()").fetchall()
        return {name: connection.execute(f"FROM {name}").df() for (name,) in tables if name != "main.format"}


@pytest.mark.parametrize("version", sorted(int(path.stem) for path in FORMATS.glob("*.sql")))
def test_a_home_of_each_format_opens_whole_and_matches_the_declarations(home, version):
    written = write_format(home, version)
    warehouse = Warehouse(home)
    for name, rows in written.items():
        assert len(rows) == 1 and warehouse.frame(f"FROM {name}")[rows.columns].equals(rows), name
    with duckdb.connect() as fresh, warehouse.connection(read_only=True) as opened:
        schema.create_schema(fresh)
        assert opened.execute(COLUMNS).fetchall() == fresh.execute(COLUMNS).fetchall(), "a migration is missing"
    publish_snapshot(warehouse)
    views = "SELECT schema_name || '.' || view_name FROM duckdb_views() WHERE NOT internal"
    with duckdb.connect(home.snapshot, read_only=True) as snapshot:
        names = snapshot.execute(views).fetchall()
        counts = {name: len(snapshot.execute(f"FROM {name}").fetchall()) for (name,) in names}
    assert counts["main.news"] == counts["history.trends"] == 1


def test_a_query_is_enough_to_upgrade_a_home(home):
    write_format(home, 1)
    shutil.copy(home.warehouse, home.snapshot)
    assert techtrend.sql("SELECT count(*) FROM documents", home=home.root).rows == [(1,)]
    assert techtrend.sql("FROM format", home=home.root).rows == [(schema.CURRENT_FORMAT,)]
