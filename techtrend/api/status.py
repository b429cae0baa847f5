"""How fresh a home is. It reads only the snapshot, so it answers at once, even during a run."""

from dataclasses import dataclass
from pathlib import Path

from techtrend.core.home import Home
from techtrend.storage.snapshot import Rows, query_snapshot
from techtrend.tasks.service import serving_url
from techtrend.tasks.status import LAST_RUNS, OPEN_ERRORS, freshness_query


@dataclass(frozen=True)
class Status:
    home: Path
    brief: Path | None
    serving: str | None
    """The API address of `serve`, if it is up."""
    tables: dict[str, Rows]
    """By title. There are none while nothing is loaded."""


def status(*, home: str | Path | None = None) -> Status:
    """How fresh the inputs are, how the last runs went, and which errors still stand."""
    folder = Home.locate(home)
    queries = {"inputs": freshness_query(), "last runs": LAST_RUNS, "open errors": OPEN_ERRORS}
    tables = {title: query_snapshot(folder, query) for title, query in queries.items() if folder.snapshot.exists()}
    brief = folder.reports / "latest.html"
    return Status(folder.root, brief if brief.exists() else None, serving_url(folder), tables)
