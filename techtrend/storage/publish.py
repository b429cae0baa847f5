"""Replacing the snapshot that people and dashboards read."""

import shutil

from techtrend.core.files import replacing
from techtrend.storage.views import view_statements
from techtrend.storage.warehouse import Warehouse, connect


def publish_snapshot(warehouse: Warehouse) -> None:
    home = warehouse.home
    with warehouse.connection() as connection:
        # Drafts are only written under the lock, so any that is here was left by a killed process.
        for leftover in home.root.glob(".*.duckdb.*.draft*"):
            leftover.unlink()
        # On a full disk close() silently leaves the log unmerged, where CHECKPOINT raises.
        connection.execute("CHECKPOINT")
        with replacing(home.snapshot) as draft:
            shutil.copyfile(home.warehouse, draft)
            with connect(draft) as copy:
                copy.execute(";".join(["BEGIN", *view_statements(), "COMMIT", "CHECKPOINT"]))
