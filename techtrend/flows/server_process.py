"""Prefect's server and the briefs, on a socket inherited from the parent. It ends with it, even after `kill -9`."""

import gc
import os
import socket
import sys
import threading
import time
from functools import partial
from pathlib import Path

import uvicorn

from techtrend.core.home import Home

GRACE_SECONDS = 8


def main(descriptor: int, home: Home) -> None:
    create_app = partial(_create_app, home)
    server = uvicorn.Server(
        uvicorn.Config(create_app, factory=True, log_level="warning", timeout_graceful_shutdown=2, lifespan="on")
    )
    threading.Thread(target=_stop_with_parent, args=[server], daemon=True).start()
    server.run([socket.socket(fileno=descriptor)])
    # Everything is stored by now, and taking the interpreter apart would keep the parent waiting.
    os._exit(0 if server.started else 1)


def _create_app(home: Home) -> object:
    # The import builds millions of lasting objects, which the collector would walk again and again.
    gc.disable()
    from prefect.server.api.server import create_app

    from techtrend.flows.briefs import brief_routes

    app = create_app()
    # First, since Prefect's UI answers every address that reaches it.
    app.router.routes[:0] = brief_routes(home, os.environ["PREFECT_SERVER_API_AUTH_STRING"])
    gc.freeze()
    gc.enable()
    return app


def _stop_with_parent(server: uvicorn.Server) -> None:
    os.read(sys.stdin.fileno(), 1)
    server.should_exit = True
    if server.started:
        time.sleep(GRACE_SECONDS)
    os._exit(1)


if __name__ == "__main__":
    main(int(sys.argv[1]), Home(Path(sys.argv[2])))
