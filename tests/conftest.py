import os
import shutil
import signal
import subprocess
import sys
from datetime import date
from pathlib import Path

import pytest
from typer.testing import CliRunner

import techtrend
from techtrend.cli.app import app
from techtrend.core.home import Home
from techtrend.sources.sample import write_sample
from techtrend.storage.publish import publish_snapshot
from techtrend.storage.warehouse import Warehouse

GUARD = Path(__file__).parent / "guard"
# These start first, or one worker would still be in one of them long after the other has ended.
LONG_FILES = ("flows/test_serve.py", "chain/", "flows/", "faults/", "trends/", "findings/", "sources/", "storage/")

# A shell starts background jobs with Ctrl-C ignored, and the programs that the tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_configure(config):
    if config.getoption("numprocesses", None):
        # xdist would start with the files that have the most tests, and the longest have few.
        config.option.loadscopereorder = False
        # Each worker has a core. A numerical library's further threads would only spin while they wait for one.
        os.environ.setdefault("OMP_NUM_THREADS", "1")


def pytest_collection_modifyitems(items):
    def place(item):
        matches = (at for at, start in enumerate(LONG_FILES) if item.nodeid.startswith(f"tests/{start}"))
        return next(matches, len(LONG_FILES))

    items.sort(key=place)


@pytest.fixture(scope="session")
def real_data():
    """The folder of real public files, which are never part of the repository."""
    folder = os.environ.get("TECHTREND_TEST_DATA")
    if not folder:
        pytest.skip("TECHTREND_TEST_DATA is not set; docs/testing.md names the public files that it holds")
    return Path(folder).resolve()


@pytest.fixture(scope="session", autouse=True)
def isolated(tmp_path_factory):
    """No test sees the developer's settings, and none may call a data service, in this process or a child."""
    from tests.guard import sitecustomize  # noqa: F401

    calls = tmp_path_factory.mktemp("guard") / "calls"
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("TECHTREND_", "PREFECT_API_")) and name != "TECHTREND_TEST_DATA":
                patch.delenv(name)
        patch.setenv("TECHTREND_HOME", str(tmp_path_factory.mktemp("default-home")))
        patch.setenv("FORBIDDEN_CALLS_LOG", str(calls))
        patch.setenv("PYTHONPATH", str(GUARD), prepend=os.pathsep)
        # Or each program that a test starts would compile the whole package again.
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        # libcurl would slip past the guard, which watches Python's sockets.
        patch.setenv("YF_DISABLE_CURL_CFFI", "1")
        yield calls


@pytest.fixture(autouse=True)
def no_outside_calls(isolated):
    """Fails the test even if the product caught the guard's error and carried on."""
    yield
    if isolated.exists():
        hosts = isolated.read_text()
        isolated.unlink()
        pytest.fail(f"tried to reach: {hosts}")


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path / "home")


@pytest.fixture(scope="session")
def empty_warehouse(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("empty"))
    publish_snapshot(Warehouse(home))
    return home.warehouse


@pytest.fixture
def with_warehouse(home, empty_warehouse):
    """Gives the test's home an empty warehouse, since creating its tables and views takes longer than many a test."""
    home.create()
    shutil.copyfile(empty_warehouse, home.warehouse)


@pytest.fixture
def printed(home):
    """What a command prints in the test's home. It runs in this process, which spares it the imports."""

    def run(*arguments):
        done = CliRunner().invoke(app, [*map(str, arguments), "--home", str(home.root)], catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return done.stdout

    return run


@pytest.fixture
def cli(home):
    """Runs the real program in its own process, in the test's home."""

    def run(*arguments, check=True, **environment):
        done = subprocess.run(
            [sys.executable, "-m", "techtrend", *map(str, arguments)],
            capture_output=True,
            text=True,
            env=os.environ | {"TECHTREND_HOME": str(home.root)} | environment,
        )
        assert not check or done.returncode == 0, done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def loaded_sample(tmp_path_factory, isolated):
    home = Home(tmp_path_factory.mktemp("sample"))
    world = write_sample(home, seed=11, today=date.today())
    for kind in ("news", "patents"):
        techtrend.ingest(kind, home.inbox(kind), home=home.root)
    home.cache.mkdir()
    return home, world


@pytest.fixture
def world(loaded_sample, home):
    """Fills the test's home with the synthetic sample. The tests share one cache."""
    source, world = loaded_sample
    shutil.copytree(source.root, home.root, ignore=shutil.ignore_patterns("cache", "inbox"))
    home.cache.symlink_to(source.cache)
    return world
