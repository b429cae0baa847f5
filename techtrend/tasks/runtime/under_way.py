"""A note of the chain that is under way, which outlives it only if it is killed. Imports stay light, for `status`."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from techtrend.core.home import Home
from techtrend.core.run import utc_now
from techtrend.tasks.runtime.locks import held_text, open_lock, prefect_folder, try_lock

_NOTE = "under-way"


@contextmanager
def under_way(home: Home, command: str) -> Iterator[None]:
    publish_after_kill(home)
    with open_lock(home, _NOTE) as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        file.write(f"{command}, since {utc_now():%Y-%m-%d %H:%M} UTC")
        file.flush()
        try:
            yield
        finally:
            file.truncate(0)


def running_now(home: Home) -> str | None:
    return held_text(home, _NOTE) or None


def publish_after_kill(home: Home) -> None:
    """A killed run replaced no snapshot, so readers would see neither it nor the steps that it finished."""
    path = prefect_folder(home) / _NOTE
    with suppress(FileNotFoundError), path.open() as file:
        if try_lock(file, fcntl.LOCK_SH) and file.read():
            from techtrend.storage.publish import publish_snapshot
            from techtrend.storage.warehouse import Warehouse

            publish_snapshot(Warehouse(home))
            path.write_text("")
