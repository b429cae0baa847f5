"""Asking questions of the results."""

from pathlib import Path

from techtrend.core.home import Home
from techtrend.storage.snapshot import Rows, query_snapshot


def sql(query: str, *, home: str | Path | None = None) -> Rows:
    """Run one read-only query on the snapshot. `.to_frame()` turns the answer into a pandas DataFrame."""
    return query_snapshot(Home.locate(home), query)
