"""Each mishap ends in success or in one clear message, with nothing lost. All run the real program."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import duckdb
import psutil
import pytest

import techtrend
from techtrend.core.errors import StorageError
from techtrend.storage import warehouse
from tests.services.server import Fake, Response, Server


def start(home, *arguments, program=("-m", "techtrend"), **options):
    command = [sys.executable, *program, "--home", str(home.root), *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options)


def one_message(stderr):
    assert "Traceback" not in stderr and "Unexpected" not in stderr, stderr
    [message] = [line for line in stderr.splitlines() if line.startswith("Error")]
    return message


def count(home, view):
    return techtrend.sql(f"SELECT count(*) FROM {view}", home=home.root).rows[0][0]


def stories(folder, name, number=50):
    path = folder / f"{name}.csv"
    path.write_text(
        "\n".join(["published_at,title", *(f"2020-01-01,{name} {n} {os.urandom(24).hex()}" for n in range(number))])
    )
    return path


@contextmanager
def held_open(path):
    """By another process, as a dashboard would."""
    code = "import duckdb, sys; c = duckdb.connect(sys.argv[1], read_only=True); print(flush=True); sys.stdin.read()"
    with subprocess.Popen([sys.executable, "-c", code, path], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        yield


def test_commands_at_once_all_succeed(home, world, tmp_path):
    before = count(home, "news")
    commands = [("trends", "--all"), ("trends", "--all"), *(("ingest", "news", stories(tmp_path, n)) for n in "ab")]
    for process in [start(home, *command) for command in commands]:
        stderr = process.communicate()[1]
        assert process.returncode == 0, stderr
    assert count(home, "news") == before + 100
    assert count(home, "history.trends") == 2 * count(home, "trends") > 0


def test_a_dashboard_on_the_snapshot_blocks_nothing(home, tmp_path):
    techtrend.ingest("news", stories(tmp_path, "a"), home=home.root)
    with held_open(home.snapshot):
        techtrend.ingest("news", stories(tmp_path, "b"), home=home.root)
        assert count(home, "news") == 100


def test_someone_holding_the_warehouse_is_told_where_to_read(home, tmp_path, monkeypatch):
    monkeypatch.setattr(warehouse, "OUTSIDER_WAIT_SECONDS", 0.5)
    techtrend.ingest("news", stories(tmp_path, "a"), home=home.root)
    with held_open(home.warehouse), pytest.raises(StorageError, match=r"Another program has .* results\.duckdb"):
        techtrend.ingest("news", stories(tmp_path, "b"), home=home.root)
    techtrend.ingest("news", tmp_path / "b.csv", home=home.root)
    assert count(home, "news") == 100


@pytest.mark.parametrize("room", [0.001, 1.0], ids=["no room for the log", "no room to merge the log"])
def test_a_full_disk_loses_nothing(home, tmp_path, room):
    techtrend.ingest("news", stories(tmp_path, "a"), home=home.root)
    big, limit = stories(tmp_path, "b", 15_000), int(room * home.warehouse.stat().st_size)
    # A limit on the size of files fails a write as a full disk does, and needs no privileges.
    # The child sets it, since `preexec_fn` would run Prefect's fork handlers in this process's copy, which can crash.
    limited = f"import resource as r; r.setrlimit(r.RLIMIT_FSIZE, ({limit}, {limit})); import techtrend.__main__"
    process = start(home, "ingest", "news", big, program=("-c", limited))
    assert "free space" in one_message(process.communicate()[1])
    assert count(home, "news") == 50
    techtrend.ingest("news", big, home=home.root)
    assert count(home, "news") == count(home, "observed.news") == 15_050


def test_a_damaged_cache_is_rebuilt(home, world, cli):
    expected = techtrend.topic("wind turbines", home=home.root).families
    caches = [path.name for path in home.cache.iterdir()]
    home.cache.unlink()
    home.cache.mkdir()
    for name in caches:
        (home.cache / name).write_bytes(b"rubbish" * 999)
    done = cli("topic", "wind turbines")
    assert "cannot be used" in done.stderr and f"{expected} patent families" in done.stdout


def test_a_model_that_cannot_be_downloaded_is_named(home, world, cli, tmp_path):
    home.cache.unlink()
    hub = Fake()
    hub.fail(Response(status=403))
    with Server(hub=hub):
        done = cli("topic", "wind", check=False, HF_HOME=str(tmp_path / "hub"), HF_ENDPOINT=hub.url)
    assert done.returncode == 1 and "all-MiniLM-L6-v2" in one_message(done.stderr)


def test_ctrl_c_stops_at_once_and_leaves_no_process(home, world):
    home.cache.unlink()
    process = start(home, "trends", "--all", start_new_session=True)
    while not home.cache.exists() and process.poll() is None:
        time.sleep(0.05)
    family = psutil.Process(process.pid).children(recursive=True)
    os.killpg(process.pid, signal.SIGINT)
    stderr = process.communicate(timeout=30)[1]
    assert process.returncode == 130 and "Traceback" not in stderr
    assert not psutil.wait_procs(family, timeout=5)[1]
    assert count(home, "history.trends") == 0 < count(home, "patents")


def test_a_warehouse_from_a_newer_version_is_refused_untouched(home, cli, tmp_path):
    techtrend.ingest("news", stories(tmp_path, "a"), home=home.root)
    with duckdb.connect(home.warehouse) as connection:
        connection.execute("UPDATE format SET version = version + 1")
    before = home.warehouse.read_bytes(), home.snapshot.read_bytes()
    assert "newer techtrend" in one_message(cli("ingest", "news", stories(tmp_path, "b"), check=False).stderr)
    assert (home.warehouse.read_bytes(), home.snapshot.read_bytes()) == before
