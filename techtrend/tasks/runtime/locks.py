"""What the processes that share a home know of each other: whose turn it is, and whether `serve` is up.

Both rest on file locks, which the system releases however a process ends. `status` starts here, so imports stay light.
"""

import fcntl
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from techtrend.core.errors import TechtrendError
from techtrend.core.home import Home


def prefect_folder(home: Home) -> Path:
    return home.root / "prefect"


@contextmanager
def taking_turn(home: Home) -> Iterator[None]:
    """One chain runs in a home at a time. The others wait here."""
    with open_lock(home, "turn.lock") as file:
        if not try_lock(file, fcntl.LOCK_EX):
            logging.getLogger("techtrend").info("Waiting for another run in %s to end", home.root)
            fcntl.flock(file, fcntl.LOCK_EX)
        yield


@contextmanager
def sole_service(home: Home) -> Iterator[None]:
    with open_lock(home, "serve.lock") as file:
        if not try_lock(file, fcntl.LOCK_EX):
            raise TechtrendError(f"`techtrend serve` is already running for {home.root}. Stop it first.")
        yield


@contextmanager
def sole_server(home: Home) -> Iterator[int]:
    """Waits for a server that is still stopping. The next one keeps the lock by inheriting this descriptor."""
    with open_lock(home, "server.lock") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield file.fileno()


@contextmanager
def announcing(home: Home, api_url: str) -> Iterator[None]:
    """For as long as this lasts, `serving_url` gives the address."""
    with open_lock(home, "address") as file:
        file.truncate(0)
        file.write(api_url)
        file.flush()
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


def serving_url(home: Home) -> str | None:
    """The API address of this home's `serve`, if it is up."""
    return held_text(home, "address")


def has_own_server(home: Home) -> bool:
    """Whether a Prefect server that techtrend started is up. Only those serve the briefs."""
    return held_text(home, "server.lock") is not None


def held_text(home: Home, name: str) -> str | None:
    """What a lock file says, if a process holds it."""
    try:
        with (prefect_folder(home) / name).open() as file:
            return None if try_lock(file, fcntl.LOCK_SH) else file.read()
    except FileNotFoundError:
        return None


def open_lock(home: Home, name: str) -> IO[str]:
    home.create()
    prefect_folder(home).mkdir(mode=0o700, exist_ok=True)
    return (prefect_folder(home) / name).open("a")


def try_lock(file: IO[str], kind: int) -> bool:
    try:
        fcntl.flock(file, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
