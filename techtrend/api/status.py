"""How fresh a home is. It reads only the snapshot, so it answers at once, even during a run."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from techtrend.core.home import Home
from techtrend.storage.schema import CURRENT_FORMAT
from techtrend.storage.snapshot import query_snapshot
from techtrend.storage.status import LAST_RUNS, OPEN_ERRORS, OUTDATED, SOURCES, freshness_query
from techtrend.tasks.runtime.locks import serving_url


@dataclass(frozen=True)
class Status:
    home: Path
    brief: Path | None
    serving: str | None
    """The API address of `serve`, if it is up."""
    tables: dict[str, list[dict[str, Any]]]
    """The rows of each table that has any, by its title."""


def status(*, home: str | Path | None = None) -> Status:
    """How fresh the inputs are, how the last runs went, and which errors still stand."""
    folder = Home.locate(home)
    if folder.snapshot.exists() and query_snapshot(folder, "FROM format").rows[0][0] < CURRENT_FORMAT:
        _upgrade(folder)
    queries = {"inputs": freshness_query(), "sources": SOURCES, "last runs": LAST_RUNS}
    queries |= {"outdated results": OUTDATED, "open errors": OPEN_ERRORS}
    # As one query, since opening the snapshot takes longer than answering it.
    columns = ", ".join(f'(SELECT list(line) FROM ({query}) AS line) AS "{title}"' for title, query in queries.items())
    [found] = query_snapshot(folder, f"SELECT {columns}").records() if folder.snapshot.exists() else [{}]
    tables = {title: rows for title, rows in found.items() if rows}
    brief = folder.reports / "latest.html"
    return Status(folder.root, brief if brief.exists() else None, serving_url(folder), tables)


def _upgrade(folder: Home) -> None:
    """An earlier version wrote the snapshot, which lacks columns that the queries need."""
    from techtrend.storage.publish import publish_snapshot
    from techtrend.storage.warehouse import Warehouse

    publish_snapshot(Warehouse(folder))
