"""How fresh a home is. It reads only the snapshot, so it answers at once, even during a run."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from techtrend.core.errors import SettingsError
from techtrend.core.home import Home
from techtrend.storage.snapshot import query_snapshot
from techtrend.storage.status import LAST_RUNS, OPEN_ERRORS, OUTDATED, SOURCES, freshness_query
from techtrend.tasks.runtime.locks import has_own_server, serving_url
from techtrend.tasks.runtime.under_way import publish_after_kill, running_now

_MOST_ERRORS = 20


@dataclass(frozen=True)
class Status:
    home: Path
    brief: Path | None
    serving: str | None
    """The API address of `serve`, if it is up."""
    tables: dict[str, list[dict[str, Any]]]
    """The rows of each table that has any, by its title."""
    ui: str | None = None
    """The address of the UI, if `serve` is up and started its own server."""
    running: str | None = None
    """The run that is under way, and since when."""


def status(*, home: str | Path | None = None) -> Status:
    """How fresh the inputs are, how the last runs went, and which errors still stand."""
    folder = Home.locate(home)
    publish_after_kill(folder)
    queries = {"inputs": freshness_query(), "sources": SOURCES, "last runs": LAST_RUNS}
    queries |= {"outdated results": OUTDATED, "open errors": OPEN_ERRORS}
    # As one query, since opening the snapshot takes longer than answering it.
    columns = ", ".join(f'(SELECT list(line) FROM ({query}) AS line) AS "{title}"' for title, query in queries.items())
    [found] = query_snapshot(folder, f"SELECT {columns}").records() if folder.snapshot.exists() else [{}]
    found["open errors"] = _of_current_fields(folder, found.get("open errors") or [])[:_MOST_ERRORS]
    tables = {title: rows for title, rows in found.items() if rows}
    brief, serving = folder.reports / "latest.html", serving_url(folder)
    ui = serving.removesuffix("/api") if serving and has_own_server(folder) else None
    return Status(folder.root, brief if brief.exists() else None, serving, tables, ui, running_now(folder))


def _of_current_fields(folder: Home, errors: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Without those of a field that has left the settings, which no run will ever withdraw."""
    if any(error["field"] for error in errors):
        from techtrend.core.settings import load_settings

        with suppress(SettingsError):
            fields = {None, *load_settings(folder).fields}
            errors = [error for error in errors if error["field"] in fields]
    return [{name: value for name, value in error.items() if name != "field"} for error in errors]
