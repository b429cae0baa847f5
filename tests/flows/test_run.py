import os
import signal
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import httpx
import psutil
import pytest

import techtrend
from techtrend.core.errors import InputError, TechtrendError
from techtrend.core.home import Home
from techtrend.tasks import chain
from tests.flows.watching import alive, eventually, free_port

# The real program, whose first step waits for a file named `go`.
HELD_RUN = """
import pathlib, time, techtrend.tasks.chain as chain, techtrend.cli.app as app
load_inbox = chain.load_inbox
def held(context):
    pathlib.Path("held").touch()
    while not pathlib.Path("go").exists():
        time.sleep(0.1)
    return load_inbox(context)
chain.load_inbox = held
app.main()
"""


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """One home for all, since Prefect takes longer to create its database than to run an empty chain."""
    return Home(tmp_path_factory.mktemp("run") / "a home")


def prefect_rows(home, query):
    with closing(sqlite3.connect(home.root / "prefect" / "prefect.db")) as database:
        return database.execute(query).fetchall()


def flow_states(home):
    return [name for (name,) in prefect_rows(home, "SELECT state_name FROM flow_run ORDER BY created")]


def last_task_states(home):
    newest = "SELECT id FROM flow_run ORDER BY created DESC LIMIT 1"
    return dict(prefect_rows(home, f"SELECT name, state_name FROM task_run WHERE flow_run_id = ({newest})"))


@pytest.fixture
def held_run(home, tmp_path):
    started = []

    def start(**environment):
        command = [sys.executable, "-c", HELD_RUN, "run", "--offline", "--home", home.root]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        started.append(psutil.Popen(command, cwd=tmp_path, env=os.environ | environment, process_group=0, **pipes))
        eventually(lambda: (tmp_path / "held").exists() or started[0].poll() is not None)
        assert started[0].poll() is None, started[0].stderr.read()
        return started[0]

    yield start
    for process in started:
        if process.poll() is None:
            process.kill()
        process.wait()


def test_the_temporary_server_is_private_and_the_run_ends_with_its_brief(home, held_run, tmp_path):
    dead_proxy = f"http://127.0.0.1:{free_port()}"
    cache = os.environ.get("XDG_CACHE_HOME", str(Path.home() / ".cache"))
    run = held_run(HOME=str(tmp_path), XDG_CACHE_HOME=cache, http_proxy=dead_proxy, no_proxy="")
    [server] = run.children()
    [address] = [socket.laddr for socket in server.net_connections() if socket.status == psutil.CONN_LISTEN]
    api, password = f"http://127.0.0.1:{address.port}/api", home.secret("PREFECT_API_AUTH_STRING")
    login, other_page = tuple(password.split(":")), {"Origin": "http://127.0.0.1:1"}

    assert address.ip == "127.0.0.1"
    assert httpx.get(f"{api}/hello").status_code == 401
    assert httpx.post(f"{api}/variables/", json={"name": "a", "value": 1}, auth=login).status_code == 403
    assert "access-control-allow-origin" not in httpx.get(f"{api}/hello", auth=login, headers=other_page).headers
    assert httpx.get(f"{api}/admin/settings", auth=login).json()["server"]["analytics_enabled"] is False
    assert password not in " ".join(server.cmdline())
    assert stat.S_IMODE(home.secrets_file.stat().st_mode) == 0o600

    (tmp_path / "go").touch()
    out, err = run.communicate()
    assert run.returncode == 0, err
    assert Path(out.splitlines()[-1]).read_text().lower().startswith("<!doctype html>")
    assert not alive(server)
    assert not (tmp_path / ".prefect").exists()
    # Prefect's complaint that it cannot hash a task's arguments would show here.
    assert not prefect_rows(home, "SELECT message FROM log WHERE level >= 40")
    assert flow_states(home) == ["Completed"]
    recorded = {step for (step,) in techtrend.sql("SELECT step FROM steps", home=home.root).rows}
    assert recorded >= {"inbox", "bursts", "outlook", "trends", "grading", "brief"}
    assert last_task_states(home) == dict.fromkeys([*recorded, "artifacts"], "Completed")


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda ending: ending.name)
def test_no_process_outlives_an_interrupted_run(home, held_run, ending):
    run = held_run()
    [server] = run.children()
    os.killpg(run.pid, ending)
    _, err = run.communicate()

    assert run.returncode != 0
    assert "Traceback" not in err
    if ending == signal.SIGKILL:
        eventually(lambda: not alive(server), seconds=30)
    else:
        assert not alive(server)
        assert flow_states(home)[-1] == "Crashed"


def test_a_failed_step_spares_those_that_do_not_need_it_until_a_later_run_mends_it(home, monkeypatch):
    def broken(context):
        raise RuntimeError("no luck")

    environment = dict(os.environ)
    with monkeypatch.context() as patch:
        patch.setattr(chain, "find_bursts", broken)
        result = techtrend.run(["Nvidia"], home=home.root, offline=True)

    assert result.failed_steps == ["bursts"]
    assert "The bursts step failed: no luck" in result.brief.read_text()
    assert "Running" not in flow_states(home), "a killed run is still shown as running"
    assert flow_states(home)[-1] == "Incomplete"
    expected = {"bursts": "Failed", "outlook": "Skipped", "trends": "Skipped", "grading": "Completed"}
    assert expected.items() <= last_task_states(home).items()
    status = techtrend.status(home=home.root)
    assert status.tables["last runs"][0]["outcome"] == "3 errors"
    assert {error["step"] for error in status.tables["open errors"]} == {"bursts", "outlook", "trends"}

    result = techtrend.run(["nvda"], home=home.root, offline=True)

    assert not result.failed_steps
    assert "no luck" not in result.brief.read_text()
    assert "open errors" not in techtrend.status(home=home.root).tables
    assert last_task_states(home)["brief"] == "Completed", "task runs went to the earlier run's server"
    followed = result.company_signals.query("selected").set_index("company")["ticker"]
    assert followed.to_dict() == {"Nvidia": "NVDA"}
    assert {name for name in os.environ if name.startswith("PREFECT")} <= environment.keys()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [({"as_of": "soon"}, "is not a date"), ({"field": "tea"}, "no field 'tea'"), ({"companies": [" "]}, "is empty")],
)
def test_a_wrong_argument_leaves_no_server(home, arguments, message):
    before = set(psutil.Process().children())
    with pytest.raises(InputError, match=message):
        techtrend.run(home=home.root, **arguments)
    assert set(psutil.Process().children()) <= before


def test_a_server_that_cannot_start_is_reported_at_once(home, monkeypatch):
    monkeypatch.setenv("PREFECT_SERVER_DATABASE_CONNECTION_URL", f"sqlite+aiosqlite:///{home.root}/absent/prefect.db")
    with pytest.raises(TechtrendError, match=r"did not start\. See .*server\.log"):
        techtrend.run(home=home.root, offline=True)
    assert "unable to open database" in (home.root / "prefect" / "server.log").read_text()
