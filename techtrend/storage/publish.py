"""Replacing the snapshot that people and dashboards read.

The snapshot is a byte-for-byte copy of the warehouse, and only ever appears by a rename. A command changes little of a
large warehouse, so the snapshot that it replaces is kept as a spare, and the next command writes into that just the
parts that differ. Every part is compared, so the result is right whatever the spare held.
"""

import fcntl
import os
import shutil
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from techtrend.core.files import replacing
from techtrend.core.home import Home
from techtrend.storage.views import renew_views
from techtrend.storage.warehouse import Warehouse, remove_drafts

SPARE_FROM_BYTES = 100_000_000
"""A smaller warehouse is copied whole in a tenth of a second, which is not worth the room of a third copy."""
_PART_BYTES = 256 * 1024


@contextmanager
def writing(home: Home) -> Iterator[Warehouse]:
    """The warehouse, for one writing command. The snapshot is replaced when it ends, even if it ends early."""
    warehouse = Warehouse(home)
    try:
        yield warehouse
    finally:
        if warehouse.written:
            publish_snapshot(warehouse)


def publish_snapshot(warehouse: Warehouse) -> None:
    home = warehouse.home
    with warehouse.connection() as connection:
        remove_drafts(home)
        renew_views(connection)
        # On a full disk close() silently leaves the log unmerged, where CHECKPOINT raises.
        connection.execute("CHECKPOINT")
        with replacing(home.snapshot) as draft:
            if _is_unused(home.spare_snapshot):
                _write_differences(home.warehouse, home.spare_snapshot.replace(draft))
            else:
                home.spare_snapshot.unlink(missing_ok=True)
                shutil.copyfile(home.warehouse, draft)
            if draft.stat().st_size >= SPARE_FROM_BYTES and _can_see_readers(draft):
                # There may be no snapshot yet, and not every file system has links.
                with suppress(OSError):
                    home.spare_snapshot.hardlink_to(home.snapshot)


def _can_see_readers(path: Path) -> bool:
    """Linux knows every reader of a file on its own disks. Network and shared folders have the major device 0."""
    return sys.platform == "linux" and os.major(path.stat().st_dev) != 0


def _is_unused(spare: Path) -> bool:
    """A dashboard or a backup may still have it open from when it was the snapshot, or have linked to it."""
    try:
        if spare.is_symlink() or spare.stat().st_nlink > 1 or not _can_see_readers(spare):
            return False
        with spare.open("r+b") as file:
            # Whoever opens a leased file has its holder signalled. The usual signal would end this process.
            fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)
            # A write lease is granted only to the sole holder of a file, and ends when that closes it.
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_WRLCK)
    except OSError:
        return False
    return True


def _write_differences(source: Path, target: Path) -> None:
    with source.open("rb") as new, target.open("r+b") as old:
        while part := new.read(_PART_BYTES):
            if old.read(len(part)) != part:
                old.seek(new.tell() - len(part))
                old.write(part)
        old.truncate(new.tell())
    # Dashboards tell a new snapshot by its time.
    target.touch()
