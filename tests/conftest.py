import os
import shutil
import signal
import subprocess
import sys
from datetime import date
from pathlib import Path

import pytest

import techtrend
from techtrend.core.home import Home
from techtrend.sources.sample import write_sample

GUARD = Path(__file__).parent / "guard"

# A shell starts background jobs with Ctrl-C ignored, and the programs that the tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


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
