import os
import subprocess

import duckdb
import pandas as pd
import pytest

import techtrend
from techtrend.core.batch import Batch
from techtrend.core.tables.inputs import NEWS
from techtrend.storage import publish, views
from techtrend.storage.loads import store_batch
from techtrend.storage.publish import writing


def load(home, title):
    rows = pd.DataFrame({"published_at": [pd.Timestamp("2020-01-01")], "title": [title]})
    with writing(home) as warehouse:
        store_batch(warehouse, Batch(NEWS, rows, title, "plain"))


def titles(home):
    return [title for (title,) in techtrend.sql("SELECT title FROM news ORDER BY ALL", home=home.root).rows]


@pytest.fixture
def spare(home, monkeypatch):
    """A home that counts as large. Its spare is the snapshot of its first load."""
    monkeypatch.setattr(publish, "SPARE_FROM_BYTES", 0)
    load(home, "one")
    if not publish._can_see_readers(home.snapshot):
        pytest.skip("no spare is kept on this file system")
    load(home, "two")
    return home.spare_snapshot


@pytest.mark.parametrize("content", [None, b"rubbish", b"rubbish" * 999_999], ids=["as left", "short", "long"])
def test_the_spare_becomes_the_next_snapshot_whatever_it_holds(home, spare, content):
    if content:
        spare.write_bytes(content)
    files = spare.stat().st_ino, home.snapshot.stat().st_ino
    load(home, "three")
    assert (home.snapshot.stat().st_ino, spare.stat().st_ino) == files
    assert home.snapshot.read_bytes() == home.warehouse.read_bytes()
    assert titles(home) == ["one", "three", "two"]


def test_a_backup_that_is_still_reading_an_old_snapshot_gets_it_whole(home, spare):
    expected = home.snapshot.read_bytes()
    with home.snapshot.open("rb") as file:
        command = ["sh", "-c", f"read go; cat /dev/fd/{file.fileno()}"]
        backup = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, pass_fds=[file.fileno()])
    for title in ("three", "four", "five"):
        load(home, title)
    assert backup.communicate(b"\n")[0] == expected
    assert len(titles(home)) == 5


def test_a_backup_made_by_a_hard_link_never_changes(home, spare, tmp_path):
    os.link(home.snapshot, backup := tmp_path / "backup")
    expected = backup.read_bytes()
    load(home, "three")
    load(home, "four")
    assert backup.read_bytes() == expected


def test_a_small_home_keeps_no_spare_and_its_views_follow_the_code(home, monkeypatch):
    load(home, "one")
    with duckdb.connect(home.warehouse) as connection:
        connection.execute("CREATE OR REPLACE VIEW news AS SELECT 'an old view' AS title; CREATE VIEW gone AS SELECT 1")
    script, _ = views._script()
    monkeypatch.setattr(views, "_script", lambda: (script, "another version"))
    load(home, "two")
    assert titles(home) == ["one", "two"]
    assert ("gone",) not in techtrend.sql("SHOW TABLES", home=home.root).rows
    assert not home.spare_snapshot.exists()
