"""Checks docker-compose.yml without Docker: its resolved commands, environment and health checks run as processes.

    python -m benchmarks.compose

Needs `docker-compose` and PostgreSQL's `initdb`, `postgres` and `pg_isready` on PATH. Only host names, ports and
folders are replaced. The image itself is not built.
"""

import json
import os
import secrets
import shutil
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path

import httpx
from prefect.client.orchestration import SyncPrefectClient

from tests.flows.watching import eventually, free_port

ROOT = Path(__file__).parent.parent
# Characters that would break a database URL.
PASSWORDS = {
    "POSTGRES_PASSWORD": f"{secrets.token_hex(8)}@:/#",
    "PREFECT_API_AUTH_STRING": f"me:{secrets.token_hex(8)}",
}
# PostgreSQL refuses to run as root.
DATABASE_USER = {"user": "nobody"} if os.geteuid() == 0 else {}


def resolve(passwords):
    files = ["--file", "docker-compose.yml", "--file", "deployments/compose.dask.yml", "--env-file", os.devnull]
    command = ["docker-compose", *files, "config", "--format", "json"]
    environment = {"PATH": os.environ["PATH"], **passwords}
    return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)


def checked_services():
    for missing in PASSWORDS:
        refusal = resolve({name: value for name, value in PASSWORDS.items() if name != missing})
        assert refusal.returncode and missing in refusal.stderr, f"{missing} has a default"
    resolved = resolve(PASSWORDS)
    assert resolved.returncode == 0, resolved.stderr
    services = json.loads(resolved.stdout)["services"]
    published = [(name, port["host_ip"]) for name, service in services.items() for port in service.get("ports", [])]
    assert published == [("prefect", "127.0.0.1")], published
    print("config: valid, no default password, and only Prefect's port is published, on loopback")
    return services


def on_this_machine(services, folder, ports):
    text = json.dumps(services)
    changes = {
        "//prefect:": "//127.0.0.1:",
        "//dask-scheduler:": "//127.0.0.1:",
        '"0.0.0.0"': '"127.0.0.1"',
        '_HOST": "postgres"': '_HOST": "127.0.0.1"',
        '"/data"': f'"{folder}/data"',
        '"/home/techtrend/': f'"{folder}/',
        **{f"{usual}{end}": f"{ours}{end}" for usual, ours in ports.items() for end in '"/)'},
    }
    for old, new in changes.items():
        text = text.replace(old, new)
    return json.loads(text)


def start(stack, name, service, folder, extra, **options):
    environment = os.environ | {"PREFECT_HOME": f"{folder}/prefect-{name}"} | service.get("environment", {}) | extra
    log = stack.enter_context((folder / f"{name}.log").open("a"))
    process = subprocess.Popen(service["command"], cwd=folder, env=environment, stdout=log, stderr=log, **options)
    stack.callback(process.wait)
    stack.callback(process.terminate)

    def healthy():
        assert process.poll() is None, (folder / f"{name}.log").read_text()
        test = service["healthcheck"]["test"][1:] if "healthcheck" in service else ["true"]
        return subprocess.run(test, env=environment, capture_output=True).returncode == 0

    eventually(healthy)
    print(f"{name}: up")


def create_database(service, folder, port):
    """What the postgres image does when it first starts. Returns the command that then serves."""
    settings, data = service["environment"], folder / "postgres"
    (folder / "password").write_text(settings["POSTGRES_PASSWORD"])
    data.mkdir()
    if DATABASE_USER:
        folder.chmod(0o755)
        shutil.chown(data, **DATABASE_USER)
    options = {"check": True, "capture_output": True, "text": True, "cwd": data, **DATABASE_USER}
    login = ["--username", settings["POSTGRES_USER"], "--pwfile", folder / "password", "--auth", "scram-sha-256"]
    subprocess.run(["initdb", "--encoding", "UTF8", "--locale", "C", *login, data], **options)
    create = f"CREATE DATABASE {settings['POSTGRES_DB']}"
    subprocess.run(["postgres", "--single", "-D", data, "postgres"], input=create, **options)
    return ["postgres", "-D", str(data), "-p", str(port), "-h", "127.0.0.1", "-k", ""]


def run_ad_hoc(api_url):
    assert httpx.get(f"{api_url}/hello").status_code == 401
    assert httpx.get(api_url.replace("/api", "/ui-settings")).json()["api_url"] == "/api"
    with SyncPrefectClient(api_url, auth_string=PASSWORDS["PREFECT_API_AUTH_STRING"]) as client:
        offered = {deployment.name: deployment for deployment in client.read_deployments()}
        assert offered.keys() == {"nightly", "monthly", "ad-hoc"}, offered
        run = client.create_flow_run_from_deployment(offered["ad-hoc"].id, parameters={"offline": True})
        eventually(lambda: client.read_flow_run(run.id).state.is_final())
        assert (state := client.read_flow_run(run.id).state).is_completed(), state


def main():
    ports = {usual: free_port() for usual in (4200, 5432, 8080, 8786)}
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        services = on_this_machine(checked_services(), folder, ports)
        services["postgres"]["command"] = create_database(services["postgres"], folder, ports[5432])
        services["dask-scheduler"]["command"] += ["--host", "127.0.0.1", "--port", str(ports[8786])]
        for name in ("dask-scheduler", "dask-worker"):
            services[name]["command"] += ["--dashboard-address", "127.0.0.1:0"]
        start(stack, "postgres", services["postgres"], folder, {"PGPORT": str(ports[5432])}, **DATABASE_USER)
        for name in ("prefect", "dask-scheduler", "dask-worker", "techtrend"):
            start(stack, name, services[name], folder, {"TECHTREND_OFFLINE": "1"})
        run_ad_hoc(services["techtrend"]["environment"]["PREFECT_API_URL"])
        assert (folder / "data/reports/latest.html").exists()
        assert not list(folder.rglob("prefect.db")), "Prefect fell back to SQLite"
        environment = os.environ | services["techtrend"]["environment"]
        subprocess.run(["techtrend", "doctor"], env=environment, check=True)
        print("ad-hoc: completed on PostgreSQL, and wrote a brief")


if __name__ == "__main__":
    main()
