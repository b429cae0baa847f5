"""Refuses every host but this machine and the model hubs. Python imports this by name in each process a test starts."""

import os
import socket
import sys
from pathlib import Path

LOCAL = {"", "localhost", "::", "::1", "0.0.0.0", socket.gethostname()}
MODEL_HUBS = ("huggingface.co", "hf.co")


def refuse_outside_hosts(event, arguments):
    if event not in ("socket.getaddrinfo", "socket.gethostbyname"):
        return
    host = os.fsdecode(arguments[0] or "")
    if host in LOCAL or host.startswith("127.") or host.endswith(MODEL_HUBS):
        return
    with Path(os.environ["FORBIDDEN_CALLS_LOG"]).open("a") as log:
        log.write(f"{host}\n")
    raise OSError(f"tests may not reach {host}")


sys.addaudithook(refuse_outside_hosts)
