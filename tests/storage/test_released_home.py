"""A home that the released code wrote opens whole. That code is taken from this repository's history."""

import io
import os
import shutil
import signal
import subprocess
import sys
import tarfile
from pathlib import Path

import duckdb
import pandas as pd
import pytest

import techtrend
from techtrend.core.discovery import modules_of
from techtrend.core.home import Home
from techtrend.storage.publish import publish_snapshot
from techtrend.storage.warehouse import Warehouse

REPOSITORY, RELEASED = Path(__file__).parents[2], "3dd1d34"
WRITE_HOME = """
import datetime, sys, techtrend
from techtrend.core.home import Home
from techtrend.sources.sample import write_sample

home = Home.locate()
write_sample(home, seed=3, today=datetime.date.today())
for kind in ("news", "prices", "patents"):
    techtrend.ingest(kind, home.inbox(kind))
techtrend.init(field="Quantum", about="quantum computers")
first = techtrend.trends().trends
home.edits_file.write_text(f'mute = ["{first.trend_id[1]}"]\\n[rename]\\n{first.trend_id[0]} = "Our own name"\\n')
techtrend.trends()
techtrend.forecast(trials=1)
techtrend.trends("Quantum Machines")
techtrend.trends("Machines", field="Quantum", as_of=datetime.date.today() - datetime.timedelta(days=9))
techtrend.trends(all=True, since="2001-02-03")
techtrend.backtest_trends(since=datetime.date.today().year - 4)
"""
KILL_AFTER_MODULES = """
import os, signal, sys, types
from techtrend.core.home import Home
from techtrend.storage import schema
from techtrend.storage.warehouse import Warehouse

killer, modules_of = types.SimpleNamespace(migrate=lambda _: os.kill(os.getpid(), signal.SIGKILL)), schema.modules_of
schema.modules_of = lambda package: [*modules_of(package)[: int(sys.argv[1])], killer]
Warehouse(Home.locate()).frame("SELECT 1")
"""
# The format itself, a hash that the migration renews, and settings, from which it clears what is private.
REWRITTEN = {"main.format": ["version"], "trend_windows": ["method"], "main.runs": ["settings"]}


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """The home, and the rows of every table and view of its snapshot."""
    archive = subprocess.run(
        ["git", "archive", RELEASED, "techtrend"], capture_output=True, cwd=Path(__file__).parents[2]
    )
    if archive.returncode:
        pytest.skip(f"this copy has no git history, and so not commit {RELEASED}")
    code, home = tmp_path_factory.mktemp("released"), Home(tmp_path_factory.mktemp("format-1"))
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(code, filter="data")
    subprocess.run([sys.executable, "-c", WRITE_HOME], cwd=code, env=in_home(home), check=True)
    everything = contents(home)
    assert everything["main.format"]["version"].tolist() == [1]
    return home, everything


@pytest.fixture
def old_home(released, home):
    shutil.copytree(released[0].root, home.root)
    return home


def in_home(home):
    return os.environ | {"TECHTREND_HOME": str(home.root), "TECHTREND_OFFLINE": "1"}


def contents(home):
    with duckdb.connect(home.snapshot, read_only=True) as connection:
        names = connection.execute("SELECT table_schema || '.' || table_name FROM information_schema.tables").fetchall()
        return {name: connection.execute(f"FROM {name} ORDER BY ALL").df() for (name,) in names}


def assert_intact(home, before):
    publish_snapshot(Warehouse(home))
    after = contents(home)
    for name, rows in before.items():
        kept = rows.columns.difference(REWRITTEN.get(name) or REWRITTEN.get(name.partition(".")[2], []))
        pd.testing.assert_frame_equal(after[name][kept], rows[kept], obj=name)


def test_every_table_and_view_reads_as_before(released, old_home):
    filled = {name for name, rows in released[1].items() if len(rows)}
    assert {"latest.trends", "latest.forecasts", "latest.bursts", "main.trend_calls", "main.families"} <= filled
    assert_intact(old_home, released[1])


def test_a_migration_that_is_killed_leaves_no_trace(released, old_home):
    for done in range(1, len(modules_of("techtrend.storage.migrations.format_2")) + 1):
        killed = subprocess.run([sys.executable, "-c", KILL_AFTER_MODULES, str(done)], env=in_home(old_home))
        assert killed.returncode == -signal.SIGKILL
    assert_intact(old_home, released[1])


def test_scopes_become_columns(old_home):
    runs = Warehouse(old_home).frame("SELECT kind, field, companies::VARCHAR, everyone, since::VARCHAR FROM runs")
    assert runs.fillna("").to_numpy().tolist()[3:] == [
        ["step", "", "[Quantum Machines]", False, ""],
        ["step", "Quantum", "[Machines]", False, ""],
        ["step", "", "[]", True, "2001-02-03"],
        ["backtest", "", "[]", False, ""],
    ]


def test_the_next_run_keeps_the_ids_and_the_edits(released, old_home):
    before = released[1]["latest.trend_patents"].query("scope == 'default'").set_index("family_id")["trend_id"]
    assert "Our own name" in techtrend.brief(home=old_home.root).read_text()
    after = techtrend.trends(home=old_home.root)
    assert after.trend_patents.set_index("family_id")["trend_id"].to_dict() == before.to_dict()
    assert "Our own name" in set(after.trends["name"]) and (after.trends["status"] == "muted").sum() == 1
    methods = techtrend.sql("SELECT DISTINCT method FROM history.trend_windows", home=old_home.root)
    assert len(methods.rows) == 1
