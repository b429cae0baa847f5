"""Prefect's server, on a socket inherited from the parent. It ends when the parent does, even after `kill -9`."""

import gc
import os
import socket
import sys
import threading
import time

import uvicorn

GRACE_SECONDS = 8


def main(descriptor: int) -> None:
    server = uvicorn.Server(
        uvicorn.Config(_create_app, factory=True, log_level="warning", timeout_graceful_shutdown=2, lifespan="on")
    )
    threading.Thread(target=_stop_with_parent, args=[server], daemon=True).start()
    server.run([socket.socket(fileno=descriptor)])
    # Everything is stored by now, and taking the interpreter apart would keep the parent waiting.
    os._exit(0 if server.started else 1)


def _create_app() -> object:
    # The import builds millions of lasting objects, which the collector would walk again and again.
    gc.disable()
    from prefect.server.api.server import create_app

    app = create_app()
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
    main(int(sys.argv[1]))
