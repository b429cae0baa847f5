"""Starting a Prefect server that keeps its state in the home, or finding the one that is already up.

Prefect is not imported here, so that its server can start while the caller is still importing.
"""

import os
import secrets
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from dotenv import set_key

from techtrend.core.errors import TechtrendError
from techtrend.core.home import Home
from techtrend.tasks.runtime.locks import prefect_folder, serving_url, sole_server

PASSWORD = "PREFECT_API_AUTH_STRING"
LOOPBACK = "127.0.0.1"
STOP_SECONDS = 10

# A temporary server only records one run: it schedules nothing and shows nothing.
_TEMPORARY = {
    "PREFECT__SERVER_EPHEMERAL": "1",
    "PREFECT_SERVER_SERVICES_TRIGGERS_ENABLED": "false",
    "PREFECT_SERVER_SERVICES_EVENT_PERSISTER_ENABLED": "false",
}


@dataclass(frozen=True)
class Server:
    home: Home
    api_url: str
    password: str | None = field(repr=False)
    process: subprocess.Popen[bytes] | None = None
    """None for a server that somebody else started."""

    @property
    def client_environment(self) -> dict[str, str]:
        # A proxy could not reach our loopback address, and must not be handed the password.
        direct = ",".join(filter(None, [os.environ.get("no_proxy") or os.environ.get("NO_PROXY"), LOOPBACK]))
        return {
            "PREFECT_HOME": str(prefect_folder(self.home)),
            "PREFECT_API_URL": self.api_url,
            "PREFECT_SERVER_EPHEMERAL_ENABLED": "false",
            "PREFECT_LOGGING_TO_API_WHEN_MISSING_FLOW": "ignore",
            "no_proxy": direct,
            **({PASSWORD: self.password} if self.password else {}),
        }


@contextmanager
def server_for_run(home: Home) -> Iterator[Server]:
    """`serve`'s server if it is up, else the one in PREFECT_API_URL, else a temporary one."""
    if api_url := serving_url(home) or named_url(home):
        yield Server(home, api_url, home.secret(PASSWORD))
    else:
        with _own_server(home, 0, _TEMPORARY) as server:
            yield server


@contextmanager
def server_for_schedules(home: Home, port: int) -> Iterator[Server]:
    """The server in PREFECT_API_URL, else one of ours, with the scheduler and the UI."""
    if api_url := named_url(home):
        yield Server(home, api_url, home.secret(PASSWORD))
    else:
        with _own_server(home, port, {}) as server:
            yield server


def named_url(home: Home) -> str | None:
    return home.secret("PREFECT_API_URL")


@contextmanager
def _own_server(home: Home, port: int, settings: dict[str, str]) -> Iterator[Server]:
    folder, password = prefect_folder(home), _password(home)
    # Bound here and handed over, so nobody can take the port meanwhile, and early requests simply wait.
    with sole_server(home) as lock, _listen(port) as listener, (folder / "server.log").open("wb") as log:
        origin = f"http://{LOOPBACK}:{listener.getsockname()[1]}"
        environment = {
            "PREFECT_HOME": str(folder),
            "PREFECT_SERVER_API_AUTH_STRING": password,
            "PREFECT_SERVER_CORS_ALLOWED_ORIGINS": origin,
            "PREFECT_SERVER_CSRF_PROTECTION_ENABLED": "true",
            # Relative, so that the UI also works as localhost and through an SSH tunnel.
            "PREFECT_SERVER_UI_API_URL": "/api",
            "PREFECT_UI_STATIC_DIRECTORY": str(folder / "ui"),
            "PREFECT_API_BLOCKS_REGISTER_ON_START": "false",
            "PREFECT_MEMOIZE_BLOCK_AUTO_REGISTRATION": "false",
        }
        process = subprocess.Popen(
            [sys.executable, "-m", "techtrend.flows.server_process", str(listener.fileno()), str(home.root)],
            env=os.environ | environment | settings,
            cwd=folder,
            pass_fds=[listener.fileno(), lock],
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            # Out of Ctrl-C's reach, so that it can still record how the run ended.
            start_new_session=True,
        )
    try:
        yield Server(home, f"{origin}/api", password, process)
    finally:
        try:
            process.communicate(timeout=STOP_SECONDS)  # Closes its input, which is its signal to stop.
        except subprocess.TimeoutExpired:
            pass
        finally:
            process.kill()
            process.wait()


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        reason = os.strerror(error.errno or 0)
        raise TechtrendError(f"Cannot listen on port {port}: {reason}. Choose another with --port.") from None


def _password(home: Home) -> str:
    if password := home.secret(PASSWORD):
        return password
    password = f"techtrend:{secrets.token_urlsafe(24)}"
    home.secrets_file.touch(mode=0o600)
    home.secrets_file.chmod(0o600)
    set_key(home.secrets_file, PASSWORD, password, quote_mode="never")
    return password
